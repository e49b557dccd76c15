//! The real binary on a directory that is torn, damaged, taken, too new or full.

#[cfg(unix)]
mod ledger;
mod missing_files;

use crate::support::{Process, binary, eventually, fixtures};
use serde_json::json;
use std::fs;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

const LONG: [&str; 2] = ["--window", "1h"];

fn refusal(directory: &Path) -> String {
    let output = binary(directory).args(LONG).args(["--port", "0"]).output().unwrap();
    assert!(!output.status.success());
    String::from_utf8(output.stderr).unwrap()
}

/// A directory as a kill leaves it, with 20 answered writes in its log.
fn killed_after_20_writes(flags: &[&str]) -> TempDir {
    let directory = tempfile::tempdir().unwrap();
    let process = Process::ready_in(directory.path(), &[&LONG, flags].concat());
    process.client.record_amounts(&["1"; 20]);
    process.kill();
    directory
}

/// Like that, with `--fsync=false` and with most of the writes not yet on disk.
fn killed_before_a_sync() -> TempDir {
    let attempt = |_| {
        let directory = killed_after_20_writes(&["--fsync=false"]);
        let watermark = fs::read_to_string(directory.path().join("data/watermark")).unwrap();
        let numbers: Vec<u64> = watermark.split_whitespace().flat_map(str::parse).collect();
        // On a slow machine, a sync may have come in between.
        (numbers[1] + 15 < numbers[0]).then_some(directory)
    };
    (0..50).find_map(attempt).unwrap()
}

/// The last of the files in `./data` whose names are `kind`, a dash and a number.
fn newest(directory: &Path, kind: &str) -> PathBuf {
    let files = fs::read_dir(directory.join("data")).unwrap().map(|file| file.unwrap().path());
    files.filter(|file| name(file).starts_with(&format!("{kind}-0"))).max().unwrap()
}

fn name(path: &Path) -> &str {
    path.file_name().unwrap().to_str().unwrap()
}

fn edit(path: &Path, change: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut bytes = fs::read(path).unwrap();
    change(&mut bytes);
    fs::write(path, &bytes).unwrap();
    bytes
}

/// Where the entries of a log end, and its zeros begin.
fn end_of_entries(log: &[u8]) -> usize {
    let mut end = 0;
    while let Some(length) = log[end..].first_chunk().filter(|length| **length != [0; 4]) {
        end += 8 + u32::from_le_bytes(*length) as usize;
    }
    end
}

#[test]
fn a_torn_last_write_is_dropped_with_a_warning_once() {
    for has_zeros in [true, false] {
        let directory = tempfile::tempdir().unwrap();
        let (process, watermark) =
            (Process::ready_in(directory.path(), &LONG), directory.path().join("data/watermark"));
        process.client.record_amounts(&["1"; 19]);
        let before_the_write = fs::read(&watermark).unwrap();
        process.client.record_amounts(&["1"]);
        process.kill();
        fs::write(&watermark, before_the_write).unwrap();
        edit(&newest(directory.path(), "log"), |bytes| {
            let length = bytes.len();
            bytes.truncate(end_of_entries(bytes) - 10);
            bytes.resize(if has_zeros { length } else { bytes.len() }, 0);
        });
        for is_warned in [true, false] {
            let process = Process::ready_in(directory.path(), &LONG);
            assert_eq!(process.client.count(""), 19);
            assert_eq!(process.kill().contains("dropped 1 torn write"), is_warned);
        }
    }
}

#[test]
fn zeros_after_the_last_write_are_no_damage_and_zeros_in_its_place_are() {
    let directory = killed_after_20_writes(&[]);
    let path = newest(directory.path(), "log");
    let whole = fs::read(&path).unwrap();
    let end = end_of_entries(&whole);
    assert!(whole.len() > end + 100_000);
    edit(&path, |bytes| bytes[end / 20 * 19..].fill(0));
    assert!(refusal(directory.path()).contains("the last 1 write(s) are missing"));
    fs::write(&path, whole).unwrap();
    let process = Process::ready_in(directory.path(), &LONG);
    assert_eq!(process.client.count(""), 20);
    assert!(!process.kill().contains("torn"));
}

