use crate::support::{self, Stored};
use crate::{
    HOUR, NOON, cards_per_device, configure, daily_spend, decide, denials, request, reset_under,
    spent, under,
};
use controls::{Counts, Definition, Edit, EditFault, KeyedChange, MAX_CONTROLS};
use payments::{Book, Config, Correction, CorrectionFault, EventKind, NetworkEvent};

#[test]
fn a_flood_of_one_key_takes_bounded_memory() {
    let mut book = under(vec![Definition { counts: Counts::Attempts, ..cards_per_device() }]);
    configure(&mut book, Config { denials_kept: 100, denied_ids_kept: 200, ..Config::default() });
    let stored = |book: &mut Book| {
        let stored = Stored::of(book);
        stored.controls.concat().len() + stored.payments.concat().len()
    };
    let mut sizes = Vec::new();
    for number in 0..24_000 {
        book.advance(NOON + number * 450);
        // Half the attempts bring a new card, and half one of ten.
        let card = format!("card:{}", if number % 2 == 0 { number } else { number % 20 });
        let ruling = decide(&mut book, &request(&number.to_string(), "1", &[&card, "device:1"]));
        assert_eq!(ruling.is_allowed(), number < 3);
        sizes.extend((number % 8_000 == 7_999).then(|| (book.bytes(), stored(&mut book))));
    }
    assert!(sizes.iter().all(|(bytes, stored)| *bytes < 300_000 && *stored < 150_000), "{sizes:?}");
    let all = denials(&book);
    assert_eq!((all.len(), all[0].number), (100, 24_000));
}

#[test]
fn memory_returns_with_time_alone() {
    let mut book = under(vec![daily_spend(), cards_per_device()]);
    let at_first = book.bytes();
    for number in 0..5_000 {
        let keys = [format!("card:{number}"), format!("device:{number}")];
        decide(&mut book, &request(&number.to_string(), "1", &[&keys[0], &keys[1]]));
    }
    let mut bytes_after = |hours| {
        // Past the statistics.
        book.advance(NOON + hours * HOUR + 2_000);
        while book.sweep_step() {}
        book.bytes() - at_first
    };
    let [all, without_devices, ids_alone, nothing] = [0, 1, 12, 35 * 24].map(&mut bytes_after);
    assert_eq!(all - without_devices, 5_000 * 153);
    assert_eq!((without_devices - ids_alone, nothing), (5_000 * 112, 0));
    assert!(ids_alone < 5_000 * 90, "{ids_alone}");
}

#[test]
fn there_can_be_a_thousand_controls() {
    let numbered = |number| Definition { name: format!("c{number}").into(), ..cards_per_device() };
    let mut book = under((0..MAX_CONTROLS).map(numbered).collect());
    let mut put =
        |number| book.controls.edit(&Edit::Put { definition: numbered(number), may_reset: false });
    assert_eq!(put(MAX_CONTROLS), Err(EditFault::TooManyControls));
    assert!(!put(0).unwrap().is_created);
}

#[test]
fn idempotency_keys_are_bounded_and_those_of_payments_crowd_out_no_others() {
    let mut book = under(Vec::new());
    let capture = |number: usize| KeyedChange {
        operation: "capture",
        is_of_payment: true,
        ..reset_under(&number.to_string())
    };
    book.controls.remember(&reset_under("0"), 7);
    (0..=controls::MAX_RECEIPTS).for_each(|number| book.controls.remember(&capture(number), 0));
    let recalled =
        [reset_under("0"), capture(0), capture(1)].map(|change| book.controls.recall(&change));
    assert_eq!(recalled, [Ok(Some(7)), Ok(None), Ok(Some(0))]);
}

#[test]
fn the_pool_of_waiting_events_refuses_at_its_bound_and_drops_none_before_seven_days() {
    let mut book = under(vec![daily_spend()]);
    let clear = |book: &mut Book, id: usize| {
        let kind = EventKind::Clearing { amount: "7".parse().unwrap(), is_final: true };
        let event = NetworkEvent { id: "c".into(), kind };
        support::correct(book, &Correction::Report { id: id.to_string().into(), event })
    };
    (0..100_000).for_each(|id| clear(&mut book, id).unwrap());
    book.advance(NOON + 7 * 24 * HOUR - 1);
    assert_eq!(
        (clear(&mut book, 100_000), clear(&mut book, 0)),
        (Err(CorrectionFault::TooManyAwaited), Ok(()))
    );
    decide(&mut book, &request("0", "100", &["card:1"]));
    assert_eq!((spent(&book, "card:1"), clear(&mut book, 100_000)), ("7".into(), Ok(())));
    book.advance(NOON + 7 * 24 * HOUR);
    assert_eq!(book.usage().awaited, 1);
}
