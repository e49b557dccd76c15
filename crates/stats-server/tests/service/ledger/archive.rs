//! Payments that have left memory for a directory's `ledger.db`.

use super::{batch, each, payment, spend};
use crate::erasure::holds;
use crate::support::{Client, Process, Valkey, binary, eventually};
use serde_json::{Value, json};
use std::path::Path;
use std::time::Duration;
use tempfile::TempDir;

/// A sixteenth of it makes a batch for the ledger.
const SMALL: [&str; 2] = ["--memory-limit", "1MiB"];

/// A stopped directory whose ledger has the payments 0 to 999.
pub fn archived() -> TempDir {
    let directory = tempfile::tempdir().unwrap();
    let process = Process::ready_in(directory.path(), &[]);
    process.client.put("/controls", spend()).expect(200);
    process.client.post("/transactions/batch", batch(0..999)).expect(200);
    process.client.decide(payment(999));
    process.stop();
    directory
}

/// Without the addresses, whose statistics would fill a small memory limit.
fn on_cards(numbers: std::ops::Range<u64>) -> Value {
    let mut items = batch(numbers);
    items
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .for_each(|item| item["keys"] = json!([item["keys"][0]]));
    items
}

fn spent(client: &Client, card: u64) -> u64 {
    client.read(&format!("/keys/card:{card}"))["controls"][0]["sum"]
        .as_str()
        .unwrap()
        .parse()
        .unwrap()
}

/// Those of [`archived`] can be found, retried and corrected.
pub fn assert_carries_on(client: &Client) {
    assert_eq!(
        each(&client.payments("limit=333"), "amount"),
        json!(Vec::from_iter((0..1_000).rev().map(|n| n.to_string())))
    );
    assert_eq!(each(&client.payments("key=ip:500.1"), "id"), json!(["pay_500"]));
    assert_eq!(client.payments("key=card:5&control=spend").len(), 143);
    let before = spent(client, 5);
    assert_eq!(client.post("/transactions/batch", batch(0..999)).json()["duplicates"], 999);
    let dry = json!({ "id": "pay_999", "amount": 1, "dryRun": true });
    client.post("/decisions", dry).expect_error(409, "ID_CONFLICT");
    assert_eq!(client.decide(payment(999))["allowed"], true);
    client.record(json!({ "id": "pay_5", "amount": 6 })).expect_error(409, "ID_CONFLICT");
    client.void("pay_999").expect(204);
    client.capture("pay_5", "1").expect(204);
    for _ in 0..2 {
        assert_eq!(
            client.decide(json!({ "id": "more", "increments": "pay_12", "amount": 100 }))["allowed"],
            true
        );
        client
            .post("/transactions/capture", json!({ "id": "pay_19", "eventId": "c", "amount": 9 }))
            .expect(204);
    }
    assert_eq!(spent(client, 5), before - 999 - 4 + 100 - 10);
    assert_eq!(each(&client.payments("id=pay_5"), "counted"), json!(["1"]));
}

