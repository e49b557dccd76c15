//! The rules, written as plainly as possible, over a list.

use std::collections::BTreeSet;
use window::{Check, Config, Millis, Scope, Tally, Timestamp, Transaction};

#[derive(Clone)]
pub struct Naive {
    pub config: Config,
    pub now: Millis,
    pub list: Vec<(Millis, Transaction)>,
    /// Arrival, content, and which limits were exceeded.
    pub ids: Vec<(Millis, Transaction, Vec<bool>)>,
}

/// Whether it is allowed, and for each limit whether it was exceeded and the amounts in its window afterwards.
pub type NaiveVerdict = (bool, Vec<(bool, Vec<i128>)>);

impl Naive {
    pub fn set_clock(&mut self, wall: Millis) {
        self.now = self.now.max(wall);
        let Config { retention, resolution, id_retention, .. } = self.config;
        self.list.retain(|(time, _)| {
            *time > self.now - retention.millis() - resolution.millis().max(1_000)
        });
        self.ids.retain(|(arrival, ..)| *arrival > self.now - id_retention.millis());
    }

    /// The entries of a scope whose cell ends within the window.
    pub fn within(
        &self,
        scope: Scope<'_>,
        window: i64,
    ) -> impl Iterator<Item = &(Millis, Transaction)> {
        let resolution = self.config.resolution.millis();
        self.list.iter().filter(move |(time, transaction)| {
            time - time.rem_euclid(resolution) + resolution - 1 > self.now - window
                && transaction.currency == scope.currency
                && scope.key.is_none_or(|key| transaction.keys.iter().any(|own| own == key))
        })
    }

    pub fn amounts(&self, scope: Scope<'_>, window: i64) -> Vec<i128> {
        self.within(scope, window).map(|(_, transaction)| transaction.amount.nanos()).collect()
    }

    /// An error is the position of the transaction at fault.
    pub fn record(&mut self, transactions: &[Transaction]) -> Result<Tally, usize> {
        let before = (self.list.len(), self.ids.len());
        let mut tally = Tally::default();
        for (index, transaction) in transactions.iter().enumerate() {
            let time = transaction.timestamp.map_or(self.now, Timestamp::millis);
            match self.first_decision(transaction) {
                Ok(Some(_)) => tally.duplicates += 1,
                Ok(None) if time <= self.now - self.config.retention.millis() => tally.expired += 1,
                Ok(None) if time <= self.now + self.config.max_skew.millis() => {
                    self.keep(time.min(self.now), transaction, Vec::new());
                    tally.accepted += 1;
                }
                _ => {
                    self.list.truncate(before.0);
                    self.ids.truncate(before.1);
                    return Err(index);
                }
            }
        }
        Ok(tally)
    }

    pub fn check(&mut self, check: &Check) -> Result<NaiveVerdict, usize> {
        let (transaction, amount) = (&check.transaction, check.transaction.amount.nanos());
        let windows = |naive: &Self| -> Vec<Vec<i128>> {
            let currency = transaction.currency;
            let limits = check.limits.iter();
            limits
                .map(|limit| {
                    naive.amounts(
                        Scope { currency, key: limit.key.as_deref() },
                        limit.window.millis(),
                    )
                })
                .collect()
        };
        let exceeded =
            self.first_decision(transaction).map_err(|()| 0_usize)?.unwrap_or_else(|| {
                let judged = check.limits.iter().zip(windows(self)).map(|(limit, window)| {
                    limit.max_count.is_some_and(|max| window.len() as u64 >= max)
                        || limit.max_sum.is_some_and(|max| {
                            amount >= 0 && window.iter().sum::<i128>() + amount > max.nanos()
                        })
                });
                let exceeded: Vec<bool> = judged.collect();
                if check.record_denied || !exceeded.contains(&true) {
                    self.keep(self.now, transaction, exceeded.clone());
                }
                exceeded
            });
        let flags = exceeded.iter().copied().chain(std::iter::repeat(false));
        Ok((!exceeded.contains(&true), flags.zip(windows(self)).collect()))
    }

    fn keep(&mut self, time: Millis, transaction: &Transaction, exceeded: Vec<bool>) {
        self.list.push((time, transaction.clone()));
        if transaction.id.is_some() {
            self.ids.push((self.now, transaction.clone(), exceeded));
        }
    }

    fn first_decision(&self, transaction: &Transaction) -> Result<Option<Vec<bool>>, ()> {
        let content = |of: &Transaction| {
            (
                of.amount,
                of.timestamp.map(Timestamp::millis),
                of.currency,
                BTreeSet::from_iter(of.keys.clone()),
            )
        };
        match self.ids.iter().find(|(_, first, _)| first.id == transaction.id) {
            None => Ok(None),
            Some((_, first, exceeded)) if content(first) == content(transaction) => {
                Ok(Some(exceeded.clone()))
            }
            Some(_) => Err(()),
        }
    }
}
