//! Counts the values in a JSON text before it is parsed, since they decide how much memory parsing takes.

use crate::ApiError;
use serde::de::IgnoredAny;
use serde_json::Value;

/// The validator's token for a value, and its place in the decoded type.
const VALUE_BYTES: usize = 56;

/// What an array or an object takes on top of that, with what a handler makes of it.
const CONTAINER_BYTES: usize = 512;

/// The parser gives up at this depth, and says so.
const MAX_DEPTH: usize = 128;

/// Upper bounds on what a text holds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Shape {
    /// The names of fields count too.
    values: usize,
    /// Arrays and objects.
    containers: usize,
}

/// The most that a body may hold to be parsed at all.
#[derive(Clone, Copy)]
pub(crate) struct ShapeLimit {
    most: Shape,
    max_items: usize,
}

impl Shape {
    /// Quick, but too high by the punctuation inside strings. It holds for any charset, and for one value per line.
    pub fn at_most(bytes: &[u8]) -> Self {
        let count = |byte| memchr::memchr_iter(byte, bytes).count();
        let containers = count(b'[') + count(b'{') + 1;
        Self { values: containers + count(b',') + count(b':') + count(b'\n') + 1, containers }
    }

    /// About the memory for parsing and decoding, apart from the text of strings.
    pub fn bytes(self) -> usize {
        let (values, containers) = (self.values.min(1 << 22), self.containers.min(1 << 22));
        values * VALUE_BYTES + containers * CONTAINER_BYTES
    }

    /// That of the largest value that `schema` allows. `None` if there is no largest, or it is not obvious.
    fn largest(schema: &Value, document: &Value, depth: usize) -> Option<Self> {
        let of = |schema| Self::largest(schema, document, depth.checked_sub(1)?);
        if let Some(target) = schema["$ref"].as_str() {
            return of(document.pointer(target.strip_prefix('#')?)?);
        }
        if let Some(branches) = schema["oneOf"].as_array() {
            return branches
                .iter()
                .try_fold(Self::default(), |all, branch| all.plus(of(branch)?, 1));
        }
        let types = schema.get("type")?;
        let is = |name: &str| {
            types == name || types.as_array().is_some_and(|all| all.contains(&name.into()))
        };
        let (scalar, container) =
            (Self { values: 1, containers: 0 }, Self { values: 1, containers: 1 });
        match (is("array"), is("object")) {
            (false, false) => Some(scalar),
            (true, false) => container.plus(of(&schema["items"])?, max_items(schema, document)?),
            (false, true) if schema["additionalProperties"] == false => {
                let mut fields = schema["properties"].as_object()?.values();
                fields.try_fold(container, |all, field| all.plus(scalar, 1)?.plus(of(field)?, 1))
            }
            _ => None,
        }
    }

    fn plus(self, other: Self, times: usize) -> Option<Self> {
        Some(Self {
            values: self.values.checked_add(other.values.checked_mul(times)?)?,
            containers: self.containers.checked_add(other.containers.checked_mul(times)?)?,
        })
    }
}

impl ShapeLimit {
    /// An eighth above the largest valid body, so that the validator still explains an ordinary mistake.
    pub fn of(schema: &Value, document: &Value) -> Self {
        let with_margin = |count: usize| count.saturating_add(count / 8).max(1_000);
        let Shape { values, containers } = Shape::largest(schema, document, MAX_DEPTH)
            .unwrap_or(Shape { values: usize::MAX, containers: usize::MAX });
        Self {
            most: Shape { values: with_margin(values), containers: with_margin(containers) },
            max_items: max_items(schema, document).unwrap_or(usize::MAX),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.most.bytes()
    }

    /// Counts exactly, without allocating.
    pub(super) fn check(&self, text: &str) -> Result<(), ApiError> {
        let (mut shape, mut items, mut depth) = (Shape::default(), 1, 0_usize);
        for byte in outside_strings(text) {
            match byte {
                b'[' | b'{' => (depth, shape.containers) = (depth + 1, shape.containers + 1),
                b']' | b'}' => depth = depth.saturating_sub(1),
                b',' if depth == 1 => items += 1,
                _ => {}
            }
            shape.values += usize::from(matches!(byte, b'[' | b'{' | b',' | b':'));
            if depth >= MAX_DEPTH {
                break;
            }
        }
        if shape.values <= self.most.values && shape.containers <= self.most.containers {
            return Ok(());
        }
        serde_json::from_str::<IgnoredAny>(text)
            .map_err(|error| super::schema::not_json(&error))?;
        let message = if items > self.max_items && text.trim_start().starts_with('[') {
            super::explain::too_many_items(self.max_items)
        } else {
            "holds more JSON values than any valid body: /docs says what to send".to_owned()
        };
        Err(ApiError::invalid("", message))
    }
}

fn max_items(schema: &Value, document: &Value) -> Option<usize> {
    let target =
        schema["$ref"].as_str().and_then(|target| document.pointer(target.strip_prefix('#')?));
    target.unwrap_or(schema)["maxItems"].as_u64()?.try_into().ok()
}

fn outside_strings(text: &str) -> impl Iterator<Item = u8> {
    let (mut is_inside, mut is_escaped) = (false, false);
    text.bytes().filter(move |byte| {
        is_inside ^= *byte == b'"' && !is_escaped;
        is_escaped = is_inside && *byte == b'\\' && !is_escaped;
        !is_inside
    })
}
