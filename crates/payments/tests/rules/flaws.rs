use crate::*;
use controls::{Counts, KeyList, OtherCurrencies};

fn list(items: &[&str]) -> KeyList {
    items.iter().map(|item| (*item).into()).collect()
}

#[test]
fn a_control_that_cannot_work_names_the_field_and_the_fix() {
    let sliding = |text: &str| Some(Window::Sliding(text.parse().unwrap()));
    let only_amount = Ceilings { max_amount: "5".parse().ok(), ..Ceilings::default() };
    let negative = Ceilings { max_sum: "-1".parse().ok(), ..Ceilings::default() };
    let vip = || list(&["tier:vip"]);
    for (definition, field, fix) in [
        (Definition { ceilings: Ceilings::default(), ..daily_spend() }, "", "give maxSum"),
        (Definition { ceilings: negative, ..daily_spend() }, "maxSum", "give zero or more"),
        (Definition { window: None, ..daily_spend() }, "window", "give a duration"),
        (Definition { window: sliding("0s"), ..daily_spend() }, "window", "at least 1ms"),
        (Definition { window: sliding("367d"), ..daily_spend() }, "window", "at most 366d"),
        (
            Definition { per: Some("card".into()), ..cards_per_device() },
            "maxDistinct/of",
            "another kind",
        ),
        (
            Definition { currency: "USD".parse().ok(), ..cards_per_device() },
            "currency",
            "add maxSum",
        ),
        (
            Definition { other_currencies: OtherCurrencies::Ignore, ..cards_per_device() },
            "otherCurrencies",
            "leave it out",
        ),
        (
            Definition { ceilings: only_amount, counts: Counts::Attempts, ..daily_spend() },
            "counts",
            "leave it out",
        ),
        (Definition { when: vip(), unless: vip(), ..daily_spend() }, "unless", "one of the two"),
        (Definition { per: Some(" card".into()), ..daily_spend() }, "per", "a space"),
        (Definition { when: list(&["“mcc:1”"]), ..daily_spend() }, "when", "quotes"),
        (Definition { unless: list(&["mcc:1, mcc:2"]), ..daily_spend() }, "unless", "several keys"),
        (Definition { per: None, required: true, ..daily_spend() }, "required", "needs per"),
        (Definition { warn_at: "80".parse().ok(), ..daily_spend() }, "warnAt", "such as 0.8"),
        (
            Definition { inherit_from: vec!["card".into()], ..daily_spend() },
            "inheritFrom",
            "each other kind",
        ),
        (
            Definition { ceilings: only_amount, reset_when: vip(), ..daily_spend() },
            "resetWhen",
            "leave it out",
        ),
        (
            Definition { allow_only: Some(vip()), deny_any: Some(vip()), ..daily_spend() },
            "denyAny",
            "one of the two",
        ),
    ] {
        let flaw = definition.check().unwrap_err();
        assert!(flaw.field == field && flaw.message.contains(fix), "{flaw}");
    }
    let merchants = list(&[
        "merchant:Acme, Inc.",
        "merchant:Jones'",
        "merchant:SQ *",
        "month:2026-01",
        "mcc:0700..0999",
    ]);
    assert_eq!(Definition { when: merchants, ..daily_spend() }.check(), Ok(()));
    assert_eq!(Definition { window: sliding("366d"), ..daily_spend() }.check(), Ok(()));
    assert_eq!(Definition { window: None, ceilings: only_amount, ..daily_spend() }.check(), Ok(()));
}

#[test]
fn another_way_of_writing_a_range_names_the_right_one() {
    for item in [
        "3000-3999",
        "3000 – 3999",
        "3999..3000",
        "3000...3999",
        "3000..=3999",
        "3000 .. 3999",
        "3000..",
        "3000..mcc:3999",
        "79*",
        "*",
    ] {
        let deny_any = Some(list(&[&format!("mcc:{item}")]));
        let flaw = Definition { deny_any, ..daily_spend() }.check().unwrap_err();
        assert!(flaw.field == "denyAny" && flaw.message.contains("mcc:3000..3999"), "{flaw}");
    }
}

#[test]
fn a_slip_in_a_list_is_refused_and_a_real_key_is_not() {
    let check = |item| Definition { deny_any: Some(list(&[item])), ..daily_spend() }.check();
    for (item, fix) in [
        ("hour:8-17", "write hour:8..17"),
        ("mcc:742-1500", "write mcc:742..1500"),
        ("hour:22..6", "two ranges"),
        ("mcc:7995,7996", "several keys"),
        ("mcc: 7995", "after the colon"),
        ("mcc:", "after the colon"),
    ] {
        assert!(check(item).unwrap_err().message.contains(fix), "{item}");
    }
    for item in ["card:411111******1111", "zip:10001-1234", "month:2027-01", "store:7-1100"] {
        assert_eq!(check(item), Ok(()));
    }
}
