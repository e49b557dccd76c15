//! `backtest --overrides` for a file of payments.

use super::*;

fn backtest(name: &str, overrides: &str) -> Ran {
    let folder = Folder::with(CLEAN, DAILY);
    std::fs::write(folder.0.path().join(name), overrides).unwrap();
    folder.backtest(&format!("{COLUMNS} --json --overrides {name}"))
}

#[test]
fn overrides_replace_limits_and_calendars_until_they_end() {
    for (name, overrides, denied) in [
        ("own.json", r#"{"daily": [{"key": "card:a", "maxSum": 1234.50}]}"#, 0),
        ("own.json", r#"{"daily": [{"key": "card:a", "maxSum": 1234.499999999}]}"#, 1),
        ("own.yaml", "daily: [{key: 'card:b', maxSum: 2000}]", 2),
        ("own.yaml", "daily: []", 2),
        // There, the 400 and the 200.25 fall on different days.
        ("own.yaml", "daily:\n- key: card:a\n  timeZone: Asia/Tokyo", 1),
        ("own.yaml", "daily: [{key: 'card:a', maxSum: 2000, until: '2026-03-08T12:00:00Z'}]", 1),
        ("own.yaml", "daily: [{key: 'card:a', maxSum: 2000, until: '2020-01-01T00:00:00Z'}]", 2),
    ] {
        assert_eq!(backtest(name, overrides).json()["denied"], denied, "{overrides}");
    }
}

#[test]
fn a_list_may_be_longer_than_one_request_takes() {
    let others: String =
        (0..10_000).map(|card| format!("- {{key: 'card:{card}', maxSum: 1}}\n")).collect();
    let overrides = format!("daily:\n{others}- {{key: 'card:a', maxSum: 2000}}");
    assert_eq!(backtest("own.yaml", &overrides).json()["denied"], 0);
}

#[test]
fn a_fault_is_named_with_its_place() {
    let good = r#"{"key": "card:a", "maxSum": 1}"#;
    for (overrides, fault) in [
        (format!("[{good}]"), "each control's name with a list"),
        (format!(r#"{{"dayly": [{good}]}}"#), "\"dayly\" is not among the controls"),
        (r#"{"daily": [], "daily": []}"#.into(), "twice"),
        (format!(r#"{{"daily": [{good}, {good}]}}"#), "/daily/1/key: is given twice"),
        (format!(r#"{{"daily": [{good}, {{"key": "card:b", "maxSun": 1}}]}}"#), "/daily/1"),
        (
            format!(r#"{{"daily": [{good}, {{"key": "card:b", "timeZone": "Mars"}}]}}"#),
            "/daily/1/timeZone",
        ),
        (
            r#"{"daily": [{"key": "card:a", "maxCount": 1}]}"#.into(),
            "/daily/0/maxCount: is not a ceiling",
        ),
        (r#"{"daily": [{"key": "ip:a", "maxSum": 1}]}"#.into(), "/daily/0/key"),
        (" ".into(), "it is empty"),
    ] {
        for name in ["own.json", "own.yaml"] {
            backtest(name, &overrides).expect_failure(&[name, fault]);
        }
    }
}
