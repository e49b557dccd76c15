//! Reads a stored rule as entries.

use super::{Entry, Guard, Part, Pattern, Wildcard, has_groups, replace_groups};
use crate::regex::{Class, Node};
use crate::{Action, Operator, Rule, Subject};
use std::slice;

/// Each entry repeats the target, so a rule with many sources and a long target could take megabytes.
const MAX_TARGET_BYTES_PER_RULE: usize = 64 << 10;

impl Entry {
    /// One entry for each source of the rule, or `None` if entries cannot say what it does. Ignores `disabled`.
    pub fn all_of(rule: &Rule) -> Option<Vec<Self>> {
        let Action::Redirect { status, url, keeps_query } = &rule.action else { return None };
        let entry = |source: Pattern, target: String, guard: Option<Guard>| Self {
            source,
            target,
            status: *status,
            keeps_query: *keeps_query,
            case_sensitive: rule.conditions.iter().any(|condition| condition.case_sensitive),
            guard,
        };
        // The edge fills in no `$n` for a `*`, where an entry would.
        let without_regex = |piece: &str| {
            (!piece.contains('*') || !has_groups(url))
                .then(|| entry(Pattern::with_stars(piece), url.clone(), None))
        };
        let condition = match rule.conditions.as_slice() {
            [] => return Some(vec![without_regex("/*")?]),
            [condition] if !condition.negate => condition,
            _ => return None,
        };
        let sees_query = match condition.subject() {
            Subject::Path => false,
            Subject::PathAndQuery => true,
            _ => return None,
        };
        let max_entries = MAX_TARGET_BYTES_PER_RULE / url.len().max(1);
        let entries: Vec<Self> = match condition.is_regex().then(|| condition.compile()) {
            Some(regex) => branches(regex.as_ref().ok()?.tree())
                .filter(|branches| branches.len() <= max_entries)?
                .into_iter()
                .map(|branch| {
                    let target = branch.target(url);
                    entry(branch.source, target, branch.guard)
                })
                .collect(),
            None if condition.operator == Operator::Equals
                && condition.pieces().count() <= max_entries =>
            {
                condition.pieces().map(without_regex).collect::<Option<_>>()?
            }
            None => return None,
        };
        let is_alike = entries.iter().all(|entry| entry.source.has_query() == sees_query);
        (is_alike && !entries.is_empty()).then_some(entries)
    }
}

/// One alternative of a regex.
#[derive(Clone, Default)]
struct Branch {
    source: Pattern,
    /// For each wildcard, the group that captures it.
    groups: Vec<Option<usize>>,
    guard: Option<Guard>,
}

impl Branch {
    fn target(&self, template: &str) -> String {
        replace_groups(template, |group| {
            let index = self.groups.iter().position(|own| *own == Some(group));
            index.map_or_else(String::new, |index| format!("${}", index + 1))
        })
    }

    fn push_wildcard(&mut self, nodes: &[Node], group: Option<usize>) -> Option<()> {
        let (first, run) = match nodes {
            [run] => (None, run),
            [Node::Class(first), run] => (Some(printable(first, false)), run),
            _ => return None,
        };
        let Node::Repeat { min, max: None, greedy: true, inner } = run else { return None };
        let Node::Class(class) = &**inner else { return None };
        let wildcard = match (first.as_deref(), min, printable(class, false).as_str()) {
            (None, 0, "") | (Some(r"/\"), 0, "") => Wildcard::Star,
            (None, 1, "/") | (Some(r"/\"), 0, "/") => Wildcard::Segment,
            (None, 1, "&") | (Some(r"&/\"), 0, "&") => Wildcard::Parameter,
            (None, 0, _) if printable(class, true) == r"/\" && group.is_none() => {
                let guard = Guard { wildcard: self.groups.len() + 1, needs_text: false };
                return self.guard.replace(guard).is_none().then_some(());
            }
            _ => return None,
        };
        self.source.push_wildcard(wildcard);
        self.groups.push(group);
        if first.is_some() {
            let number = self.groups.len();
            self.guard.as_mut().filter(|guard| guard.wildcard == number)?.needs_text = true;
        }
        Some(())
    }

    fn push(&mut self, node: &Node) -> Option<()> {
        let awaits_wildcard = self.guard.is_some_and(|guard| guard.wildcard > self.groups.len());
        match node {
            Node::Unit(_) if awaits_wildcard => return None,
            Node::Unit(unit) => self.source.push(char::from_u32(u32::from(*unit))?),
            Node::Group { number, inner } => self.push_wildcard(sequence(inner), Some(*number))?,
            _ => self.push_wildcard(slice::from_ref(node), None)?,
        }
        Some(())
    }
}

/// A request has only printable ASCII, so nothing else tells classes apart.
fn printable(class: &Class, is_member: bool) -> String {
    let bytes = (b'!'..=b'~').filter(|byte| class.contains(u16::from(*byte)) == is_member);
    bytes.map(char::from).collect()
}

fn branches(tree: &Node) -> Option<Vec<Branch>> {
    let alternatives = match sequence(tree) {
        [Node::Either(alternatives)] => alternatives.as_slice(),
        _ => slice::from_ref(tree),
    };
    let mut branches = Vec::new();
    for alternative in alternatives {
        let [Node::Start, body @ ..] = sequence(alternative) else { return None };
        let (body, is_anchored, takes_slash) = match body {
            [body @ .., last, Node::End] if is_optional_slash(last) => (body, true, true),
            [body @ .., Node::End] => (body, true, false),
            _ => (body, false, false),
        };
        let mut branch = Branch::default();
        body.iter().try_for_each(|node| branch.push(node))?;
        let ends_in_star = branch.source.parts().last() == Some(&Part::Wildcard(Wildcard::Star));
        if !is_anchored && !ends_in_star {
            return None;
        }
        let slashed = (takes_slash && !ends_in_star)
            .then(|| Branch { source: branch.source.with_final_slash(), ..branch.clone() });
        // Two entries would fill a `*` further left in another way than one regex does.
        if slashed.is_some() && branch.source.wildcards().any(|kind| kind == Wildcard::Star) {
            return None;
        }
        branches.push(branch);
        branches.extend(slashed);
    }
    Some(branches)
}

fn is_optional_slash(node: &Node) -> bool {
    matches!(node, Node::Repeat { min: 0, max: Some(1), inner, .. } if matches!(**inner, Node::Unit(unit) if unit == u16::from(b'/')))
}

fn sequence(node: &Node) -> &[Node] {
    match node {
        Node::Sequence(nodes) => nodes,
        _ => slice::from_ref(node),
    }
}
