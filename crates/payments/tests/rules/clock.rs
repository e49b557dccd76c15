use crate::*;

#[test]
fn after_a_step_back_of_the_clock_everything_keeps_its_age() {
    let mut book = under(vec![daily_spend(), cards_per_device()]);
    for card in ["card:1", "card:2", "card:3"] {
        decide(&mut book, &request(card, "400", &[card, "device:1"]));
    }
    let held = Request::new(
        Some("held".into()),
        "50".parse().unwrap(),
        None,
        ["card:1".into()].into_iter().collect(),
        "2h".parse().ok(),
    );
    decide(&mut book, &held);

    let step = -(365 * 24 + 3) * HOUR;
    book.convert(*book.engine.config(), *book.config(), step).unwrap();
    let now = NOON + step;
    assert_eq!(
        decide(&mut book, &request("a", "1", &["card:4", "device:1"])).retry_at,
        Some(now + HOUR)
    );
    // The day's spending stays until the right day ends, and not until the wrong one would have.
    assert_eq!(
        decide(&mut book, &request("b", "200", &["card:1"])).retry_at,
        Some(now + 15 * HOUR)
    );
    assert_eq!(book.next_hold_expiry(), now + 2 * HOUR);
    book.advance(now + 15 * HOUR - 1);
    assert_eq!(spent(&book, "card:1"), "400");
    book.advance(now + 15 * HOUR);
    assert_eq!(spent(&book, "card:1"), "0");
}

#[test]
fn a_void_reaches_a_recounted_control_after_a_wrong_clock_is_put_right() {
    let (mut book, early) = (under(vec![cards_per_device()]), NOON + 15 * HOUR);
    // Too short for the day to be counted again when the clock is put right.
    configure(&mut book, Config { correction_period: "1h".parse().unwrap(), ..Config::default() });
    book.advance(early);
    decide(&mut book, &request("a", "400", &["card:1"]));
    book.edit(&Edit::Put { definition: daily_spend(), may_reset: false }, false).unwrap();
    while let Some(cursor) = book.controls.recount_cursor() {
        book.recount(&book.slice_before(cursor, &book.archive(), Vec::new(), 1));
    }

    book.advance(early + 1_000);
    book.leap(early + 7 * HOUR);
    book.advance(early + 7 * HOUR);
    let rewind = book.convert(*book.engine.config(), *book.config(), 2_000 - 7 * HOUR).unwrap();
    support::rewind(&mut book, rewind);
    support::sweep(&mut book);

    assert_eq!(spent(&book, "card:1"), "400");
    support::correct(&mut book, &payments::Correction::Void { id: "a".into() }).unwrap();
    assert_eq!(spent(&book, "card:1"), "0");
}
