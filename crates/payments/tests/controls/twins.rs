//! A control that is counted from history must end up just like its twin, which was there from the start. No model is
//! involved.

use crate::makeup::{KEYS, Maker};
use crate::pair::book;
use crate::support::{self, reloaded};
use controls::{Definition, Edit, Mode, Override, OwnCalendar, Window};
use payments::{Book, Correction, Request, Slice};
use window::{Millis, Name, Timestamp};

const HOUR: Millis = 3_600_000;

fn put(book: &mut Book, definition: &Definition, name: &str) {
    let definition = Definition { name: name.into(), mode: Mode::Shadow, ..definition.clone() };
    let has_calendar = matches!(definition.window, Some(Window::Calendar(_)));
    book.edit(&Edit::Put { definition, may_reset: false }, false).unwrap();
    let calendar = OwnCalendar { time_zone: Some("Asia/Tokyo".into()), ..OwnCalendar::default() };
    let value = Override { calendar: Some(calendar.into()), ..Override::default() };
    let edit =
        Edit::SetOverride { control: name.into(), key: "c:1".into(), value, distinct_of: None };
    let zones = book.controls.zones_needed_by(&edit);
    // The control may count another kind of key, or nothing.
    zones
        .iter()
        .chain([&edit])
        .filter(|_| has_calendar)
        .for_each(|edit| drop(book.edit(edit, false)));
}

fn operate(book: &mut Book, maker: &mut Maker, sent: &mut Vec<Request>) {
    let earlier =
        sent.iter().rev().nth(maker.rng.usize(..=sent.len()) >> maker.rng.u8(..5)).cloned();
    let id: Name =
        earlier.as_ref().and_then(|own| own.transaction().id.clone()).unwrap_or_default();
    let correction = match maker.rng.u8(..100) {
        0..8 => return book.advance(book.now() + maker.one_of(&[1, 60_000, HOUR, 3 * HOUR])),
        8..10 => Correction::Reset { key: maker.key() },
        10..15 => Correction::Void { id },
        15..22 => Correction::Capture { id, amount: Some(maker.amount()) },
        22..34 => maker.report(id, maker.rng.clone().usize(..=sent.len()).to_string().into()),
        34..42 => {
            let mut transaction = maker.request(None).transaction().clone();
            transaction.timestamp = Some(Timestamp::Date(book.now() - maker.span().millis()));
            support::record(book, vec![transaction]).unwrap();
            return;
        }
        42..50 if earlier.is_some() => {
            return drop(support::decide(book, &maker.retry(&earlier.unwrap())));
        }
        _ => {
            sent.push(maker.request_on_terms(
                Some(sent.len().to_string().into()),
                Some(id),
                Some(book.now()),
            ));
            return drop(support::decide(book, sent.last().unwrap()));
        }
    };
    _ = support::correct(book, &correction);
}

#[test]
fn a_recount_gives_the_counters_that_the_control_would_have_had() {
    let mut used = 0;
    for seed in 0..150 {
        let mut maker = Maker {
            rng: fastrand::Rng::with_seed(seed),
            spans: vec![20, HOUR, 5 * HOUR, 24 * HOUR, 72 * HOUR],
            zones: vec!["America/New_York", "UTC"],
            currencies: vec!["USD".parse().ok(), None],
            known: Vec::new(),
        };
        let (mut book, mut sent) = (book(1_793_400_000_000), Vec::new());
        let [judge, other, twin] = ["judge", "other", "twin"].map(|name| {
            std::iter::repeat_with(|| maker.definition(name))
                .find(|own| own.check().is_ok())
                .unwrap()
        });
        book.edit(&Edit::Put { definition: judge, may_reset: false }, false).unwrap();
        put(&mut book, &twin, "twin");
        for step in 0..400 {
            operate(&mut book, &mut maker, &mut sent);
            match (step, book.controls.recount_cursor()) {
                // The first change is still being counted when the second comes.
                (190, _) => drop(book.edit(
                    &Edit::Put {
                        definition: Definition {
                            name: "late".into(),
                            mode: Mode::Shadow,
                            window: twin.window.clone(),
                            ceilings: twin.ceilings,
                            distinct_of: twin.distinct_of.clone(),
                            when: other.when.clone(),
                            ..Definition::default()
                        },
                        may_reset: false,
                    },
                    false,
                )),
                (200, _) => put(&mut book, &twin, "late"),
                (_, Some(end)) => {
                    book.recount(&Slice {
                        numbers: end.saturating_sub(maker.rng.u64(1..6))..end,
                        archived: Vec::new(),
                    });
                }
                _ => {}
            }
            if maker.one_in(50) {
                book = reloaded(&mut book);
                support::sweep(&mut book);
            }
            if step >= 200 && !book.controls.has_drafts() {
                used += assert_alike(&book, &mut maker, &format!("seed {seed}, step {step}"));
            }
        }
        assert!(!book.controls.has_drafts(), "seed {seed}");
    }
    assert!(used > 5_000, "only {used} counters held anything");
}

/// Gives how many of the counters that it compared were in use.
fn assert_alike(book: &Book, maker: &mut Maker, context: &str) -> usize {
    let (id, keys) =
        (None, KEYS.into_iter().filter(|_| !maker.one_in(4)).map(Name::from).collect());
    let request = Request::new(id, "-1".parse().unwrap(), "USD".parse().ok(), keys, None);
    let decision = book.decide_unscreened(&request, book.now()).unwrap();
    let [late, twin] = ["late", "twin"].map(|name| {
        let own = decision.ruling().usages.iter().filter(|usage| usage.control == name);
        Vec::from_iter(
            own.map(|own| (own.key.clone(), own.sum(), own.count(), own.distinct(), own.resets_at)),
        )
    });
    assert_eq!(late, twin, "{context}");
    let is_used = |figures: Option<(u64, u64)>| figures.is_some_and(|(used, _)| used > 0);
    twin.iter().filter(|own| is_used(own.2) || is_used(own.3)).count()
}
