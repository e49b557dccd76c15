//! A ledger's file that is not as it was left stops the start.

use super::{edit, refusal};
use crate::ledger::archive::archived;
use crate::ledger::{batch, payment};
use crate::support::{Process, binary, eventually, fixtures};
use std::fs;
use std::path::Path;

#[test]
fn a_missing_damaged_older_or_foreign_file_is_refused_and_left_as_it_is() {
    let (directory, other) = (archived(), archived());
    let path = directory.path().join("data/ledger.db");
    let older = fs::read(&path).unwrap();
    let process = Process::ready_in(directory.path(), &[]);
    process.client.void("pay_1").expect(204);
    process.stop();
    let whole = fs::read(&path).unwrap();
    let flipped = edit(&path, |bytes| {
        let place = bytes.windows(7).position(|own| own == b"pay_500").unwrap();
        bytes[place] ^= 1;
    });
    for (bytes, cause) in [
        (Vec::new(), "it is empty"),
        (older, "it is an older copy"),
        (fs::read(other.path().join("data/ledger.db")).unwrap(), "it belongs to another storage"),
        (flipped, "is not as it was written"),
        (whole[..whole.len() / 2].to_vec(), "malformed"),
        (vec![0; whole.len()], "not a database"),
    ] {
        fs::write(&path, &bytes).unwrap();
        let message = refusal(directory.path());
        assert!(message.contains("ledger.db") && message.contains(cause), "{message}");
        assert!(fs::read(&path).unwrap() == bytes, "{cause}");
    }
    fs::remove_file(&path).unwrap();
    assert!(refusal(directory.path()).contains("it is missing"));
    fs::write(&path, whole).unwrap();
    assert_eq!(Process::ready_in(directory.path(), &[]).client.payments("").len(), 1_000);
}

/// Does as the refusal says.
fn salvage(directory: &Path) {
    let message = refusal(directory);
    let (_, path) = message.split_once("touch ").unwrap();
    fs::write(directory.join(path.lines().next().unwrap()), "").unwrap();
}

#[test]
fn a_salvage_loses_only_the_damaged_pages_and_none_to_a_damaged_index() {
    for (damage, cause, left) in [
        ("UPDATE pages SET checksum = checksum + 1 WHERE page = 3", "page 3", 872),
        ("UPDATE ids SET entries = substr(entries, 11) WHERE first = 0", "index of ids", 1_000),
        ("UPDATE keys SET entries = substr(entries, 5)", "index of keys", 1_000),
    ] {
        let directory = archived();
        rusqlite::Connection::open(directory.path().join("data/ledger.db"))
            .unwrap()
            .execute_batch(damage)
            .unwrap();
        assert!(refusal(directory.path()).contains(cause));
        salvage(directory.path());
        let process = Process::ready_in(directory.path(), &[]);
        eventually("no id is in memory", || process.client.metric("rts_ids") == 0.0);
        assert_eq!(process.client.payments("limit=1000").len(), left);
        assert_eq!(process.client.payments("key=ip:5.1").len(), 1);
        assert_eq!(
            process.client.post("/transactions/batch", batch(0..999)).json()["accepted"],
            1_000 - left
        );
        assert!(process.stop().contains(&format!("salvaged {left} payments")));
        assert!(!Process::ready_in(directory.path(), &[]).kill().contains("salvaged"));
    }
}

#[test]
fn a_file_that_is_all_that_is_left_is_neither_started_on_nor_restored_over() {
    let (directory, other) = (archived(), tempfile::tempdir().unwrap());
    fs::create_dir(other.path().join("data")).unwrap();
    fs::copy(directory.path().join("data/ledger.db"), other.path().join("data/ledger.db")).unwrap();
    assert!(refusal(other.path()).contains("it is missing"));
    let backup = fixtures::path("storage-format-2.backup");
    assert!(!binary(other.path()).arg("restore").arg(backup).output().unwrap().status.success());
    let left = other.path().join("data").read_dir().unwrap().map(|file| file.unwrap().file_name());
    assert_eq!(Vec::from_iter(left.filter(|name| name != "lock")), ["ledger.db"]);
}

#[test]
fn accepting_its_loss_keeps_the_counters() {
    let directory = archived();
    let path = directory.path().join("data/ledger.db");
    let usage = Process::ready_in(directory.path(), &[]).client.read("/keys/card:1");
    fs::remove_file(&path).unwrap();
    salvage(directory.path());
    let process = Process::ready_in(directory.path(), &[]);
    assert_eq!(process.client.read("/keys/card:1"), usage);
    process.client.decide(payment(1_000));
    assert!(process.stop().contains("lost all that it held"));
    assert_eq!(Process::ready_in(directory.path(), &[]).client.payments("id=pay_1000").len(), 1);
}

#[test]
fn damage_under_a_running_service_gives_503_and_never_a_second_payment() {
    let directory = archived();
    let process = Process::ready_in(directory.path(), &[]);
    edit(&directory.path().join("data/ledger.db"), |bytes| {
        let place = bytes.windows(7).position(|own| own == b"pay_999").unwrap();
        bytes[place] ^= 1;
    });
    process.client.post("/decisions", payment(999)).expect_error(503, "STORAGE_UNAVAILABLE");
    process.client.get("/transactions?id=pay_999").expect_error(503, "STORAGE_UNAVAILABLE");
    process.client.decide(payment(1_000));
    assert!(process.kill().contains("is not as it was written"));
}
