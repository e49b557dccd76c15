//! Does with a book what the store does: snapshots it, and applies what it decides.
#![allow(dead_code, reason = "each test uses a part")]

use controls::Ruling;
use payments::{
    Book, Config, Correction, CorrectionFault, DecisionFault, Loader, Query, Refusal, Request,
    Statement, UnknownControl, WriteCounts,
};
use window::{Millis, Transaction, UnreadableSnapshot};

/// The parts of a snapshot, by who wrote them.
#[derive(Clone, Default)]
pub struct Stored {
    pub header: Vec<u8>,
    pub engine: Vec<Vec<u8>>,
    pub controls: Vec<Vec<u8>>,
    pub payments: Vec<Vec<u8>>,
}

impl Stored {
    pub fn of(book: &mut Book) -> Self {
        let header = book.engine.begin_snapshot(1_000);
        let engine = book.engine.continue_snapshot(usize::MAX).unwrap().parts;
        Self {
            header,
            engine,
            controls: book.controls.snapshot().collect(),
            payments: book.snapshot_of_payments().collect(),
        }
    }

    pub fn load(
        &self,
        of_engine: window::Config,
        config: Config,
    ) -> Result<Book, UnreadableSnapshot> {
        let mut loader = Loader::new(&self.header, of_engine, config)?;
        self.engine.iter().try_for_each(|part| loader.load_engine(part))?;
        self.controls.iter().try_for_each(|part| loader.load_controls(part))?;
        self.payments.iter().try_for_each(|part| loader.load_payments(part))?;
        loader.finish().ok_or(UnreadableSnapshot)
    }
}

pub fn reloaded(book: &mut Book) -> Book {
    Stored::of(book).load(*book.engine.config(), *book.config()).unwrap()
}

pub fn record(book: &mut Book, transactions: Vec<Transaction>) -> Result<WriteCounts, Refusal> {
    let (counts, event) = book.record(transactions)?;
    event.iter().for_each(|event| book.apply(event));
    Ok(counts)
}

pub fn decide(book: &mut Book, request: &Request) -> Result<Ruling, DecisionFault> {
    book.decide_unscreened(request, book.now()).map(|decision| book.conclude(request, decision))
}

pub fn correct(book: &mut Book, correction: &Correction) -> Result<(), CorrectionFault> {
    book.correct(correction).map(|event| event.iter().for_each(|event| book.apply(event)))
}

/// One page, of a book that has no archive.
pub fn search(book: &Book, query: &Query, now: Millis) -> Result<Vec<Statement>, UnknownControl> {
    let (mut query, mut found) = (query.clone(), Vec::new());
    loop {
        let stretch = book.excerpt(&query, now)?.merge(None);
        found.extend(stretch.found);
        query.before = Some(stretch.next);
        if found.len() >= query.limit || stretch.next == 0 {
            break;
        }
    }
    found.truncate(query.limit);
    Ok(found)
}

pub fn sweep(book: &mut Book) {
    while book.sweep_step() {}
}

/// Ends the pass that follows a wrong clock, in a book that has no archive.
pub fn rewind(book: &mut Book, mut rewind: Option<payments::Rewind>) {
    while let Some(rewind) = rewind.as_mut().filter(|own| own.cursor > 0) {
        book.rewind(rewind, &book.slice_before(rewind.cursor, &book.archive(), Vec::new(), 1));
    }
}
