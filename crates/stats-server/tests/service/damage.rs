//! The real binary on a directory that is torn, damaged, taken, too new or full.

use crate::support::{Process, binary};
use serde_json::json;
use std::fs;
use std::path::Path;
use tempfile::TempDir;

const LONG: [&str; 2] = ["--window", "1h"];

fn refusal(directory: &Path) -> String {
    let output = binary(directory).args(LONG).args(["--port", "0"]).output().unwrap();
    assert!(!output.status.success());
    String::from_utf8(output.stderr).unwrap()
}

/// A directory as a kill leaves it, with 20 answered writes at the end of the write-ahead file.
fn killed_after_20_writes() -> TempDir {
    let attempt = |_| {
        let directory = tempfile::tempdir().unwrap();
        let process = Process::ready_in(directory.path(), &LONG);
        process.client.record_amounts(&["1"; 20]);
        process.kill();
        // On a slow machine, a sync may have moved some into the main file already.
        let size = |name| fs::metadata(directory.path().join(name)).unwrap().len();
        let main = fs::read(directory.path().join("data/facts.db")).unwrap();
        (size("data/facts.db-wal") > 20 * 4_096
            && main[main.len() - 2_048..].iter().all(|byte| *byte == 0))
        .then_some(directory)
    };
    (0..50).find_map(attempt).unwrap()
}

fn edit(path: &Path, change: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut bytes = fs::read(path).unwrap();
    change(&mut bytes);
    fs::write(path, &bytes).unwrap();
    bytes
}

#[test]
fn a_torn_last_write_is_dropped_with_a_warning_once() {
    let directory = killed_after_20_writes();
    edit(&directory.path().join("data/facts.db-wal"), |bytes| bytes.truncate(bytes.len() - 10));
    for is_warned in [true, false] {
        let process = Process::ready_in(directory.path(), &LONG);
        assert_eq!(process.client.count(""), 19);
        assert_eq!(process.kill().contains("dropped 1 torn write"), is_warned);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn damage_among_the_latest_writes_stops_the_start_and_is_left_as_found() {
    let directory = killed_after_20_writes();
    let path = directory.path().join("data/facts.db-wal");
    let damaged = edit(&path, |bytes| *bytes.iter_mut().rev().nth(10 * 4_096).unwrap() ^= 1);
    for _ in 0..2 {
        assert!(refusal(directory.path()).contains("facts.db-wal is damaged"));
    }
    assert_eq!(fs::read(path).unwrap(), damaged);
}

#[cfg(unix)]
#[test]
fn damage_in_the_main_file_stops_the_start_and_names_it() {
    let directory = tempfile::tempdir().unwrap();
    let process = Process::ready_in(directory.path(), &LONG);
    process.client.record(json!({ "amount": 1, "keys": ["needle"] })).expect(201);
    process.client.record_amounts(&["1"; 3]);
    process.send_sigterm();
    process.finish();
    let path = directory.path().join("data/facts.db");
    let whole = fs::read(&path).unwrap();
    let needle = whole.windows(6).position(|bytes| bytes == b"needle").unwrap();
    let flipped = |position: usize| {
        [&whole[..position], &[whole[position] ^ 1], &whole[position + 1..]].concat()
    };
    for damaged in [flipped(needle), flipped(0), whole[..5_000].to_vec(), Vec::new()] {
        fs::write(&path, damaged).unwrap();
        let message = refusal(directory.path());
        assert!(message.contains("facts.db is damaged"), "{message}");
    }
    fs::remove_file(&path).unwrap();
    assert!(refusal(directory.path()).contains("it is missing") && !path.exists());
}

#[cfg(unix)]
#[test]
fn a_file_removed_under_it_gives_503_and_no_false_success() {
    for name in ["data/facts.db", "data/facts.db-wal"] {
        let directory = tempfile::tempdir().unwrap();
        let process = Process::ready_in(directory.path(), &LONG);
        process.client.record_amounts(&["1"]);
        fs::remove_file(directory.path().join(name)).unwrap();
        process.client.record(json!({ "amount": 1 })).expect_error(503, "STORAGE_UNAVAILABLE");
    }
}

#[test]
fn a_newer_format_is_refused_untouched() {
    let directory = tempfile::tempdir().unwrap();
    let data = directory.path().join("data");
    fs::create_dir(&data).unwrap();
    fs::write(data.join("format"), "2\n").unwrap();
    assert!(refusal(directory.path()).contains("run a newer release"));
    assert_eq!(
        (fs::read_dir(&data).unwrap().count(), fs::read_to_string(data.join("format")).unwrap()),
        (1, "2\n".into())
    );
}

#[test]
fn a_second_process_is_refused() {
    let directory = tempfile::tempdir().unwrap();
    let first = Process::ready_in(directory.path(), &LONG);
    assert!(refusal(directory.path()).contains("in use by another process"));
    first.client.record_amounts(&["1"]);
}

/// A limit on file size fails writes as a full disk does, and needs no privileges.
#[cfg(target_os = "linux")]
mod full_disk {
    use super::*;
    use crate::support::eventually;
    use rustix::process::{Pid, Resource, Rlimit, prlimit};

    fn limit_files(process: &Process, bytes: Option<u64>) {
        prlimit(
            Some(Pid::from_child(&process.child)),
            Resource::Fsize,
            Rlimit { current: bytes, maximum: None },
        )
        .unwrap();
    }

    fn write(process: &Process, id: u64) -> u16 {
        let keys: Vec<String> = (0..16).map(|key| format!("{key:0250}")).collect();
        process.client.record(json!({ "amount": 1, "keys": keys, "id": id.to_string() })).status
    }

    #[test]
    fn it_gives_503_never_a_false_success_and_writes_resume() {
        let directory = tempfile::tempdir().unwrap();
        let process = Process::ready_in(directory.path(), &LONG);
        let answered = (0..20).take_while(|id| write(&process, *id) == 201).count() as u64;
        limit_files(&process, Some(1_000));
        assert_eq!((answered, write(&process, answered)), (20, 503));

        eventually("reads are back", || process.client.get("/statistics").status == 200);
        assert_eq!(process.client.count(""), answered);
        process.client.get("/ready").expect_error(503, "STORAGE_UNAVAILABLE");
        process.client.get("/health").expect(200);
        assert_eq!(write(&process, answered), 503);

        limit_files(&process, None);
        eventually("writes resume", || write(&process, answered) == 201);
        process.kill();
        assert_eq!(Process::ready_in(directory.path(), &LONG).client.count(""), answered + 1);
    }

    #[test]
    fn a_batch_that_does_not_fit_does_not_shut_out_small_writes() {
        let directory = tempfile::tempdir().unwrap();
        let process = Process::ready_in(directory.path(), &LONG);
        limit_files(&process, Some(500_000));
        let batch = json!(vec![json!({ "amount": 1, "keys": ["k".repeat(250)] }); 4_000]);
        process.client.post("/transactions/batch", batch).expect(503);
        eventually("small writes are taken", || write(&process, 0) == 201);
    }

    #[test]
    fn a_log_that_filled_it_recovers_as_it_expires() {
        let directory = tempfile::tempdir().unwrap();
        let process =
            Process::ready_in(directory.path(), &["--window", "1s", "--id-retention", "1s"]);
        limit_files(&process, Some(200_000));
        let failed = (0..10_000).find(|id| write(&process, *id) == 503).unwrap();
        eventually("writes resume", || write(&process, failed) == 201);
    }
}
