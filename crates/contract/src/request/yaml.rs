//! Rewrites YAML as JSON text, so that both forms meet the same schema.
//!
//! Only what JSON spells as a number is one, and it keeps its digits. `no`, `007` and `1,000` are strings.

use crate::ApiError;
use crate::yaml::{self, Fault, Field, Node, Tag, Value};
use serde::de::IgnoredAny;
use std::collections::BTreeSet;
use std::fmt::Display;

/// About the most memory that reading takes, for each byte of a body.
pub(super) const COPIES: usize = 128;

/// The JSON text of a YAML body. With every alias written out, it may be `max_bytes` long.
pub fn to_json(text: &str, max_bytes: usize) -> Result<String, ApiError> {
    // The parser would take it for the end of the text.
    if text.contains('\0') {
        return Err(ApiError::invalid_json("the body holds a NUL character: send UTF-8"));
    }
    let documents = yaml::parse(text, max_bytes).map_err(|fault| match fault {
        Fault::Syntax(error) => ApiError::invalid_json(format_args!(
            "the body is not YAML: {} at line {} column {}",
            error.info(),
            error.marker().line(),
            error.marker().col() + 1
        )),
        Fault::At(..) => ApiError::invalid_json(fault),
        Fault::TooLarge => ApiError::too_large(format_args!(
            "the body must be at most {max_bytes} bytes, with its aliases written out"
        )),
    })?;
    let mut json = String::new();
    match Vec::from_iter(documents.iter().filter(|node| !is_blank(node)))[..] {
        [] => Err(ApiError::invalid_json("the body holds no YAML value")),
        [only] => write(only, &mut json).map(|()| json),
        [_, second, ..] => Err(fault_at(second.line, "starts a second YAML document: send one")),
    }
}

fn write(node: &Node, json: &mut String) -> Result<(), ApiError> {
    match (&node.value, node.tag) {
        (Value::Plain(text), Tag::None) if let Some(literal) = literal(text) => {
            json.push_str(literal)
        }
        (Value::Plain(text) | Value::Quoted(text), Tag::None | Tag::Text) => {
            json.push_str(&quoted(text))
        }
        (Value::List(items), Tag::None) => {
            json.push('[');
            for (index, item) in items.iter().enumerate() {
                json.extend((index > 0).then_some(','));
                write(item, json)?;
            }
            json.push(']');
        }
        (Value::Mapping(fields), Tag::None) => {
            let mut names = BTreeSet::new();
            json.push('{');
            for (index, Field { name, line, node }) in fields.iter().enumerate() {
                let field = quoted(name);
                if !names.insert(name) {
                    return Err(fault_at(*line, format_args!("gives {field} twice: send it once")));
                }
                // As null it would mean absent, and so hide an unfilled template or the rest of `{max: 1,000}`.
                if is_blank(node) {
                    let fix = "give it one, or leave it out. Inside {…}, a comma ends a value";
                    return Err(fault_at(*line, format_args!("gives {field} no value: {fix}")));
                }
                json.extend([if index > 0 { "," } else { "" }, &field, ":"]);
                write(node, json)?;
            }
            json.push('}');
        }
        _ => {
            return Err(fault_at(
                node.line,
                "has a YAML tag: put a value that starts with ! in quotes",
            ));
        }
    }
    Ok(())
}

fn fault_at(line: u32, what: impl Display) -> ApiError {
    ApiError::invalid_json(format_args!("line {line} {what}"))
}

/// The JSON of an unquoted value that is no string.
fn literal(text: &str) -> Option<&str> {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Some("null"),
        "true" | "True" | "TRUE" => Some("true"),
        "false" | "False" | "FALSE" => Some("false"),
        _ => {
            let is_numeric = text.starts_with(|first: char| first == '-' || first.is_ascii_digit());
            (is_numeric && serde_json::from_str::<IgnoredAny>(text).is_ok()).then_some(text)
        }
    }
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn is_blank(node: &Node) -> bool {
    matches!((&node.value, node.tag), (Value::Plain(text), Tag::None) if text.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    const MAX_BYTES: usize = 8 << 20;

    #[track_caller]
    fn refusal(yaml: &str) -> String {
        to_json(yaml, MAX_BYTES).unwrap_err().to_string()
    }

    #[test]
    fn only_what_json_spells_as_a_number_is_one_and_it_keeps_its_digits() {
        let yaml = "- 90071992547409.930\n- -1e3\n- no\n- 007\n- 1,000\n- 0x10\n- 1_000\n- .5\n- '5'\n- !!str 5\n- ~\n- True\n- 2027-01-06\n- [a:1, {}]";
        let json = r#"[90071992547409.930,-1e3,"no","007","1,000","0x10","1_000",".5","5","5",null,true,"2027-01-06",["a:1",{}]]"#;
        assert_eq!(to_json(yaml, MAX_BYTES).unwrap(), json);
    }

    #[test]
    fn aliases_and_merges_are_written_out() {
        let yaml =
            "---\n- &a {x: 1.10, y: &b [2]}\n- {<<: *a, x: 3, z: *b}\n- <<: [{x: 4}, *a]\n---\n";
        let json = r#"[{"x":1.10,"y":[2]},{"x":3,"z":[2],"y":[2]},{"x":4,"y":[2]}]"#;
        assert_eq!(to_json(yaml, MAX_BYTES).unwrap(), json);
    }

    #[test]
    fn what_could_be_misread_is_refused_with_its_line() {
        for (yaml, words) in [
            ("a: 1\nb: 2\na: 3", r#"line 3 gives "a" twice"#),
            ("a: 1\nb:\nc: 3", r#"line 2 gives "b" no value"#),
            ("{a: 1,000}", r#"line 1 gives "000" no value"#),
            ("a: 1\n---\na: 2", "line 3 starts a second YAML document"),
            ("a: !secret b", "line 1 has a YAML tag"),
            ("a: {{ b }}", "line 1 has a field name that is not plain text"),
            ("<<: 1", "line 1 merges something that is no mapping"),
            ("&a [*a]", "line 1 has an alias inside its own anchor"),
            ("a: [1", "the body is not YAML"),
            ("# nothing", "the body holds no YAML value"),
            ("- 1\n\0- 2", "NUL"),
        ] {
            assert!(refusal(yaml).contains(words), "{yaml:?}: {}", refusal(yaml));
        }
    }

    #[test]
    fn aliases_depth_and_lookahead_are_bounded() {
        let doubled = |level: usize| format!("- &a{} [*a{level}, *a{level}]\n", level + 1);
        let laughs = format!("- &a0 ha\n{}", (0..60).map(doubled).collect::<String>());
        assert!(refusal(&laughs).contains("with its aliases written out"));
        assert!(refusal(&"- ".repeat(100_000)).contains("nested over 32 levels"));
        let wrapped = |level: usize| format!("- &a{} [*a{level}]\n", level + 1);
        let chain = format!("- &a0 ha\n{}", (0..60).map(wrapped).collect::<String>());
        assert!(refusal(&chain).contains("nested over 32 levels"));
        for item in ["- 1\n", "a: 1\n"] {
            assert!(refusal(&item.repeat(MAX_BYTES / 100)).contains("is in a list of over"));
        }
        assert!(refusal(&format!("[{}]", "1,".repeat(600_000))).contains("send it as JSON"));
    }
}
