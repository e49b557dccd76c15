//! Rules that the model test cannot hold: wording, bounds on memory, the clock, and stored bytes.
#![allow(clippy::unwrap_used)]

mod bounds;
mod clock;
mod flaws;
mod orders;
mod stored;
#[path = "../support/mod.rs"]
mod support;

use controls::{Calendar, Ceilings, Definition, Edit, KeyedChange, Ruling, Unit, Window, Zone};
use payments::{Book, Config, Query, Request, Statement};
use window::{Engine, Millis, Span};

/// Noon of 5 January 2027 in UTC.
const NOON: Millis = 1_799_150_400_000;
const HOUR: Millis = 3_600_000;

fn daily_spend() -> Definition {
    Definition {
        name: "daily-spend".into(),
        per: Some("card".into()),
        window: Some(Window::Calendar(Calendar {
            start_day: 1,
            unit: Unit::Day,
            zone: Zone::named("UTC").unwrap(),
        })),
        ceilings: Ceilings { max_sum: "500".parse().ok(), ..Ceilings::default() },
        ..Definition::default()
    }
}

fn cards_per_device() -> Definition {
    Definition {
        name: "cards-per-device".into(),
        per: Some("device".into()),
        window: Some(Window::Sliding("1h".parse().unwrap())),
        ceilings: Ceilings { max_distinct: Some(3), ..Ceilings::default() },
        distinct_of: Some("card".into()),
        ..Definition::default()
    }
}

fn empty() -> Book {
    let mut engine = Engine::with_secret(window::Config::new(Span::from_millis(1)), [7; 16]);
    engine.advance(NOON);
    Book::new(engine, Config::default())
}

fn under(definitions: Vec<Definition>) -> Book {
    let mut book = empty();
    book.controls.edit(&Edit::ReplaceAll { definitions, may_reset: false }).unwrap();
    book
}

fn configure(book: &mut Book, config: Config) {
    book.convert(*book.engine.config(), config, 0).unwrap();
}

fn denials(book: &Book) -> Vec<Statement> {
    support::search(
        book,
        &Query { only_denials: true, limit: 1_000, ..Query::default() },
        book.now(),
    )
    .unwrap()
}

fn request(id: &str, amount: &str, keys: &[&str]) -> Request {
    let keys = keys.iter().map(|key| (*key).into()).collect();
    Request::new(Some(id.into()), amount.parse().unwrap(), None, keys, None)
}

fn decide(book: &mut Book, request: &Request) -> Ruling {
    support::decide(book, request).unwrap()
}

fn reset_under(key: &str) -> KeyedChange {
    KeyedChange { operation: "reset", key: key.into(), content: Vec::new(), is_of_payment: false }
}

fn spent(book: &Book, key: &str) -> String {
    book.controls.view(book.now()).key(key, &[]).controls[0].usage.sum().unwrap().0.to_string()
}
