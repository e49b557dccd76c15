//! Finds the largest keys, a little at a time.

use crate::shards::SHARDS;
use crate::{Currency, Engine, Span, Summary, WindowTooLong};
use std::cmp::Ordering;

/// A step ends with the shard in which it has seen this many keys.
const KEYS_PER_STEP: usize = 1_000;

/// What makes a key large.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ranking {
    /// Its net sum.
    Sum,
    /// Its number of transactions.
    Count,
}

/// Which keys to rank.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TopQuery {
    /// Only keys in this namespace.
    pub currency: Option<Currency>,
    /// Only keys that start with this.
    pub prefix: String,
    /// Only keys with a transaction in this window.
    pub window: Span,
    /// What to rank them by.
    pub by: Ranking,
    /// How many to keep.
    pub limit: usize,
}

/// A walk over all keys. The engine may change between its steps: each key's figures are exact when it is visited.
pub struct TopScan {
    query: TopQuery,
    next_shard: usize,
    leaders: Vec<(String, Summary)>,
}

impl Ranking {
    /// `Less` is ahead.
    fn order(
        self,
        (key, summary): (&str, &Summary),
        (other_key, other): &(String, Summary),
    ) -> Ordering {
        let by_size = match self {
            Self::Sum => other.sum().cmp(&summary.sum()),
            Self::Count => other.count().cmp(&summary.count()),
        };
        by_size.then_with(|| key.cmp(other_key))
    }
}

impl TopScan {
    /// A walk that has seen nothing yet.
    pub fn new(query: TopQuery) -> Self {
        Self { query, next_shard: 0, leaders: Vec::new() }
    }

    /// Visits about a thousand keys, or a thousandth of them if that is more. Returns whether any are left.
    pub fn step(&mut self, engine: &Engine) -> Result<bool, WindowTooLong> {
        let ticks = engine.ticks(self.query.window)?;
        let mut seen = 0;
        while seen < KEYS_PER_STEP && self.next_shard < SHARDS {
            for (currency, key, series) in engine.keys.in_shard(self.next_shard) {
                seen += 1;
                if currency == self.query.currency && key.starts_with(&self.query.prefix) {
                    self.consider(key, series.summarize(ticks));
                }
            }
            self.next_shard += 1;
        }
        Ok(self.next_shard < SHARDS)
    }

    fn consider(&mut self, key: &str, summary: Summary) {
        let TopQuery { by, limit, .. } = self.query;
        let is_behind = |leader: &(String, Summary)| by.order((key, &summary), leader).is_gt();
        if summary.count() > 0
            && (self.leaders.len() < limit || !self.leaders.last().is_some_and(is_behind))
        {
            self.leaders.insert(self.leaders.partition_point(is_behind), (key.to_owned(), summary));
            self.leaders.truncate(limit);
        }
    }

    /// The largest keys seen, largest first, and ties by key.
    pub fn finish(self) -> Vec<(String, Summary)> {
        self.leaders
    }
}
