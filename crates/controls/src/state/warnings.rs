//! Finds the counters that a payment takes to their control's share for a warning.

use super::{Controls, Terms};
use crate::keys::RequestKeys;
use crate::{ControlUsage, Reasons};
use window::{Name, Transaction};

/// The counters that give no warning yet, and may once a transaction is counted. Each is a control and a key.
#[derive(Default)]
pub struct Watch(Vec<(Name, Option<Name>)>);

impl Controls {
    /// Whether any control has a share for a warning.
    #[inline]
    pub fn has_warnings(&self) -> bool {
        self.has_warnings
    }

    /// Call it before anything up to the transaction's amount is counted.
    pub fn watch(&self, transaction: &Transaction) -> Watch {
        if !self.has_warnings {
            return Watch::default();
        }
        let usages = self.usages_with_share(transaction).into_iter();
        let near =
            usages.filter(|(without, with_it)| !without.is_warning() && with_it.is_warning());
        Watch(near.map(|(usage, _)| (usage.control, usage.key)).collect())
    }

    /// The usage of those watched counters that give a warning now.
    pub fn crossed(&self, transaction: &Transaction, Watch(watched): Watch) -> Vec<ControlUsage> {
        if watched.is_empty() {
            return Vec::new();
        }
        let is_watched =
            |usage: &ControlUsage| watched.contains(&(usage.control.clone(), usage.key.clone()));
        let usages = self.usages_with_share(transaction).into_iter().map(|(present, _)| present);
        usages.filter(|usage| usage.is_warning() && is_watched(usage)).collect()
    }

    /// Each as it is, and with the transaction added.
    fn usages_with_share(&self, transaction: &Transaction) -> Vec<(ControlUsage, ControlUsage)> {
        let (keys, now) = (RequestKeys::new(&transaction.keys, self.digester), self.now());
        let terms = Terms { is_recorded: true, ..Terms::default() };
        let mut matches = self.matches(transaction, &keys, now, terms);
        matches.retain(|matched| self.controls[matched.control].definition().warn_at.is_some());
        let usages = matches.iter().map(|matched| {
            let limits = self.limits(matched, &self.overrides_of(matched, &keys, now), &keys, now);
            let (figures, with_it) = matched
                .figures_without_and_with(self.counter_of(matched), transaction.amount.nanos());
            let usage = self.controls[matched.control].usage(
                matched.key.map(|key| keys.names[key].clone()),
                limits.ceilings,
                figures,
                Reasons::default(),
                matched.cycle.map(|cycle| cycle.end),
            );
            (usage.clone(), ControlUsage { figures: with_it, ..usage })
        });
        usages.collect()
    }
}
