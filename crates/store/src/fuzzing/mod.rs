//! The targets of `fuzz/` that need this crate's private items. A panic is a finding.
//!
//! A checksum would refuse nearly every mutation. So an input holds only the payloads, and gets its frames here.
#![allow(clippy::unwrap_used)]

pub mod log;
mod samples;
pub mod snapshot;

use crate::command::Command;
use crate::log::Stamp;
use crate::machine::Machine;
use payments::{Book, FeedQuery, Kinds, Position, Query};
use window::{Ranking, Scope, SharedTopScan, TopQuery};

/// It separates the payloads of an input. Unlike a length, it lets a mutation grow or shrink one.
const SEPARATOR: &[u8] = b"<|>";

fn payloads(input: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut rest = Some(input);
    std::iter::from_fn(move || {
        let bytes = rest?;
        let end = bytes.windows(SEPARATOR.len()).position(|own| own == SEPARATOR);
        rest = end.map(|end| &bytes[end + SEPARATOR.len()..]);
        Some(&bytes[..end.unwrap_or(bytes.len())])
    })
}

/// Does what a running service would: reads, writes, and lets time pass.
fn put_to_use(machine: &mut Machine) {
    let start = machine.book.now();
    read_everything(machine);
    for command in samples::later_commands() {
        let _ = machine.admit(&command, &mut 0);
        apply(machine, start + 1, command);
    }
    for pause in [2_000, 100_000, 40 * 86_400_000] {
        machine.book.advance(start + pause);
        while machine.book.sweep_step() {}
    }
}

fn apply(machine: &mut Machine, time: i64, command: Command) {
    let _ = machine.apply(Stamp { time, wall: time }, command);
}

fn read_everything(Machine { book, .. }: &Machine) {
    let Book { engine, controls, .. } = book;
    let window = engine.config().retention;
    for (currency, summary) in engine.totals(window).unwrap() {
        let _ = (summary.sum().to_string(), summary.avg().to_string());
        engine.distribution(currency, window).unwrap().quantile(0.5);
        engine.history(Scope { currency, key: Some(samples::CARD) }, window, None).unwrap();
        let query =
            TopQuery { currency, prefix: String::new(), window, by: Ranking::Sum, limit: 2 };
        let mut scan = SharedTopScan::new(&[query]);
        while scan.step(engine) {}
    }
    let view = controls.view(controls.now());
    let _ = (view.key(samples::CARD, &[]), view.blocks(None, 9), book.time_until_free(1 << 30));
    let all = Query { limit: 9, ..Query::default() };
    let of_usage =
        Query { key: Some(samples::CARD.into()), control: Some("limit".into()), ..all.clone() };
    for query in [Query { only_denials: true, ..all.clone() }, all, of_usage] {
        let _ = book.excerpt(&query, book.now()).map(|excerpt| excerpt.merge(None));
    }
    book.unarchived(999, book.now()).payments().for_each(drop);
    for is_backwards in [false, true] {
        let query =
            FeedQuery { kinds: Kinds::ALL, key: None, control: None, is_backwards, limit: 99 };
        let reading = book.reading(&query, Position::default().next()..book.settled().next());
        let mut candidates = reading.merge(&[], query.limit);
        book.supply(&mut candidates);
        let _ = (candidates.events(Vec::new()), book.losses(&query));
    }
}
