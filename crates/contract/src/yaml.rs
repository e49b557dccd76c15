//! Reads YAML into a tree that keeps each value as it was written, and its line.
//!
//! A library's tree has already rounded amounts and turned `007` into 7, and copies aliases without a bound.

use compact_str::CompactString;
use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use yaml_rust2::ScanError;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

const MAX_DEPTH: u8 = 32;

/// The parser queues every token of a `[…]` or `{…}` before it gives the first event, so their length needs a bound.
const MAX_LOOKAHEAD_CHARS: usize = 1 << 20;

/// Punctuation makes tokens, which take the memory, so it counts as this many characters. A pair's makes twice as many.
const PUNCTUATION_CHARS: usize = 16;

/// A shorter value counts as this long, which bounds their number too.
const MIN_VALUE_BYTES: usize = 16;

/// One list or mapping has an item for at most this many of the bytes allowed. Growing a longer one leaves the allocator
/// with several times its size.
const BYTES_PER_ITEM: usize = 128;

/// A value, with aliases and `<<` resolved.
#[derive(Clone)]
#[allow(missing_docs)]
pub struct Node {
    pub value: Value,
    pub line: u32,
    pub tag: Tag,
    height: u8,
}

#[derive(Clone)]
#[allow(missing_docs)]
pub enum Value {
    /// Without quotes, so it may stand for a number or null.
    Plain(CompactString),
    Quoted(CompactString),
    List(Rc<Vec<Node>>),
    /// A name may repeat.
    Mapping(Rc<Vec<Field>>),
}

#[derive(Clone)]
#[allow(missing_docs)]
pub struct Field {
    pub name: CompactString,
    pub line: u32,
    pub node: Node,
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Tag {
    None,
    /// `!!str`.
    Text,
    /// Another of YAML's own that leaves the text as it is, such as `!!int`.
    Standard,
    /// One that only the writer's tools know, such as `!secret`.
    Foreign,
}

/// Why a text cannot be read. It never quotes the text, which may hold a secret.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum Fault {
    #[error(transparent)]
    Syntax(ScanError),
    #[error("line {0} {1}")]
    At(u32, String),
    #[error("it is too large, with its aliases written out")]
    TooLarge,
}

/// The documents of a text. With every alias written out, their values may take `max_bytes`.
pub fn parse(text: &str, max_bytes: usize) -> Result<Vec<Node>, Fault> {
    let lookahead = Cell::new(0);
    let chars = text.chars().take_while(|char| {
        let weight = match char {
            ':' | '?' => 2 * PUNCTUATION_CHARS,
            ',' | '[' | ']' | '{' | '}' | '&' | '*' | '!' => PUNCTUATION_CHARS,
            _ => 1,
        };
        lookahead.set(lookahead.get() + weight);
        lookahead.get() <= MAX_LOOKAHEAD_CHARS
    });
    let (parser, anchors) = (Parser::new(chars), BTreeMap::new());
    let mut reader =
        Reader { parser, lookahead: &lookahead, line: 1, anchors, bytes: 0, max_bytes };
    let mut documents = Vec::new();
    loop {
        match reader.next()? {
            Event::StreamEnd => return Ok(documents),
            Event::StreamStart | Event::DocumentStart | Event::DocumentEnd => {}
            event => documents.push(reader.node(event, 0)?),
        }
    }
}

struct Reader<'a, T> {
    parser: Parser<T>,
    /// The characters that the parser has read since its last event.
    lookahead: &'a Cell<usize>,
    /// The line of the latest event.
    line: u32,
    /// Each anchored value and its bytes. The parser numbers them from 1.
    anchors: BTreeMap<usize, (Node, usize)>,
    bytes: usize,
    max_bytes: usize,
}

