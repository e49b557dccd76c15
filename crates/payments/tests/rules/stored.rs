use crate::support::{Stored, correct, reloaded};
use crate::{
    HOUR, NOON, cards_per_device, configure, daily_spend, decide, denials, empty, request,
    reset_under, spent, under,
};
use controls::{Block, Ceilings, Definition, Edit, Override, Tally};
use payments::{Book, Config, Correction, DecisionFault, Request};
use window::{Millis, UnreadableSnapshot};

/// The controls' parts of [`sample`]'s snapshot in format 2, in postcard's encoding. Every later release must load them.
const SNAPSHOT: &[u8] = include_bytes!("snapshot-format-2.bin");

fn held() -> Request {
    let keys = ["card:1".into(), "device:1".into()].into_iter().collect();
    Request::new(Some("held".into()), "50".parse().unwrap(), None, keys, "30m".parse().ok())
}

fn sample() -> Book {
    let mut book = under(vec![daily_spend(), cards_per_device()]);
    let ceilings = Ceilings { max_sum: "900".parse().ok(), ..Ceilings::default() };
    let value = Override { ceilings, until: Some(NOON + HOUR), ..Override::default() };
    book.controls
        .edit(&Edit::SetOverride {
            control: "daily-spend".into(),
            key: "card:1".into(),
            value,
            distinct_of: None,
        })
        .unwrap();
    book.controls
        .edit(&Edit::Block {
            key: "card:2".into(),
            block: Block { reason: Some("stolen".into()), until: None },
        })
        .unwrap();
    book.controls.remember(&reset_under("first"), 0);
    for request in
        [request("paid", "700", &["card:1"]), held(), request("denied", "1", &["card:2"])]
    {
        decide(&mut book, &request);
    }
    book
}

fn load(stored: &Stored) -> Result<Book, UnreadableSnapshot> {
    stored.load(*empty().engine.config(), Config::default())
}

/// The header of format 2, and those of the other parts for which `keeps` their first byte.
fn format_2(keeps: impl Fn(u8) -> bool) -> Stored {
    let mut controls: Vec<Vec<u8>> = postcard::from_bytes(SNAPSHOT).unwrap();
    controls.retain(|part| part[0] == 0 || keeps(part[0]));
    Stored { controls, header: Stored::of(&mut empty()).header, ..Stored::default() }
}

#[test]
fn a_stored_snapshot_loads_whole() {
    let stored = load(&format_2(|_| true)).unwrap();
    for mut book in [reloaded(&mut load(&format_2(|_| true)).unwrap()), stored, sample()] {
        let view = book.controls.view(NOON);
        assert_eq!(view.key("card:1", &[]).controls[0].usage.sum().unwrap().1.to_string(), "150");
        assert_eq!(view.key("device:1", &[]).controls[0].usage.distinct(), Some((1, 2)));
        assert_eq!(view.key("card:2", &[]).block.unwrap().top.reason.unwrap(), "stolen");
        let tallies = view.tallies().into_iter().map(|(_, tally)| tally);
        assert!(tallies.eq([1, 3].map(|applied| Tally { applied, exceeded: 0, since: NOON })));
        let denial = &denials(&book)[0];
        assert_eq!(
            (denial.id.as_deref(), &denial.keys[..]),
            (Some("denied"), &["card:2".into()][..])
        );
        assert!(decide(&mut book, &request("denied", "1", &["card:2"])).is_retry);
        book.advance(NOON + HOUR / 2);
        assert_eq!(book.decide(&held(), book.now()).err(), Some(DecisionFault::Voided));
        assert_eq!(spent(&book, "card:1"), "700");
        correct(&mut book, &Correction::Void { id: "paid".into() }).unwrap();
        assert_eq!(spent(&book, "card:1"), "0");
    }
}

