//! A payment's events give one result, in every order and however often they come.

use crate::{NOON, daily_spend, request, spent, support};
use controls::{Ceilings, Definition, Edit};
use fastrand::Rng;
use itertools::Itertools;
use payments::{
    Approval, Book, Config, Correction, DecisionFault, EventKind, IncrementFault, NetworkEvent,
    Query, Status,
};
use window::{Amount, Engine, Scope, Span};

const MINUTE: Span = Span::from_secs(60);

#[derive(Debug, Clone)]
enum Message {
    Authorisation {
        is_forced: bool,
    },
    /// The network has approved it.
    Increment(usize, u32),
    Event(usize, EventKind),
}

fn whole(units: u32) -> Amount {
    units.to_string().parse().unwrap()
}

fn any_message(rng: &mut Rng, number: usize) -> Message {
    let units = 50 * rng.u32(..8);
    match rng.u8(..10) {
        0 => Message::Event(number, EventKind::Reversal),
        1 => Message::Event(
            number,
            EventKind::IncrementReversal(format!("more {}", rng.usize(..4)).into()),
        ),
        2 | 3 => Message::Event(number, EventKind::PartialReversal(whole(units))),
        4..7 => Message::Event(
            number,
            EventKind::Clearing { amount: whole(units), is_final: rng.u8(..3) == 0 },
        ),
        _ => Message::Increment(number, units),
    }
}

/// False if the network has to send it again later.
fn deliver(book: &mut Book, asked: u32, message: &Message) -> bool {
    let mut request = match message {
        Message::Event(number, kind) => {
            let event = NetworkEvent { id: number.to_string().into(), kind: kind.clone() };
            return support::correct(book, &Correction::Report { id: "auth".into(), event })
                .map(|()| true)
                .unwrap();
        }
        Message::Authorisation { .. } => request("auth", &asked.to_string(), &["card:1"]),
        Message::Increment(number, units) => {
            request(&format!("more {number}"), &units.to_string(), &[])
        }
    };
    if !matches!(message, Message::Authorisation { is_forced: false }) {
        request.approval = Approval::Forced(None);
    }
    request.increments = matches!(message, Message::Increment(..)).then(|| "auth".into());
    match support::decide(book, &request) {
        Ok(_) | Err(DecisionFault::Voided) => true,
        Err(DecisionFault::Increment(IncrementFault::Unknown | IncrementFault::Denied)) => false,
        Err(fault) => unreachable!("{message:?} got {fault}"),
    }
}

/// What it must count for: captured plus held. `None` if it must not count.
fn by_the_formula(asked: u32, messages: &[Message]) -> Option<i128> {
    let kinds = Vec::from_iter(
        messages
            .iter()
            .filter_map(|each| if let Message::Event(_, kind) = each { Some(kind) } else { None }),
    );
    let (mut authorised, mut captured, mut has_ended) = (whole(asked).nanos(), None, true);
    for message in messages {
        match message {
            Message::Authorisation { is_forced } => has_ended &= !is_forced && asked > 500,
            Message::Increment(number, _)
                if kinds
                    .contains(&&EventKind::IncrementReversal(format!("more {number}").into())) => {}
            Message::Increment(_, units) => authorised += whole(*units).nanos(),
            Message::Event(_, EventKind::PartialReversal(amount)) => authorised -= amount.nanos(),
            Message::Event(_, EventKind::Clearing { amount, .. }) => {
                *captured.get_or_insert(0) += amount.nanos()
            }
            Message::Event(..) => {}
        }
    }
    has_ended |= kinds.iter().any(|kind| {
        matches!(kind, EventKind::Reversal | EventKind::Clearing { is_final: true, .. })
    });
    if has_ended { captured } else { Some(authorised.max(captured.unwrap_or(0))) }
}

#[test]
fn every_order_with_repeats_gives_captured_plus_held() {
    let limit = Definition {
        ceilings: Ceilings { max_count: Some(9), ..daily_spend().ceilings },
        ..daily_spend()
    };
    let mut statuses = Vec::new();
    for seed in 0..100 {
        let mut rng = Rng::with_seed(seed);
        // The limit denies the larger one.
        let asked = if rng.u8(..3) == 0 { 600 } else { 400 };
        let mut messages = Vec::from_iter((0..4).map(|number| any_message(&mut rng, number)));
        if rng.bool() {
            messages[3] = Message::Authorisation { is_forced: true };
        }
        messages.push(Message::Authorisation { is_forced: false });
        let (right, mut first_status) = (by_the_formula(asked, &messages), None);
        for order in messages.iter().permutations(messages.len()) {
            let mut engine = Engine::with_secret(window::Config::new(MINUTE), [7; 16]);
            engine.advance(NOON);
            let mut book = Book::new(engine, Config::default());
            book.controls.edit(&Edit::Put { definition: limit.clone(), may_reset: false }).unwrap();
            let mut refused = Vec::new();
            for (place, message) in order.iter().enumerate() {
                book.advance(book.now() + rng.i64(0..2));
                for sent in [message, &order[rng.usize(..=place)]] {
                    refused.extend((!deliver(&mut book, asked, sent)).then_some(*sent));
                }
            }
            refused.iter().for_each(|message| _ = deliver(&mut book, asked, message));

            let (context, sum) = (
                format!("seed {seed}: {order:?}"),
                Amount::from_nanos(right.unwrap_or(0)).unwrap(),
            );
            let listed =
                support::search(&book, &Query { limit: 9, ..Query::default() }, book.now())
                    .unwrap();
            let summary =
                book.engine.read(Scope { currency: None, key: Some("card:1") }, MINUTE).unwrap();
            let count = book.controls.view(book.now()).key("card:1", &[]).controls[0]
                .usage
                .count()
                .unwrap()
                .0;
            assert_eq!(
                (listed.len(), listed[0].counted, spent(&book, "card:1")),
                (1, sum, sum.to_string()),
                "{context}"
            );
            assert_eq!(
                (summary.sum(), summary.count(), count),
                (sum.into(), right.is_some().into(), right.is_some().into()),
                "{context}"
            );
            assert_eq!(
                *first_status.get_or_insert(listed[0].status),
                listed[0].status,
                "{context}"
            );
        }
        statuses.extend(first_status);
    }
    assert!(
        [Status::Counted, Status::Voided, Status::Denied]
            .iter()
            .all(|status| statuses.contains(status)),
        "{statuses:?}"
    );
}