impl<T: Iterator<Item = char>> Reader<'_, T> {
    fn next(&mut self) -> Result<Event, Fault> {
        let next = self.parser.next_token();
        if self.lookahead.take() > MAX_LOOKAHEAD_CHARS {
            return Err(self.fault("is followed by too long a value, […] or {…}: send it as JSON"));
        }
        let (event, marker) = next.map_err(Fault::Syntax)?;
        self.line = marker.line() as u32;
        self.count(match &event {
            Event::Scalar(text, ..) => text.len().max(MIN_VALUE_BYTES),
            Event::Alias(anchor) => self.anchors.get(anchor).map_or(0, |(_, bytes)| *bytes),
            _ => MIN_VALUE_BYTES,
        })?;
        Ok(event)
    }

    fn count(&mut self, bytes: usize) -> Result<(), Fault> {
        self.bytes += bytes;
        if self.bytes > self.max_bytes { Err(Fault::TooLarge) } else { Ok(()) }
    }

    fn bound(&self, items: usize) -> Result<(), Fault> {
        let most = self.max_bytes / BYTES_PER_ITEM;
        if items > most {
            Err(self.fault(format!("is in a list of over {most} items")))
        } else {
            Ok(())
        }
    }

    fn node(&mut self, event: Event, depth: u8) -> Result<Node, Fault> {
        let aliased =
            if let Event::Alias(anchor) = &event { self.anchors.get(anchor) } else { None };
        if depth + aliased.map_or(0, |(node, _)| node.height) > MAX_DEPTH {
            return Err(self.fault(format!("is nested over {MAX_DEPTH} levels deep")));
        }
        let (line, mut start) = (self.line, self.bytes - MIN_VALUE_BYTES);
        let (value, anchor, tag) = match event {
            Event::Scalar(text, style, anchor, tag) => {
                start = self.bytes - text.len().max(MIN_VALUE_BYTES);
                let value = if style == TScalarStyle::Plain { Value::Plain } else { Value::Quoted };
                (value(text.into()), anchor, tag)
            }
            Event::SequenceStart(anchor, tag) => (self.list(depth)?, anchor, tag),
            Event::MappingStart(anchor, tag) => (self.mapping(depth)?, anchor, tag),
            _ => {
                let node = aliased.map(|(node, _)| node.clone());
                return node.ok_or_else(|| self.fault("has an alias inside its own anchor"));
            }
        };
        let below = match &value {
            Value::List(items) => items.iter().map(|item| item.height).max(),
            Value::Mapping(fields) => fields.iter().map(|field| field.node.height).max(),
            Value::Plain(_) | Value::Quoted(_) => None,
        };
        let tag = tag.map_or(Tag::None, |tag| match (&*tag.handle, &*tag.suffix) {
            ("tag:yaml.org,2002:", "str") => Tag::Text,
            ("tag:yaml.org,2002:", name) if name != "binary" => Tag::Standard,
            _ => Tag::Foreign,
        });
        let node = Node { value, line, tag, height: below.map_or(0, |height| height + 1) };
        if anchor > 0 {
            self.anchors.insert(anchor, (node.clone(), self.bytes - start));
            // An anchor takes about as much memory again as a short value.
            self.count(2 * MIN_VALUE_BYTES)?;
        }
        Ok(node)
    }

    fn list(&mut self, depth: u8) -> Result<Value, Fault> {
        let mut items = Vec::new();
        loop {
            self.bound(items.len())?;
            match self.next()? {
                Event::SequenceEnd => return Ok(Value::List(shared(items))),
                event => items.push(self.node(event, depth + 1)?),
            }
        }
    }

    fn mapping(&mut self, depth: u8) -> Result<Value, Fault> {
        let (mut fields, mut merged) = (Vec::new(), Vec::new());
        loop {
            self.bound(fields.len())?;
            let (name, style) = match self.next()? {
                Event::MappingEnd => break,
                Event::Scalar(name, style, _, None) => (name, style),
                _ => {
                    let what = "has a field name that is not plain text, such as an unfilled {{ template }}";
                    return Err(self.fault(what));
                }
            };
            let (line, event) = (self.line, self.next()?);
            let node = self.node(event, depth + 1)?;
            match &node.value {
                _ if name != "<<" || style != TScalarStyle::Plain => {
                    fields.push(Field { name: name.into(), line, node });
                }
                Value::List(sources) => merged.extend(sources.iter().cloned()),
                _ => merged.push(node),
            }
        }
        // The first mapping that has a field wins.
        let mut names: BTreeSet<_> = fields.iter().map(|field| field.name.clone()).collect();
        for source in merged {
            let (Value::Mapping(theirs), Tag::None) = (source.value, source.tag) else {
                let what = "merges something that is no mapping: write <<: *anchor";
                return Err(Fault::At(source.line, what.into()));
            };
            fields.extend(theirs.iter().filter(|field| !names.contains(&field.name)).cloned());
            names.extend(theirs.iter().map(|field| field.name.clone()));
        }
        Ok(Value::Mapping(shared(fields)))
    }

    fn fault(&self, what: impl Into<String>) -> Fault {
        Fault::At(self.line, what.into())
    }
}

fn shared<T>(mut all: Vec<T>) -> Rc<Vec<T>> {
    all.shrink_to_fit();
    Rc::new(all)
}