#[test]
fn a_snapshot_of_format_2_is_set_up_by_any_trace_of_a_control_a_block_or_a_decision() {
    const BLOCKS: u8 = 3;
    const PAYMENTS: u8 = 4;
    let is_set_up = |revision: u64, denials: u64, part: Option<u8>| {
        let (mut stored, settings) = (format_2(|own| Some(own) == part), (1_i64, 1_u64, 1_u64));
        let scalars =
            ([7_u8; 16], settings, HOUR, NOON, 0_i64, Millis::MIN, revision, 0_u32, 0_u32);
        stored.controls[0] = postcard::to_stdvec(&(0_u8, scalars, denials, [0_u8; 1])).unwrap();
        reloaded(&mut load(&stored).unwrap()).controls.is_set_up()
    };
    assert!(!is_set_up(0, 0, None));
    assert!(
        is_set_up(2, 0, None)
            && is_set_up(0, 1, None)
            && is_set_up(0, 0, Some(BLOCKS))
            && is_set_up(0, 0, Some(PAYMENTS))
    );
}

/// Each part of the controls and of the payments, in this format and in format 2, with a snapshot that has another
/// in its place.
fn with_each_part(mut check: impl FnMut(&[u8], &dyn Fn(Vec<u8>) -> Stored)) {
    for stored in [Stored::of(&mut sample()), format_2(|_| true)] {
        for (number, part) in stored.controls.iter().chain(&stored.payments).enumerate() {
            check(part, &|other| {
                let mut changed = stored.clone();
                *changed.controls.iter_mut().chain(&mut changed.payments).nth(number).unwrap() =
                    other;
                changed
            });
        }
    }
}

#[test]
fn a_part_that_is_cut_short_or_out_of_place_is_refused() {
    with_each_part(|part, replaced| {
        assert!(load(&replaced(part[..part.len() - 1].to_vec())).is_err(), "{part:?}")
    });
    let whole = Stored::of(&mut sample());
    assert!(load(&Stored { controls: whole.controls[1..].to_vec(), ..whole.clone() }).is_err());
    assert!(load(&Stored { payments: whole.payments[1..].to_vec(), ..whole.clone() }).is_err());
    assert!(load(&Stored { payments: Vec::new(), ..whole }).is_err());
}

#[test]
fn a_snapshot_lacks_an_erased_key_even_where_its_denial_had_been_dropped() {
    let mut book = under(vec![daily_spend()]);
    configure(&mut book, Config { denials_kept: 2, ..Config::default() });
    decide(&mut book, &request("allowed", "1", &["card:secret"]));
    for (id, key) in [("a", "card:secret"), ("b", "card:secret"), ("c", "card:other")] {
        decide(&mut book, &request(id, "501", &[key]));
    }
    book.apply(&book.erase(&"card:secret".into()).unwrap());
    let text = String::from_utf8_lossy(&Stored::of(&mut book).payments.concat()).into_owned();
    assert!(text.contains("card:other") && !text.contains("secret"));
}

#[test]
fn a_snapshot_with_an_extreme_number_anywhere_is_refused_or_can_be_used() {
    // In postcard's encoding these are also the lowest and the highest signed number.
    let extremes = [u64::MAX, u64::MAX - 1].map(|number| postcard::to_stdvec(&number).unwrap());
    let mut refused = 0;
    with_each_part(|part, replaced| {
        for (start, extreme) in itertools::iproduct!(0..part.len(), &extremes) {
            let (end, mut part) = (
                start + part[start..].iter().take_while(|byte| **byte >= 0x80).count(),
                part.to_vec(),
            );
            part.splice(start..part.len().min(end + 1), extreme.iter().copied());
            match load(&replaced(part)) {
                Ok(book) => put_to_use(book),
                Err(_) => refused += 1,
            }
        }
    });
    assert!(refused > 100);
}

/// Tests are built with overflow checks, so this panics if a number is out of range.
fn put_to_use(mut book: Book) {
    let _ = (book.controls.view(book.now()).key("device:1", &[]), book.time_until_free(1 << 30));
    for (id, amount) in [("allowed", "1"), ("too-much", "999")] {
        let request = request(id, amount, &["card:1", "device:1"]);
        decide(&mut book, &request);
    }
    let _ = correct(&mut book, &Correction::Void { id: "held".into() });
    let definition = Definition { description: Some("changed".into()), ..daily_spend() };
    book.controls.edit(&Edit::Put { definition, may_reset: true }).unwrap();
    book.advance(NOON + 48 * HOUR);
}

#[test]
fn time_ends_with_the_year_9999_as_in_the_engine() {
    let mut book = sample();
    book.advance(Millis::MAX);
    assert_eq!(book.controls.now(), book.engine.now());
    put_to_use(reloaded(&mut book));
}
