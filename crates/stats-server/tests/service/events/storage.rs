//! A reader's cursor through restarts, restores and replicas, with the real binary.

use super::{after, end, lines, next, of, payment, spend, types};
use crate::support::{Client, Process, Valkey, binary};
use serde_json::json;
use std::path::Path;

fn start(directory: &Path, flags: &[&str]) -> Process {
    let process = Process::ready_in(directory, flags);
    process.client.put("/controls/spend", spend(500)).expect(201);
    process
}

fn pay(client: &Client, ids: &[&str]) {
    ids.iter().for_each(|id| assert_eq!(client.decide(payment(id, 1))["allowed"], true));
}

fn restore(directory: &Path, backup: &[u8], storage: &str) -> Process {
    std::fs::write(directory.join("saved"), backup).unwrap();
    let output = binary(directory).args(["restore", "saved", "--storage", storage]).output();
    assert!(output.unwrap().status.success());
    Process::ready_in(directory, &["--storage", storage])
}

#[cfg(unix)]
#[test]
fn events_and_cursors_are_the_same_after_a_kill_and_once_the_ledger_is_on_disk() {
    let directory = tempfile::tempdir().unwrap();
    let process = start(directory.path(), &[]);
    pay(&process.client, &["a", "b"]);
    process.client.void("a").expect(204);
    let (events, cursor) = (process.client.events(""), end(&process.client));
    process.kill();
    let process = Process::ready_in(directory.path(), &[]);
    assert_eq!(process.client.events(""), events);
    process.stop();

    let process = Process::ready_in(directory.path(), &["--window", "2m"]);
    process.client.void("b").expect(204);
    assert_eq!(process.client.events("")[..events.len()], events);
    let page = after(&process.client, &cursor);
    assert_eq!(
        lines(of(&page), &["/type", "/actor", "/before/window", "/after/window"]),
        ["settings.changed system 1m 2m", "transaction.voided anonymous - -"]
    );
    assert_eq!((page.get("missed"), page.get("rewound")), (None, None));
}

#[cfg(unix)]
#[test]
fn a_service_that_stops_answers_a_waiting_reader() {
    let directory = tempfile::tempdir().unwrap();
    let process = start(directory.path(), &[]);
    let request = format!("GET /events?wait=60s&after={} HTTP/1.0", end(&process.client));
    let reader = crate::support::Raw::send(
        &process.client,
        &format!("{request}\r\nHost: localhost\r\n\r\n"),
    );
    process.client.get("/events?wait=200ms&type=block").expect(200);
    process.stop();
    assert!(reader.rest().contains(r#"{"events":[],"next""#));
}

#[test]
fn after_a_restore_a_reader_goes_on_or_is_told_which_events_are_undone() {
    let directory = tempfile::tempdir().unwrap();
    let process = start(directory.path(), &[]);
    pay(&process.client, &["a"]);
    let before_backup = end(&process.client);
    let backup = process.client.get("/backup").expect(200).file;
    let kept = process.client.events("");
    pay(&process.client, &["lost"]);
    let beyond_backup = end(&process.client);
    process.kill();

    let process = restore(directory.path(), &backup, "restored");
    assert_eq!(process.client.events(""), kept);
    pay(&process.client, &["b", "c"]);
    let page = after(&process.client, &before_backup);
    assert_eq!(lines(of(&page), &["/transaction/id"]), ["-", "b", "c"]);
    assert_eq!((page.get("missed"), page.get("rewound")), (None, None));

    let page = after(&process.client, &beyond_backup);
    assert_eq!(lines(of(&page), &["/transaction/id"]), ["b", "c"]);
    assert_eq!(page["rewound"], kept.last().unwrap()["cursor"]);
    let rest = after(&process.client, &next(&page));
    assert_eq!(rest, json!({ "events": [], "next": next(&page), "more": false }));
}

#[test]
#[ignore = "needs redis-server: `cargo xtask ci storages` runs it"]
fn replicas_have_the_same_events_and_cursors_as_the_backup_that_they_began_with() {
    let (directory, valkey) = (tempfile::tempdir().unwrap(), Valkey::start(""));
    let process = start(directory.path(), &[]);
    pay(&process.client, &["a"]);
    let backup = process.client.get("/backup").expect(200).file;
    let (kept, cursor) = (process.client.events(""), end(&process.client));

    let one = restore(directory.path(), &backup, &valkey.url());
    let other = Process::ready_in(directory.path(), &["--storage", &valkey.url()]);
    let target = format!("/events?after={cursor}&wait=30s");
    let woken = std::thread::scope(|scope| {
        let reader = scope.spawn(|| other.client.read(&target));
        one.client.void("a").expect(204);
        reader.join().unwrap()
    });
    assert_eq!(types(of(&woken)), ["transaction.voided"]);
    let all = [&kept[..], of(&woken)].concat();
    assert_eq!([one.client.events(""), other.client.events("")], [all.clone(), all]);
}
