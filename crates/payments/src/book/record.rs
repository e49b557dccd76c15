//! Turns transactions and inline checks into events. Deciding changes nothing.

use crate::payment::Fingerprint;
use crate::payments::Found;
use crate::{Book, Event, Recording, Refusal, WriteCounts};
use hashbrown::HashTable;
use window::{Check, Exceeded, Millis, Transaction, TransactionFault, Verdict};

impl Book {
    /// Decides on transactions that arrive now, all or nothing.
    pub fn record(
        &self,
        mut transactions: Vec<Transaction>,
    ) -> Result<(WriteCounts, Option<Event<'static>>), Refusal> {
        transactions.iter_mut().for_each(Transaction::normalize_keys);
        let mut fingerprints = self.fingerprints(&transactions);
        // In a loop of their own, so that the processor can overlap their waits for memory.
        let first_content =
            |own: &Option<Fingerprint>| Some(self.first_with(*own)?.payment.content);
        let known: Vec<_> = fingerprints.iter().map(first_content).collect();
        let mut earlier = HashTable::with_capacity(if known.len() > 1 { known.len() } else { 0 });
        let mut counts = WriteCounts::default();
        for position in 0..transactions.len() {
            let own = fingerprints.get(position).copied().flatten();
            let in_batch = |own: Fingerprint| {
                earlier.find(hash(&own), |other: &Fingerprint| other.id == own.id)
            };
            let first =
                own.and_then(|own| known[position].or_else(|| Some(in_batch(own)?.content)));
            if let Some((own, first)) = own.zip(first) {
                (own.content == first).then_some(()).ok_or(Refusal::IdConflict(position))?;
                counts.duplicates += 1;
            } else if self
                .takes(&transactions[position])
                .map_err(|fault| Refusal::Transaction(position, fault))?
            {
                if let Some(own) = own.filter(|_| known.len() > 1) {
                    earlier.insert_unique(hash(&own), own, hash);
                }
                if counts.accepted < position {
                    transactions.swap(counts.accepted, position);
                    fingerprints.get_mut(counts.accepted).into_iter().for_each(|kept| *kept = own);
                }
                counts.accepted += 1;
            } else {
                counts.expired += 1;
            }
        }
        transactions.truncate(counts.accepted);
        fingerprints.truncate(counts.accepted);
        let recording = Recording { transactions, exceeded: Exceeded::default(), fingerprints };
        Ok((counts, (counts.accepted > 0).then_some(Event::Recorded(recording))))
    }

    /// Decides on all the limits and on recording, as one step.
    pub fn check(&self, mut check: Check) -> Result<(Verdict, Option<Event<'static>>), Refusal> {
        if check.transaction.timestamp.is_some() {
            return Err(Refusal::Transaction(0, TransactionFault::Dated));
        }
        check.transaction.normalize_keys();
        let fingerprint = Fingerprint::of(&check.transaction, &self.payments.digester);
        let first = self
            .first_with(fingerprint)
            .map(|first| (first.payment.content, first.payment.exceeded));
        let judged = self.engine.judge(&check, first.map(|(_, exceeded)| exceeded));
        let (verdict, exceeded) =
            judged.map_err(|(position, fault)| Refusal::Limit(position, fault))?;
        if fingerprint.zip(first).is_some_and(|(own, (content, _))| own.content != content) {
            return Err(Refusal::IdConflict(0));
        }
        let is_recorded = !verdict.is_retry && (verdict.allowed || check.record_denied);
        let event = is_recorded.then(|| {
            let fingerprints = fingerprint.map(Some).into_iter().collect();
            Event::Recorded(Recording {
                transactions: vec![check.transaction],
                exceeded,
                fingerprints,
            })
        });
        Ok((verdict, event))
    }

    /// Whether a transaction with this id has been counted, and is remembered at `now`. A denied decision has not.
    pub fn knows(&self, id: &str, now: Millis) -> bool {
        self.payments.find(&self.payments.digester.digest(id), self.controls.steady(now)).is_some()
    }

    pub(super) fn fingerprints(&self, transactions: &[Transaction]) -> Vec<Option<Fingerprint>> {
        if transactions.iter().all(|each| each.id.is_none()) {
            return Vec::new();
        }
        transactions.iter().map(|each| Fingerprint::of(each, &self.payments.digester)).collect()
    }

    #[inline]
    fn first_with(&self, fingerprint: Option<Fingerprint>) -> Option<Found> {
        self.payments.find(&fingerprint?.id, self.steady_now())
    }

    /// Controls also take history that is too old for the statistics.
    #[inline]
    fn takes(&self, transaction: &Transaction) -> Result<bool, TransactionFault> {
        let is_counted =
            || self.controls.work_of(transaction, self.engine.time_of(transaction), true).0 > 0;
        Ok(self.engine.is_live(transaction.timestamp)? || (self.controls.has_any() && is_counted()))
    }
}

fn hash(fingerprint: &Fingerprint) -> u64 {
    let [first @ .., _, _, _, _] = fingerprint.id;
    u64::from_le_bytes(first)
}