pub fn restore(directory: &Path, storage: &str) -> (bool, String) {
    let output =
        binary(directory).args(["restore", "saved", "--storage", storage]).output().unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

pub fn save_backup(process: &Process, directory: &Path) -> Vec<u8> {
    let backup = process.client.get("/backup").expect(200).file;
    std::fs::write(directory.join("saved"), &backup).unwrap();
    backup
}

#[test]
fn they_take_no_memory_and_are_retried_and_corrected_as_before() {
    let directory = archived();
    let process = Process::ready_in(directory.path(), &[]);
    eventually("no id is in memory", || process.client.metric("rts_ids") == 0.0);
    assert!(process.client.metric("rts_ledger_bytes") > 50_000.0);
    assert_carries_on(&process.client);
    let all = process.client.payments("");
    process.kill();
    for _ in 0..2 {
        let process = Process::ready_in(directory.path(), &[]);
        assert_eq!(process.client.payments(""), all);
        process.stop();
    }
}

#[test]
fn far_more_payments_than_the_memory_limit_holds_get_no_503() {
    let directory = tempfile::tempdir().unwrap();
    let process = Process::ready_in(directory.path(), &[&SMALL[..], &["--window", "1ms"]].concat());
    process.client.put("/controls/cap", json!({ "maxAmount": 1e9 })).expect(201);
    for first in (0..40_000).step_by(200) {
        process.client.post("/transactions/batch", on_cards(first..first + 200)).expect(200);
    }
    assert!(process.client.metric("rts_ledger_writes_total") > 10.0);
    process.client.void("pay_0").expect(204);
}

#[test]
fn kills_beside_the_ledgers_writes_lose_and_repeat_nothing() {
    let directory = tempfile::tempdir().unwrap();
    let (mut rng, mut next) = (fastrand::Rng::with_seed(26), 0);
    // Each step records 70 payments, and voids one from long before.
    let step = |client: &Client, step: u64| {
        let post = |path, body: Value| {
            let answer = client.try_send(
                "POST",
                path,
                &[("content-type", "application/json")],
                body.to_string().as_bytes(),
            );
            answer.map(|answer| assert!(answer.status < 300, "{}", answer.text)).is_ok()
        };
        post("/transactions/batch", on_cards(70 * step..70 * step + 70))
            && post("/transactions/void", json!({ "id": format!("pay_{}", 7 * step) }))
    };
    let start = |fsync: bool| {
        Process::ready_in(
            directory.path(),
            &[&SMALL[..], &["--window", "1ms", &format!("--fsync={fsync}")]].concat(),
        )
    };
    start(true).client.put("/controls", spend()).expect(200);
    for _ in 0..20 {
        let process = start(rng.bool());
        let client = process.client.clone();
        std::thread::scope(|scope| {
            scope.spawn(|| next = (next..).find(|number| !step(&client, *number)).unwrap());
            std::thread::sleep(Duration::from_micros(rng.u64(..300_000)));
            process.kill();
        });
    }
    let process = start(true);
    assert!(step(&process.client, next) && directory.path().join("data/ledger.db").exists());
    let counted = |number: u64| if number <= 7 * next { 0 } else { number };
    let right: Vec<u64> = (0..10 * next + 10).rev().map(|place| counted(7 * place)).collect();
    assert_eq!(
        each(&process.client.payments("key=card:0"), "counted"),
        json!(Vec::from_iter(right.iter().map(u64::to_string)))
    );
    assert_eq!(spent(&process.client, 0), right.iter().sum::<u64>());
    assert_eq!(process.client.payments("limit=1000").len() as u64, 70 * next + 70);
}

#[test]
fn no_file_and_no_backup_holds_an_erased_key_nor_a_deleted_payment() {
    let directory = archived();
    let (process, data) = (Process::ready_in(directory.path(), &[]), directory.path().join("data"));
    for key in ["card:3", "ip:500.1"] {
        assert_eq!(holds(&data, key), Some(true));
        process.client.delete(&format!("/keys/{key}")).expect(204);
        assert!(!String::from_utf8_lossy(&save_backup(&process, directory.path())).contains(key));
        eventually("no file holds it", || holds(&data, key) == Some(false));
    }
    assert_eq!(each(&process.client.payments("key=ip:3.1"), "keys"), json!([["ip:3.1"]]));
    process.client.delete("/transactions?reset=true").expect(204);
    assert_eq!(process.client.payments("").len(), 0);
    eventually("no file holds a payment", || holds(&data, "pay_") == Some(false));
    process.client.record(payment(1)).expect(201);
}

#[test]
fn a_backup_holds_them_and_one_that_ends_among_them_is_refused() {
    let directory = archived();
    let whole = save_backup(&Process::ready_in(directory.path(), &[]), directory.path());
    assert!(restore(directory.path(), "copy").0);
    assert_carries_on(&Process::ready_in(directory.path(), &["--storage", "copy"]).client);

    std::fs::write(directory.path().join("saved"), &whole[..whole.len() - 1]).unwrap();
    let (is_restored, said) = restore(directory.path(), "other");
    assert!(!is_restored && said.contains("cut off"), "{said}");
    assert_eq!(
        Process::ready_in(directory.path(), &["--storage", "other"]).client.payments("").len(),
        0
    );
}

#[test]
#[ignore = "needs redis-server"]
fn they_move_to_valkey_and_back() {
    let (directory, valkey) = (archived(), Valkey::start(""));
    save_backup(&Process::ready_in(directory.path(), &[]), directory.path());
    assert!(restore(directory.path(), &valkey.url()).0);
    let replica = Process::ready_in(directory.path(), &["--storage", &valkey.url()]);
    save_backup(&replica, directory.path());
    assert_carries_on(&replica.client);
    assert!(restore(directory.path(), "back").0);
    Process::ready_in(directory.path(), &["--storage", "back"]).stop();
    let back = Process::ready_in(directory.path(), &["--storage", "back"]);
    eventually("no id is in memory", || back.client.metric("rts_ids") == 0.0);
    assert_carries_on(&back.client);
}

#[test]
fn a_program_that_holds_the_file_open_delays_the_ledger_and_loses_nothing() {
    for hold in ["BEGIN; SELECT count(*) FROM pages", "BEGIN IMMEDIATE"] {
        let directory = archived();
        let process = Process::ready_in(directory.path(), &[]);
        let outsider = rusqlite::Connection::open(directory.path().join("data/ledger.db")).unwrap();
        outsider.execute_batch(hold).unwrap();
        assert_carries_on(&process.client);
        process.client.decide(payment(1_000));
        let all = process.client.payments("");
        process.stop();
        let process = Process::ready_in(directory.path(), &[]);
        assert_eq!(process.client.payments(""), all);
        drop(outsider);
        eventually("the ledger catches up", || {
            process.client.metric("rts_ledger_lag_events") == 0.0
        });
        process.kill();
        assert_eq!(Process::ready_in(directory.path(), &[]).client.payments(""), all);
    }
}

#[test]
fn a_clearing_that_came_under_a_wrong_correction_period_finds_its_payment_after_the_undo() {
    let directory = archived();
    let start = |period, id_retention| {
        Process::ready_in(
            directory.path(),
            &["--correction-period", period, "--id-retention", id_retention],
        )
    };
    let wrong = start("1ms", "1ms");
    let clearing = json!({ "id": "pay_19", "eventId": "c", "amount": 9, "final": true });
    wrong.client.post("/transactions/capture", clearing).expect(202);
    wrong.stop();
    let right = start("400d", "10m");
    assert_eq!(each(&right.client.payments("id=pay_19"), "counted"), json!(["9"]));
}
