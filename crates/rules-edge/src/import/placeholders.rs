//! The wildcards of a source, and the names by which a target refers to them.

use super::quoted;
use crate::listing::{Guard, Pattern, Wildcard};
use crate::target::groups_in;
use crate::{TemplatePart, template_parts};

const MAX_WILDCARDS: usize = 20;
const MAX_BRACED_BYTES: usize = 32;

/// The name of every `*`.
const SPLAT: &str = "splat";

/// The name in a text that starts with `:name`.
fn name_at(text: &str) -> Option<&str> {
    let rest = text.strip_prefix(':')?;
    let end = rest.find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
    let name = &rest[..end.unwrap_or(rest.len())];
    name.starts_with(|letter: char| letter.is_ascii_alphabetic()).then_some(name)
}

/// The first placeholder such as `{item}`, `{*rest}` or `{id:int}`, which other tools fill, and its name. An id in
/// braces is longer than any name.
pub fn braced(text: &str) -> Option<(&str, &str)> {
    text.match_indices('{').find_map(|(start, _)| {
        let length = text[start..].bytes().take(MAX_BRACED_BYTES).position(|byte| byte == b'}')?;
        let inside = &text[start + 1..start + length];
        let name = inside.split(':').next()?.trim_matches(['*', '?', '+', ' ']);
        let is_name = name.chars().all(|letter| letter.is_alphanumeric() || "_-".contains(letter));
        (is_name && !name.is_empty()).then(|| (&text[start..=start + length], name))
    })
}

/// The edge would compare or send such a placeholder letter for letter.
pub fn refuse_braced(part: &str, text: &str) -> Result<(), String> {
    let Some((written, name)) = braced(text) else { return Ok(()) };
    let is_usable = name_at(&format!(":{name}")) == Some(name);
    Err(format!(
        "the {part} has {}, which the edge does not fill: write {} for one segment, or * and :splat for the rest of a path. \
         For plain braces, write %7B and %7D",
        quoted(written),
        if is_usable { format!(":{name}") } else { ":name".into() }
    ))
}

/// A colon there is text, as in `/wiki/File:Map`.
fn ends_in_word(text: &str) -> bool {
    text.ends_with(|letter: char| letter.is_ascii_alphanumeric())
}

/// Reads an encoded source, and gives the name of each wildcard.
pub fn pattern(source: &str) -> Result<(Pattern, Vec<&str>), String> {
    let (mut pattern, mut names) = (Pattern::default(), Vec::new());
    let query_start = source.find('?').unwrap_or(source.len());
    let mut position = 0;
    while let Some(letter) = source[position..].chars().next() {
        let (before, rest) = source.split_at(position);
        position += letter.len_utf8();
        if letter == '*' {
            pattern.push_wildcard(Wildcard::Star);
            names.push(SPLAT);
        } else if let Some(name) = name_at(rest).filter(|_| !ends_in_word(before)) {
            position += name.len();
            if name == SPLAT || source[position..].starts_with(['*', '+', '(']) {
                return Err(format!(
                    "the source's placeholder {} stands for one segment: write * for the rest of a path, and :splat in the target",
                    quoted(name)
                ));
            }
            let is_in_path = before.len() < query_start;
            pattern.push_wildcard(if is_in_path { Wildcard::Segment } else { Wildcard::Parameter });
            names.push(name);
        } else {
            pattern.push(letter);
        }
    }
    if names.len() > MAX_WILDCARDS {
        return Err(format!("the source has more than {MAX_WILDCARDS} wildcards and placeholders"));
    }
    Ok((pattern, names))
}

/// The target with `$n` in place of each `:name`.
pub fn template(target: &str, names: &[&str]) -> Result<String, String> {
    let mut template = String::with_capacity(target.len());
    let mut position = 0;
    while let Some(letter) = target[position..].chars().next() {
        let (before, rest) = target.split_at(position);
        position += letter.len_utf8();
        let is_meant = |name: &&str| {
            !ends_in_word(before) || [SPLAT].iter().chain(names).any(|own| name.starts_with(own))
        };
        match name_at(rest).filter(is_meant) {
            Some(name) => {
                template.push_str(&format!("${}", number_of(name, names)?));
                position += name.len();
            }
            None if letter == '*' && names.contains(&SPLAT) => {
                return Err(
                    "the target has a *: write :splat for what the source's * matched, or %2A"
                        .to_owned(),
                );
            }
            None => template.push(letter),
        }
    }
    let unfilled = groups_in(&template).find(|number| *number > names.len() && !names.is_empty());
    match unfilled {
        Some(number) => Err(format!(
            "the target's ${number} stands for a wildcard that the source lacks: write %24 for a plain $"
        )),
        None => Ok(template),
    }
}

fn number_of(name: &str, names: &[&str]) -> Result<usize, String> {
    let mut numbers = (1..).zip(names).filter(|(_, own)| **own == name).map(|(number, _)| number);
    let shown = quoted(&format!(":{name}"));
    match (numbers.next(), numbers.next()) {
        (Some(number), None) => Ok(number),
        (Some(_), Some(_)) => Err(format!(
            "the target's {shown} fits several wildcards of the source: write $1 for the first, $2 for the second"
        )),
        (None, _) if name == SPLAT => {
            Err("the target has :splat, but the source has no *".to_owned())
        }
        (None, _) => Err(format!(
            "the target's {shown} is no placeholder of the source: correct it, or write %3A for a plain colon"
        )),
    }
}

/// For the wildcard that could put a second slash at the target's start, which would name another host.
pub fn guard(source: &Pattern, template: &str) -> Option<Guard> {
    let mut parts = template_parts(template.strip_prefix('/')?);
    let TemplatePart::Group(wildcard) = parts.next()? else { return None };
    let needs_text = match source.wildcards().nth(wildcard.checked_sub(1)?)? {
        // If it is empty, what follows it starts the target.
        Wildcard::Star => parts.next().is_some_and(|part| match part {
            TemplatePart::Text(text) => text.starts_with('/'),
            TemplatePart::Group(_) => true,
        }),
        // Browsers send a backslash only in a query.
        Wildcard::Segment if !source.has_query() => return None,
        // These are never empty, so they would take back the last slash.
        Wildcard::Segment | Wildcard::Parameter => true,
    };
    Some(Guard { wildcard, needs_text })
}
