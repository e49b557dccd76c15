use crate::*;
use controls::{Counts, OtherCurrencies};

#[test]
fn a_control_that_cannot_work_names_the_field_and_the_fix() {
    let sliding = |text: &str| Some(Window::Sliding(text.parse().unwrap()));
    let only_amount = Ceilings { max_amount: "5".parse().ok(), ..Ceilings::default() };
    let negative = Ceilings { max_sum: "-1".parse().ok(), ..Ceilings::default() };
    let vip = || vec!["tier:vip".into()];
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
        (Definition { when: vec!["“mcc:1”".into()], ..daily_spend() }, "when", "quotes"),
        (
            Definition { unless: vec!["mcc:1, mcc:2".into()], ..daily_spend() },
            "unless",
            "several keys",
        ),
    ] {
        let flaw = definition.check().unwrap_err();
        assert!(flaw.field == field && flaw.message.contains(fix), "{flaw}");
    }
    let merchants = vec!["merchant:Acme, Inc.".into(), "merchant:Jones'".into()];
    assert_eq!(Definition { when: merchants, ..daily_spend() }.check(), Ok(()));
    assert_eq!(Definition { window: sliding("366d"), ..daily_spend() }.check(), Ok(()));
    assert_eq!(Definition { window: None, ceilings: only_amount, ..daily_spend() }.check(), Ok(()));
}
