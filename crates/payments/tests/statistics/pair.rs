//! Does everything to both the engine and the naive list, and insists that they agree.

use crate::naive::Naive;
use crate::support;
use payments::{Book, Correction, CorrectionFault, Event, Refusal, Request};
use std::rc::Rc;
use window::{Amount, Check, Config, Engine, Millis, Name, Scope, Span, Summary, Transaction};

pub const YEAR_2026: Millis = 1_790_000_000_000;
/// Ten seconds before a signed 32-bit count of seconds overflows.
pub const YEAR_2038: Millis = (1 << 31) * 1_000 - 10_000;
/// The same for an unsigned one.
pub const YEAR_2106: Millis = (1 << 32) * 1_000 - 10_000;

pub struct Pair {
    pub book: Book,
    pub naive: Naive,
    /// All that has been done to the book, each with its time.
    pub changes: Vec<(Millis, Change)>,
    /// Says in a failure how to get there.
    pub context: String,
}

pub type Change = Rc<dyn Fn(&mut Book)>;

pub fn span(millis: i64) -> Span {
    Span::from_millis(millis as u64)
}

pub fn of_nanos(nanos: i128) -> Transaction {
    Transaction::new(Amount::from_nanos(nanos).unwrap())
}

/// The ledger keeps a hold for as long as the statistics do.
pub fn book(config: Config, id_retention: Span) -> Book {
    let correction_period = span(config.reach().millis() + 1);
    Book::new(
        Engine::new(config),
        payments::Config { id_retention, correction_period, ..Default::default() },
    )
}

impl Pair {
    pub fn new(config: Config, now: Millis) -> Self {
        Self::keeping_ids(config, config.retention.max(Span::from_secs(600)), now)
    }

    pub fn keeping_ids(config: Config, id_retention: Span, now: Millis) -> Self {
        let mut pair = Self::of(
            book(config, id_retention),
            Naive::new(config, id_retention, now),
            String::new(),
        );
        pair.set_clock(now);
        pair
    }

    pub fn of(book: Book, naive: Naive, context: String) -> Self {
        Self { book, naive, changes: Vec::new(), context }
    }

    pub fn set_clock(&mut self, wall: Millis) {
        self.book.advance(wall);
        self.naive.set_clock(wall);
    }

    pub fn clear(&mut self) {
        self.change(|book| book.apply(&Event::Cleared { at: book.now() }));
        self.naive = Naive::new(self.naive.config, self.naive.id_retention, self.naive.now);
    }

    pub fn record(&mut self, transactions: Vec<Transaction>) {
        let sent = transactions.clone();
        match self.change(move |book| support::record(book, sent.clone())) {
            Err(refusal) => {
                self.assert_same_fault(refusal, self.naive.clone().record(&transactions).err())
            }
            Ok(counts) => {
                assert_eq!(Ok(counts), self.naive.record(&transactions), "{}", self.context)
            }
        }
    }

    pub fn check(&mut self, check: Check) {
        let sent = check.clone();
        let checked = self.change(move |book| {
            let (verdict, event) = book.check(sent.clone())?;
            event.iter().for_each(|event| book.apply(event));
            Ok(verdict)
        });
        match checked {
            Err(refusal) => self.assert_same_fault(refusal, self.naive.clone().check(&check).err()),
            Ok(verdict) => {
                let (allowed, limits) = self.naive.check(&check).unwrap();
                assert_eq!((verdict.allowed, verdict.limits.len()), (allowed, limits.len()));
                for (state, (exceeded, amounts)) in verdict.limits.iter().zip(limits) {
                    assert_eq!(state.exceeded, exceeded, "{}", self.context);
                    self.assert_summarizes(state.summary, &amounts);
                }
            }
        }
    }

    pub fn correct(&mut self, correction: Correction) {
        let sent = correction.clone();
        let found = self.change(move |book| support::correct(book, &sent));
        if correction.id().is_none() || self.naive.knows(correction.id()) {
            assert_eq!(found, self.naive.correct(&correction), "{}", self.context);
        } else {
            assert!(matches!(found, Err(CorrectionFault::Unknown { .. })), "{}", self.context);
        }
    }

    /// Makes a hold with a new id, and lets that expire.
    pub fn suspend(
        &mut self,
        Transaction { amount, currency, keys, .. }: Transaction,
        number: u64,
    ) {
        let request =
            Request::new(Some(crate::naive::tag(number)), amount, currency, keys, Some(span(1)));
        self.naive.keep(self.naive.now, request.transaction(), Vec::new());
        self.naive.hand_over(number);
        self.change(move |book| support::decide(book, &request).unwrap());
        self.set_clock(self.naive.now + 1);
        self.naive.restate(number, None);
    }

    /// Captures such a hold.
    pub fn reinstate(&mut self, id: Name, amount: Amount) {
        self.naive.restate(id[1..].parse().unwrap(), Some(amount));
        self.change(move |book| {
            support::correct(book, &Correction::Capture { id: id.clone(), amount: Some(amount) })
                .unwrap()
        });
    }

    /// Returns the count.
    pub fn compare(&self, scope: Scope<'_>, window: i64) -> u64 {
        let summary = self.book.engine.read(scope, span(window)).unwrap();
        self.assert_summarizes(summary, &self.naive.amounts(scope, window));
        let all = self.book.engine.by_currency(scope.key, span(window)).unwrap();
        let listed = all.into_iter().find(|(currency, _)| *currency == scope.currency);
        assert_eq!(listed.map(|(_, own)| own), (summary.count() > 0).then_some(summary));
        summary.count()
    }

    /// Swaps the book for one that has had the same commands, and no sweep in between.
    pub fn replay(&mut self) {
        let Naive { config, id_retention, now, .. } = self.naive;
        let mut replayed = book(config, id_retention);
        for (time, change) in &self.changes {
            replayed.advance(*time);
            change(&mut replayed);
        }
        replayed.advance(now);
        // Merging and settling give memory back, and sweeps do some of that.
        let is_comparable = !config.coarsens_with_age && id_retention >= config.reach();
        let [own, other] = [&self.book, &replayed].map(|book| book.engine.bytes());
        assert!(
            own == other || !is_comparable,
            "sweeps changed the count to {own} from {other}: {}",
            self.context
        );
        self.book = replayed;
    }

    pub fn assert_summarizes(&self, summary: Summary, amounts: &[i128]) {
        let each = || amounts.iter().copied();
        let sum = Amount::from_nanos(each().sum()).unwrap().into();
        assert_eq!(
            (summary.count(), summary.sum()),
            (amounts.len() as u64, sum),
            "{}",
            self.context
        );
        let (min, max) = (each().min().unwrap_or(0), each().max().unwrap_or(0));
        assert_eq!((summary.min().nanos(), summary.max().nanos()), (min, max), "{}", self.context);
    }

    fn assert_same_fault(&self, refusal: Refusal, position: Option<usize>) {
        assert!(
            matches!(refusal, Refusal::Transaction(index, _) | Refusal::IdConflict(index) if Some(index) == position),
            "{}",
            self.context
        );
    }

    fn change<T>(&mut self, change: impl Fn(&mut Book) -> T + 'static) -> T {
        let outcome = change(&mut self.book);
        self.changes.push((self.naive.now, Rc::new(move |book| drop(change(book)))));
        outcome
    }
}
