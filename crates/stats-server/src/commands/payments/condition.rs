//! `--where` and `--refund-when`, which ask what a cell holds.

use super::cell::Cells;
use super::fault::{Fault, Quoted, listed};
use super::record::cell_text;
use std::collections::BTreeSet;
use std::str::FromStr;

/// A warning lists this many of a column's values.
const SHOWN_VALUES: usize = 8;

#[derive(Clone)]
pub struct Condition {
    pub column: String,
    value: String,
    is_negated: bool,
}

impl FromStr for Condition {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let usage = "give a column and a value, such as State=COMPLETED or State!=REVERTED";
        let (column, value) = text.split_once('=').ok_or(usage)?;
        let is_negated = column.ends_with('!');
        let column = column.strip_suffix('!').unwrap_or(column).trim();
        if column.is_empty() || value.starts_with('=') {
            return Err(usage);
        }
        Ok(Self { column: column.into(), value: cell_text(value).into(), is_negated })
    }
}

/// One flag's conditions, and what they have met so far.
pub struct Conditions<'a> {
    flag: &'static str,
    all: &'a [Condition],
    /// For each: the first values of its column, until a row has its own.
    unmet: Vec<Option<BTreeSet<String>>>,
    /// For each: whether it holds in the latest row.
    holds: Vec<bool>,
}

impl<'a> Conditions<'a> {
    pub fn new(flag: &'static str, all: &'a [Condition]) -> Self {
        let (unmet, holds) = (vec![Some(BTreeSet::new()); all.len()], vec![false; all.len()]);
        Self { flag, all, unmet, holds }
    }

    /// The `=` conditions on one column are alternatives. All others must hold.
    pub fn select(&mut self, cells: &mut Cells<'_>) -> Result<bool, Fault> {
        let positions = cells.positions;
        self.judge(cells)?;
        let is_value = |index: usize| !self.all[index].is_negated;
        Ok((0..self.all.len()).all(|own| {
            let is_alternative = |other| is_value(other) && positions[other] == positions[own];
            self.holds[own]
                || is_value(own)
                    && (0..self.all.len()).any(|other| is_alternative(other) && self.holds[other])
        }))
    }

    /// Any `=` condition is enough, and so are all `!=` conditions together.
    pub fn mark(&mut self, cells: &mut Cells<'_>) -> Result<bool, Fault> {
        self.judge(cells)?;
        let results = |is_negated: bool| {
            let own = self.all.iter().zip(&self.holds);
            own.filter(move |(each, _)| each.is_negated == is_negated).map(|(_, holds)| *holds)
        };
        Ok(results(false).any(|holds| holds) || results(true).min().unwrap_or(false))
    }

    /// A value that no row has may be a typo.
    pub fn unmet(&self) -> impl Iterator<Item = String> {
        self.all.iter().zip(&self.unmet).filter_map(|(Condition { column, value, .. }, seen)| {
            let seen = listed(seen.as_ref()?);
            let (value, column, flag) = (Quoted(value), Quoted(column), self.flag);
            Some(format!("no row has {value} in column {column}, for {flag}. It has {seen}"))
        })
    }

    fn judge(&mut self, cells: &mut Cells<'_>) -> Result<(), Fault> {
        for ((condition, unmet), holds) in self.all.iter().zip(&mut self.unmet).zip(&mut self.holds)
        {
            let text = cells.next()?.text;
            let is_equal = lower_case(text).eq(lower_case(&condition.value));
            *holds = is_equal != condition.is_negated;
            match unmet {
                _ if is_equal => *unmet = None,
                Some(seen) if seen.len() < SHOWN_VALUES && !seen.contains(text) => {
                    seen.insert(text.into());
                }
                _ => {}
            }
        }
        Ok(())
    }
}

fn lower_case(text: &str) -> impl Iterator<Item = char> {
    text.chars().flat_map(char::to_lowercase)
}