#[test]
fn a_power_cut_excuses_the_loss_of_answered_writes_only_without_fsync() {
    let (synced, unsynced) = (killed_after_20_writes(&[]), killed_before_a_sync());
    for directory in [&synced, &unsynced] {
        edit(&newest(directory.path(), "log"), |bytes| {
            bytes.truncate(end_of_entries(bytes) / 2 + 1)
        });
        // The machine has another boot id now.
        edit(&directory.path().join("data/watermark"), |bytes| bytes[42..78].fill(b'0'));
    }
    assert!(refusal(synced.path()).contains("the last 10 write(s) are missing"));
    let process = Process::ready_in(unsynced.path(), &LONG);
    assert_eq!(process.client.count(""), 10);
    assert!(process.kill().contains("dropped 10 torn write"));
}

#[cfg(target_os = "linux")]
#[test]
fn damage_among_the_latest_writes_stops_the_start_and_is_left_as_found() {
    let directory = killed_before_a_sync();
    let path = newest(directory.path(), "log");
    let whole = fs::read(&path).unwrap();
    let middle = whole.len() / 2;
    for damaged in
        (middle..middle + 40).map(|at| flipped(&whole, at)).chain([whole[..middle].to_vec()])
    {
        fs::write(&path, &damaged).unwrap();
        assert!(refusal(directory.path()).contains(&format!("{} is damaged", name(&path))));
        assert_eq!(fs::read(&path).unwrap(), damaged);
    }
    fs::remove_file(&path).unwrap();
    assert!(
        refusal(directory.path()).contains(&format!("{} is damaged: it is missing", name(&path)))
    );

    fs::write(&path, flipped(&whole, middle)).unwrap();
    fs::remove_file(directory.path().join("data/watermark")).unwrap();
    assert!(refusal(directory.path()).contains("watermark is damaged: it is missing"));
}

fn flipped(whole: &[u8], position: usize) -> Vec<u8> {
    [&whole[..position], &[whole[position] ^ 1], &whole[position + 1..]].concat()
}

/// Damages the file in several ways, and expects each to stop the start.
fn assert_damage_is_named(directory: &Path, path: &Path, needle: &[u8]) {
    let whole = fs::read(path).unwrap();
    let needle = whole.windows(needle.len()).position(|bytes| bytes == needle).unwrap();
    let cut = |length: usize| whole[..length].to_vec();
    for damaged in
        [flipped(&whole, needle), flipped(&whole, 0), cut(needle), cut(whole.len() - 9), cut(0)]
    {
        fs::write(path, &damaged).unwrap();
        let message = refusal(directory);
        assert!(message.contains(&format!("{} is damaged", name(path))), "{message}");
        assert!(damaged.is_empty() || fs::read(path).unwrap() == damaged);
    }
    fs::remove_file(path).unwrap();
    assert!(refusal(directory).contains("it is missing") && !path.exists());
}

#[cfg(unix)]
#[test]
fn a_damaged_snapshot_stops_the_start_and_is_named() {
    let directory = tempfile::tempdir().unwrap();
    let process = Process::ready_in(directory.path(), &LONG);
    process.client.record(json!({ "amount": 1, "keys": ["needle"] })).expect(201);
    process.client.record_amounts(&["1"; 3]);
    process.send_sigterm();
    process.finish();
    assert_damage_is_named(directory.path(), &newest(directory.path(), "snapshot"), b"needle");
}

#[test]
fn a_damaged_directory_of_format_1_is_named_and_not_migrated() {
    let (directory, fixture) = (tempfile::tempdir().unwrap(), fixtures::stopped_directory());
    let data = directory.path().join("data");
    fs::rename(fixture.keep(), &data).unwrap();
    assert_damage_is_named(directory.path(), &data.join("facts.db"), b"denied");
    assert_eq!(fs::read_to_string(data.join("format")).unwrap().trim(), "1");
}

