//! The rules, written as plainly as possible, over a list.

use payments::{Correction, CorrectionFault, WriteCounts};
use std::collections::BTreeSet;
use window::{Amount, Check, Config, Millis, Name, Scope, Span, Timestamp, Transaction};

#[derive(Clone)]
pub struct Naive {
    pub config: Config,
    pub id_retention: Span,
    pub now: Millis,
    pub list: Vec<(Millis, Transaction)>,
    /// Arrival, content, and which limits were exceeded.
    pub ids: Vec<(Millis, Transaction, Vec<bool>)>,
    pub voided: BTreeSet<Name>,
    /// Payments of the ledger that do not count, and may again.
    pub suspended: Vec<(Millis, Transaction)>,
}

/// Whether it is allowed, and for each limit whether it was exceeded and the amounts in its window afterwards.
pub type NaiveVerdict = (bool, Vec<(bool, Vec<i128>)>);

impl Naive {
    pub fn new(config: Config, id_retention: Span, now: Millis) -> Self {
        Self {
            config,
            id_retention,
            now,
            list: Vec::new(),
            ids: Vec::new(),
            voided: BTreeSet::new(),
            suspended: Vec::new(),
        }
    }

    pub fn set_clock(&mut self, wall: Millis) {
        self.now = self.now.max(wall);
        let (reach, id_retention) = (self.config.reach().millis(), self.id_retention);
        self.list.retain(|(time, _)| *time > self.now - reach);
        self.suspended.retain(|(time, _)| *time > self.now - reach);

        self.ids.retain(|(arrival, ..)| *arrival > self.now - id_retention.millis());
    }

    /// The width of a cell at the edge of a window, where cells grow from `finest` by this factor.
    pub fn cell_width(&self, window: i64, finest: i64, factor: i64) -> i64 {
        let mut width = finest;
        while self.config.coarsens_with_age && window > 60_000 && width * factor <= window / 1_000 {
            width *= factor;
        }
        width
    }

    /// The first instant that a window counts: the start of the cell that its edge falls in.
    pub fn start_of(&self, window: i64) -> Millis {
        let edge = self.now - window + 1;
        edge - edge.rem_euclid(self.cell_width(window, self.config.resolution.millis(), 16))
    }

    pub fn within(
        &self,
        scope: Scope<'_>,
        window: i64,
    ) -> impl Iterator<Item = &(Millis, Transaction)> {
        self.since(scope, self.start_of(window))
    }

    pub fn since(
        &self,
        scope: Scope<'_>,
        start: Millis,
    ) -> impl Iterator<Item = &(Millis, Transaction)> {
        self.list.iter().filter(move |(time, transaction)| {
            *time >= start
                && transaction.currency == scope.currency
                && scope.key.is_none_or(|key| transaction.keys.iter().any(|own| own == key))
        })
    }

    pub fn amounts(&self, scope: Scope<'_>, window: i64) -> Vec<i128> {
        self.within(scope, window).map(|(_, transaction)| transaction.amount.nanos()).collect()
    }

    /// An error is the position of the transaction at fault.
    pub fn record(&mut self, transactions: &[Transaction]) -> Result<WriteCounts, usize> {
        // A single transaction that is refused has changed nothing.
        let before = (transactions.len() > 1).then(|| self.clone());
        self.record_each(transactions)
            .inspect_err(|_| before.into_iter().for_each(|before| *self = before))
    }

    fn record_each(&mut self, transactions: &[Transaction]) -> Result<WriteCounts, usize> {
        let mut tally = WriteCounts::default();
        for (index, transaction) in transactions.iter().enumerate() {
            let time = transaction.timestamp.map_or(self.now, Timestamp::millis);
            match self.first_decision(transaction) {
                Ok(Some(_)) => tally.duplicates += 1,
                Ok(None) if time <= self.now - self.config.retention.millis() => tally.expired += 1,
                Ok(None) if time <= self.now + self.config.max_skew.millis() => {
                    self.keep(time.min(self.now), transaction, Vec::new());
                    tally.accepted += 1;
                }
                _ => return Err(index),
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

    /// An id must be [known](Self::knows).
    pub fn correct(&mut self, correction: &Correction) -> Result<(), CorrectionFault> {
        let (id, captured) = match correction {
            Correction::Void { id } => (id, None),
            Correction::Capture { id, amount } => (id, Some(*amount)),
            Correction::Report { .. } => unreachable!("the model of the controls has these"),
            Correction::Reset { key } => {
                (self.list.iter_mut().chain(&mut self.suspended))
                    .for_each(|(_, transaction)| transaction.keys.retain(|own| own != key));
                return Ok(());
            }
        };
        let first = self.ids.iter().find(|(_, first, _)| first.id.as_ref() == Some(id));
        let (_, first, exceeded) = first.unwrap();
        let position = self.list.iter().position(|(_, transaction)| transaction.id == first.id);
        match captured {
            _ if exceeded.contains(&true) => return Err(CorrectionFault::Denied),
            Some(_) if self.voided.contains(id) => return Err(CorrectionFault::Voided),
            Some(Some(amount))
                if amount.nanos() != 0 && (amount.nanos() < 0) != (first.amount.nanos() < 0) =>
            {
                return Err(CorrectionFault::OtherSign);
            }
            Some(None) => return Ok(()),
            Some(Some(_)) => {}
            None => _ = self.voided.insert(id.clone()),
        }
        let Some(position) = position else { return Ok(()) };

        match captured.flatten() {
            Some(amount) => self.list[position].1.amount = amount,
            None => _ = self.list.remove(position),
        }
        Ok(())
    }

    pub fn knows(&self, id: Option<&Name>) -> bool {
        self.ids.iter().any(|(_, first, _)| first.id.as_ref() == id)
    }

    /// The ledger keeps the newest transaction, so that is known by its number from now on.
    pub fn hand_over(&mut self, number: u64) {
        let (_, newest) = self.list.last_mut().unwrap();
        if newest.id.replace(tag(number)).is_some() {
            self.ids.pop();
        }
    }

    /// Has a payment of the ledger count with this amount, or not at all.
    pub fn restate(&mut self, number: u64, counted: Option<Amount>) {
        self.restate_id(tag(number), counted)
    }

    pub fn restate_id(&mut self, id: Name, counted: Option<Amount>) {
        let id = Some(id);
        let mut found = Vec::from_iter(self.list.extract_if(.., |(_, own)| own.id == id));
        found.extend(self.suspended.extract_if(.., |(_, own)| own.id == id));
        for (time, own) in found {
            match counted {
                Some(amount) => self.list.push((time, Transaction { amount, ..own })),
                None => self.suspended.push((time, own)),
            }
        }
    }

    /// The transaction's id is about to name it alone.
    pub fn reuse_id(&mut self, transaction: &Transaction) {
        self.list.iter_mut().chain(&mut self.suspended).for_each(|(_, earlier)| {
            _ = earlier.id.take_if(|id| Some(&*id) == transaction.id.as_ref())
        });
        self.voided.retain(|id| Some(id) != transaction.id.as_ref());
        self.ids.retain(|(_, earlier, _)| earlier.id != transaction.id);
    }

    pub fn keep(&mut self, time: Millis, transaction: &Transaction, exceeded: Vec<bool>) {
        if transaction.id.is_some() {
            self.reuse_id(transaction);
            self.ids.push((self.now, transaction.clone(), exceeded));
        }
        self.list.push((time, transaction.clone()));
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

pub fn tag(number: u64) -> Name {
    format!("#{number}").into()
}
