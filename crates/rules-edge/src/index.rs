//! Finds the few rules that may match a request, without trying them all.
//!
//! Most rules need some literal text in the URL. Each is filed under the rarest text that it needs, and one pass over
//! the URL finds all those texts. An encoded URL has no spaces, so a space marks where a subject starts or ends.

use crate::regex::{self, Node};
use crate::{Condition, Operator, Request, Rule, lower_case};
use aho_corasick::automaton::Automaton;
use aho_corasick::nfa::noncontiguous::NFA;
use itertools::Itertools;
use std::collections::{BTreeSet, HashMap};

/// Only the end of a longer literal is used. This bounds the index.
const MAX_LITERAL_BYTES: usize = 128;
/// At most this many literals end at one place of a URL. Each costs memory in every longer literal that contains it.
const MAX_OVERLAP: usize = 4;

/// Texts that must all be present.
type Literals = Vec<String>;

#[derive(Debug, Clone, Default)]
pub(crate) struct Index {
    literals: Option<NFA>,
    /// For each literal, the positions of the rules that are filed under it.
    filed: Vec<Vec<usize>>,
    /// The positions of the rules that need no literal.
    unfiled: Vec<usize>,
}

impl Index {
    /// Takes rules with their positions, in ascending order.
    pub fn new<'a>(rules: impl Iterator<Item = (usize, &'a Rule)>) -> Self {
        let needs = |rule: &Rule| rule.conditions.iter().filter_map(alternatives).collect_vec();
        let needs = rules.map(|(position, rule)| (position, needs(rule))).collect_vec();
        let uses = needs.iter().flat_map(|(_, needs)| needs).flatten().flatten().counts();
        let (mut filed, mut unfiled) = (HashMap::<&String, Vec<usize>>::new(), vec![]);
        for (position, conditions) in &needs {
            let rarest = conditions.iter().map(|alternatives| {
                let rarity = |literal: &&String| (uses[literal], usize::MAX - literal.len());
                alternatives.iter().filter_map(|all| all.iter().min_by_key(rarity)).collect_vec()
            });
            match rarest.min_by_key(|any| any.iter().map(|literal| uses[literal]).sum::<usize>()) {
                Some(any) => any.iter().for_each(|it| filed.entry(it).or_default().push(*position)),
                None => unfiled.push(*position),
            }
        }
        let (literals, filed): (Vec<_>, Vec<_>) = with_few_overlaps(filed).into_iter().unzip();
        let literals = NFA::builder().prefilter(false).build(literals).ok();
        Self { literals, filed, unfiled }
    }

    /// The positions of all rules that match in any version of the edge, and of some others, in ascending order.
    pub fn candidates(&self, request: &Request) -> impl Iterator<Item = usize> + use<'_> {
        let found = self.literals_in(request).unwrap_or_else(|| (0..self.filed.len()).collect());
        let lists = found.into_iter().map(|literal| &self.filed[literal]).chain([&self.unfiled]);
        lists.kmerge().copied().dedup()
    }

    fn literals_in(&self, request: &Request) -> Option<BTreeSet<usize>> {
        let literals = self.literals.as_ref().filter(|_| !self.filed.is_empty())?;
        let text = subjects(request);
        let hits = literals.try_find_overlapping_iter(text.as_str().into()).ok()?;
        Some(hits.map(|hit| hit.pattern().as_usize()).collect())
    }
}

/// Moves the rules of a literal that ends in too many others to the longest of those, which they also need.
fn with_few_overlaps(filed: HashMap<&String, Vec<usize>>) -> Vec<(&String, Vec<usize>)> {
    let mut kept: Vec<(&String, Vec<usize>)> = vec![];
    // Where in `kept` the endings of the present literal are, shortest first.
    let mut endings: Vec<usize> = vec![];
    let by_ending = filed.into_iter().sorted_by(|a, b| a.0.bytes().rev().cmp(b.0.bytes().rev()));
    for (literal, positions) in by_ending {
        endings.retain(|ending| literal.ends_with(kept[*ending].0));
        match endings.get(MAX_OVERLAP - 1) {
            Some(longest) => kept[*longest].1.extend(positions),
            None => {
                endings.push(kept.len());
                kept.push((literal, positions));
            }
        }
    }
    for (_, positions) in &mut kept {
        positions.sort_unstable();
        positions.dedup();
    }
    kept
}

/// Every form of the URL that a condition can be compared with.
fn subjects(request: &Request) -> String {
    let (host, paths) = (request.host(), [request.path(), request.path_and_query()]);
    let forms = paths.into_iter().dedup().map(|path| format!(" {path} https://{host}{path} "));
    forms.collect::<String>().to_ascii_lowercase()
}

/// The condition holds only if the URL has all literals of one of these alternatives.
fn alternatives(condition: &Condition) -> Option<Vec<Literals>> {
    if !condition.sees_url() || condition.negate || condition.operator == Operator::NotEquals {
        return None;
    }
    let alternatives: Vec<Literals> = match condition.is_regex() {
        true => match &regex::tree_of(&condition.value)? {
            Node::Either(branches) => branches.iter().map(of_regex).collect(),
            tree => vec![of_regex(tree)],
        },
        false => {
            let end = if condition.operator == Operator::Equals { " " } else { "" };
            let marked = condition.pieces().map(|piece| format!("{end}{}{end}", lower_case(piece)));
            marked.map(|piece| literals(&piece, '*')).collect()
        }
    };
    alternatives.iter().all(|literals| !literals.is_empty()).then_some(alternatives)
}

fn of_regex(tree: &Node) -> Literals {
    const GAP: char = '\0';
    fn spell(node: &Node, text: &mut String) {
        match node {
            Node::Unit(unit @ ..128) => text.push(char::from(*unit as u8).to_ascii_lowercase()),
            // Two anchors in a row are at the same place.
            Node::Start | Node::End if text.ends_with(' ') => {}
            Node::Start | Node::End => text.push(' '),
            Node::Sequence(nodes) => nodes.iter().for_each(|node| spell(node, text)),
            Node::Group { inner, .. } => spell(inner, text),
            _ => text.push(GAP),
        }
    }
    let mut text = String::new();
    spell(tree, &mut text);
    literals(&text, GAP)
}

fn literals(text: &str, gap: char) -> Literals {
    let parts = text.split(gap).filter(|part| !part.trim().is_empty());
    let start = |part: &str| part.ceil_char_boundary(part.len().saturating_sub(MAX_LITERAL_BYTES));
    parts.map(|part| part[start(part)..].to_owned()).collect()
}