#[cfg(unix)]
#[test]
fn a_file_removed_under_it_gives_503_until_a_snapshot_has_made_up_for_it() {
    for kind in ["log", "snapshot"] {
        let directory = tempfile::tempdir().unwrap();
        let process = Process::ready_in(directory.path(), &LONG);
        process.client.record_amounts(&["1"]);
        fs::remove_file(newest(directory.path(), kind)).unwrap();
        process.client.record(json!({ "amount": 1 })).expect_error(503, "STORAGE_UNAVAILABLE");
        eventually("writes resume", || process.client.record(json!({ "amount": 1 })).status == 201);
        process.kill();
        assert_eq!(Process::ready_in(directory.path(), &LONG).client.count(""), 2);
    }
}

#[cfg(unix)]
#[test]
fn a_directory_that_was_replaced_under_it_is_not_written_to() {
    let directory = tempfile::tempdir().unwrap();
    let (process, data) =
        (Process::ready_in(directory.path(), &LONG), directory.path().join("data"));
    process.client.record_amounts(&["1"]);
    fs::rename(&data, directory.path().join("moved")).unwrap();
    fs::create_dir(&data).unwrap();
    process.client.record(json!({ "amount": 1 })).expect_error(503, "STORAGE_UNAVAILABLE");
    process.send_sigterm();
    assert!(process.finish().1.contains("restart the service"));
    assert_eq!(fs::read_dir(data).unwrap().count(), 0);
}

#[test]
fn format_1_that_was_copied_over_a_later_format_is_refused_and_neither_is_lost() {
    let directory = killed_after_20_writes(&[]);
    let (data, fixture) = (directory.path().join("data"), fixtures::stopped_directory());
    for file in fs::read_dir(fixture.path()).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), data.join(file.file_name())).unwrap();
    }
    assert!(refusal(directory.path()).contains("both format 1 and format 3"));
    assert!(data.join("facts.db").exists());
    fs::write(data.join("format"), "3").unwrap();
    assert_eq!(Process::ready_in(directory.path(), &LONG).client.count(""), 20);
}

#[test]
fn a_newer_format_is_refused_untouched() {
    let directory = tempfile::tempdir().unwrap();
    let data = directory.path().join("data");
    fs::create_dir(&data).unwrap();
    fs::write(data.join("format"), "4\n").unwrap();
    assert!(refusal(directory.path()).contains("run a newer release"));
    assert_eq!(
        (fs::read_dir(&data).unwrap().count(), fs::read_to_string(data.join("format")).unwrap()),
        (1, "4\n".into())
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
    fn while_nothing_can_be_written_it_says_so_once_and_never_claims_to_have_recovered() {
        let directory = tempfile::tempdir().unwrap();
        let process = Process::ready_in(directory.path(), &LONG);
        assert_eq!(write(&process, 0), 201);
        limit_files(&process, Some(0));
        // Long enough for several probes and a snapshot to fail.
        for _ in 0..40 {
            assert_eq!((write(&process, 1), process.client.get("/ready").status), (503, 503));
            std::thread::sleep(std::time::Duration::from_millis(40));
        }
        let log = process.kill();
        assert_eq!(
            (log.matches("refusing writes").count(), log.matches("has recovered").count()),
            (1, 0),
            "{log}"
        );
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
    fn a_ledger_that_cannot_grow_keeps_its_payments_in_memory_and_catches_up() {
        let directory = crate::ledger::archive::archived();
        let process = Process::ready_in(directory.path(), &[]);
        limit_files(&process, Some(30_000));
        process.client.void("pay_1").expect(204);
        // An erasure has the ledger written at once.
        process.client.delete("/keys/card:2").expect(204);
        let all = process.client.payments("");
        std::thread::sleep(std::time::Duration::from_millis(1_500));
        assert_eq!(process.client.metric("rts_ledger_lag_events"), 2.0);
        assert!(
            process.client.metric("rts_disk_free_bytes")
                < process.client.metric("rts_disk_size_bytes")
        );

        limit_files(&process, None);
        eventually("it catches up", || process.client.metric("rts_ledger_lag_events") == 0.0);
        let log = process.kill();
        assert!(
            log.contains("until the ledger can be written")
                && log.contains("the ledger has recovered"),
            "{log}"
        );
        assert_eq!(Process::ready_in(directory.path(), &[]).client.payments(""), all);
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
