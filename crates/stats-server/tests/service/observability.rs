//! Metrics, logs and request ids.

use crate::support::{Client, Process, Service, binary, eventually};
use serde_json::{Value, json};

#[test]
fn metrics_count_requests_outcomes_memory_and_totals_without_naming_a_key() {
    let service = Service::with(&["--memory-limit", "64MiB"]);
    let payment =
        json!({ "amount": 2.5, "currency": "EUR", "keys": ["card:secret"], "id": "pay:secret" });
    service
        .post("/transactions/batch", json!([payment, payment, { "amount": 1, "timestamp": 0 }]))
        .expect(200);
    service
        .post(
            "/transactions/check",
            json!({ "transaction": { "amount": 1 }, "limits": [{ "maxCount": 0 }] }),
        )
        .expect(200);
    service.record(json!({ "amount": 1, "id": "pay:secret" })).expect(409);
    service.statistics("key=card:secret");
    service.get("/card:secret").expect(404);

    let text = service.get("/metrics").expect(200).text;
    for line in [
        r#"rts_http_requests_total{operation="recordTransaction",status="409"} 1"#,
        r#"rts_http_requests_total{operation="none",status="404"} 1"#,
        r#"rts_http_request_duration_seconds_count{operation="getStatistics"} 1"#,
        r#"rts_transactions_total{outcome="accepted"} 1"#,
        r#"rts_transactions_total{outcome="duplicate"} 1"#,
        r#"rts_transactions_total{outcome="expired"} 1"#,
        r#"rts_transactions_total{outcome="denied"} 1"#,
        r#"rts_transactions_total{outcome="failed"} 1"#,
        r#"rts_window_sum_value{currency="EUR"} 2.5"#,
        r#"rts_window_count_value{currency=""} 0"#,
        "rts_keys 1",
        "rts_ids 1",
        // The total and the key take 80 each, the sketch 165 and the id 226 with its page.
        "rts_memory_bytes 551",
        "rts_memory_limit_bytes 67108864",
    ] {
        assert!(text.lines().any(|own| own == line), "{line} is not in:\n{text}");
    }
    assert!(!text.contains("secret"));
}

fn metric(client: &Client, name: &str) -> f64 {
    let text = client.get("/metrics").expect(200).text;
    text.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' ')?.parse().ok()).unwrap()
}

#[test]
fn a_clock_step_is_counted_and_its_size_shown_while_it_lasts() {
    let service = Service::start();
    let steps =
        || (metric(&service, "rts_clock_steps_total"), metric(&service, "rts_clock_step_seconds"));
    assert_eq!(steps(), (0.0, 0.0));
    service.clock.step(-1_800_000);
    assert_eq!(steps(), (1.0, -1_800.0));
    service.clock.step(1_800_000);
    assert_eq!(steps().1, 0.0);
}

#[test]
fn the_log_grows_until_a_snapshot_is_stored() {
    let directory = tempfile::tempdir().unwrap();
    let process = Process::ready_in(directory.path(), &[]);
    let figure = |name| metric(&process.client, name);
    let write = |items| {
        let batch = vec![json!({ "amount": 1, "keys": ["k".repeat(250)] }); items];
        process.client.post("/transactions/batch", json!(batch)).expect(200);
    };
    let snapshots = figure("rts_snapshots_total");
    write(100);
    assert!(figure("rts_log_bytes") > 25_000.0);
    write(10_000);
    eventually("a snapshot is stored", || figure("rts_snapshots_total") > snapshots);
    assert!(figure("rts_log_bytes") < 25_000.0);
}

#[test]
fn a_request_id_is_echoed_and_logged_with_a_failure_but_a_token_never_is() {
    let directory = tempfile::tempdir().unwrap();
    let process = Process::start(binary(directory.path()).args([
        "--log-format",
        "json",
        "--read-token",
        "hunter2",
    ]));
    let read = |id, token| {
        process.client.send(
            "GET",
            "/statistics?key=card",
            &[("x-request-id", id), ("authorization", token)],
            b"",
        )
    };
    assert_eq!(read("fine-1", "Bearer hunter2").expect(200).header("x-request-id"), "fine-1");
    assert_eq!(read("bad \"2\"", "Bearer hunter3").expect(401).header("x-request-id"), "bad \"2\"");

    let log = process.kill();
    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(
        lines
            .iter()
            .any(|line| line["request_id"] == "bad \"2\"" && line["code"] == "UNAUTHORIZED"),
        "{log}"
    );
    assert!(["fine-1", "hunter", "card"].iter().all(|private| !log.contains(private)), "{log}");
}
