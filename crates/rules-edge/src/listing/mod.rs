//! What import and export share: the redirects that a list can hold, and their form as stored rules.

mod from_rule;
mod pattern;
mod to_rule;

pub(crate) use pattern::{Part, Pattern, Wildcard};

use crate::target::groups_in;
use crate::{TemplatePart, template_parts};

/// One source, and where it goes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Entry {
    pub source: Pattern,
    /// `$n` stands for the source's nth wildcard. If the source has none, it is plain text.
    pub target: String,
    pub status: u16,
    pub keeps_query: bool,
    pub case_sensitive: bool,
    pub guard: Option<Guard>,
}

/// Makes a wildcard leave out the slashes at its start, so that `/$1` cannot become `//other.example`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Guard {
    pub wildcard: usize,
    /// Whether it must then match something, as in `/$1/$2`.
    pub needs_text: bool,
}

/// The template with each `$n` replaced.
pub(crate) fn replace_groups(template: &str, group: impl Fn(usize) -> String) -> String {
    template_parts(template)
        .map(|part| match part {
            TemplatePart::Text(text) => text.to_owned(),
            TemplatePart::Group(number) => group(number),
        })
        .collect()
}

pub(crate) fn has_groups(template: &str) -> bool {
    groups_in(template).next().is_some()
}
