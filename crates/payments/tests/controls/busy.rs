//! A key with more than 1,000 transactions in its window may count a little too long, and never too short.

use crate::pair::{assert_retry_at, book};
use crate::support::{correct, decide, reloaded};
use controls::{Ceilings, Counts, Definition, Edit, Ruling, Window};
use fastrand::Rng;
use payments::{Book, Correction, Request};
use window::{Amount, Decimal, Millis, Span};

const WINDOW: Millis = 60_000;

fn with_control(ceilings: Ceilings, counts: Counts) -> Book {
    let definition = Definition {
        name: "busy".into(),
        per: Some("device".into()),
        window: Some(Window::Sliding(Span::from_millis(WINDOW as u64))),
        ceilings,
        distinct_of: ceilings.max_distinct.map(|_| "card".into()),
        counts,
        ..Definition::default()
    };
    let mut book = book(1_800_000_000_000);
    book.controls.edit(&Edit::Put { definition, may_reset: false }).unwrap();
    book
}

fn payment(id: usize, nanos: i128, card: usize) -> Request {
    let keys = ["device:1".into(), format!("card:{card}").into()].into_iter().collect();
    Request::new(Some(id.to_string().into()), Amount::from_nanos(nanos).unwrap(), None, keys, None)
}

fn decide_after(book: &mut Book, pause: Millis, request: &Request) -> Ruling {
    book.advance(book.now() + pause);
    decide(book, request).unwrap()
}

#[test]
fn a_busy_key_counts_at_most_a_thousandth_too_long_and_retry_at_agrees() {
    for (seed, counts) in [(0, Counts::Approved), (1, Counts::Attempts)] {
        let mut rng = Rng::with_seed(seed);
        let max_sum = Amount::from_nanos(72_000).ok();
        let ceilings = Ceilings { max_sum, max_count: Some(1_450), ..Ceilings::default() };
        let mut book = with_control(ceilings, counts);
        // Each with its id, time and amount.
        let mut counted: Vec<(usize, Millis, i128)> = Vec::new();
        let (mut too_long, mut tried) = (0, 0);
        for id in 0..5_000 {
            let (nanos, context) = (rng.i128(0..100), format!("seed {seed}, step {id}"));
            let request = payment(id, nanos, 0);
            let ruling = decide_after(&mut book, rng.i64(0..70), &request);
            if ruling.is_allowed() || counts == Counts::Attempts {
                counted.push((id, ruling.at, nanos));
            }
            counted.retain(|(_, time, _)| *time > ruling.at - WINDOW - WINDOW / 1_000);
            let edge = counted.partition_point(|(_, time, _)| *time <= ruling.at - WINDOW);
            let (count, sum) =
                (ruling.usages[0].count().unwrap().0, ruling.usages[0].sum().unwrap().0);
            let first = counted.len().checked_sub(count as usize).filter(|first| *first <= edge);
            let first = first.unwrap_or_else(|| unreachable!("it counts {count}: {context}"));
            let right = counted[first..].iter().map(|(.., nanos)| nanos).sum();
            assert_eq!(sum, Decimal::from_nanos(right), "{context}");
            too_long += usize::from(first < edge);

            if let Some(retry_at) = ruling.retry_at.filter(|_| rng.u8(..16) == 0) {
                tried += usize::from(assert_retry_at(&mut book, &request, retry_at, &context));
            }
            match rng.u16(..1_000) {
                0 => book = reloaded(&mut book),
                1..40 if counts == Counts::Approved => {
                    let (id, ..) = counted.remove(rng.usize(edge..counted.len()));
                    correct(&mut book, &Correction::Void { id: id.to_string().into() }).unwrap();
                }
                40..80 if counts == Counts::Approved => {
                    let position = rng.usize(edge..counted.len());
                    counted[position].2 = nanos;
                    let (id, amount) =
                        (counted[position].0.to_string().into(), Amount::from_nanos(nanos).ok());
                    correct(&mut book, &Correction::Capture { id, amount }).unwrap();
                }
                _ => {}
            }
        }
        assert!(too_long > 100 && tried > 10, "seed {seed}: {too_long} too long, {tried} tried");
    }
}

#[test]
fn distinct_counts_are_exact_up_to_a_thousand() {
    let mut rng = Rng::with_seed(0);
    let ceilings = Ceilings { max_distinct: Some(999), ..Ceilings::default() };
    let mut book = with_control(ceilings, Counts::Attempts);
    let (mut last_seen, mut tried, mut distinct) = ([Millis::MIN; 1_500], 0, 0);
    for id in 0..4_000 {
        // Fewer cards come in the end, so that the count falls below the bound again.
        let card = rng.usize(..if id < 2_500 { last_seen.len() } else { 300 });
        let request = payment(id, 1, card);
        let ruling = decide_after(&mut book, rng.i64(0..50), &request);
        last_seen[card] = ruling.at;
        distinct = last_seen.iter().filter(|time| **time > ruling.at - WINDOW).count() as u64;
        assert_eq!(ruling.usages[0].distinct().unwrap().0, distinct.min(1_000), "step {id}");
        assert_eq!(ruling.is_allowed(), distinct <= 999, "step {id}");
        if let Some(retry_at) = ruling.retry_at.filter(|_| rng.u8(..40) == 0) {
            tried +=
                usize::from(assert_retry_at(&mut book, &request, retry_at, &format!("step {id}")));
        }
    }
    assert!(tried > 10 && distinct < 1_000, "{tried} tried, {distinct} left");
}
