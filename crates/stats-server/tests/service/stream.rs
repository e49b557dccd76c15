//! Server-sent events.

use crate::support::{NOW, Process, Raw, Service, eventually};
use std::io::{BufRead, BufReader, Read};
use std::time::Duration;

/// HTTP/1.0 has no chunks, so the events come as they are.
const SUBSCRIBE: &str = "GET /statistics/stream HTTP/1.0\r\n\r\n";

fn hurried(flags: &[&str]) -> Service {
    Service::adjusted(NOW, flags, |settings| settings.stream_period = Duration::from_millis(1))
}

fn events(raw: Raw) -> impl Iterator<Item = String> {
    let lines = BufReader::new(raw.0).lines().map(Result::unwrap);
    lines.filter_map(|line| line.strip_prefix("data: ").map(str::to_owned))
}

#[test]
fn events_come_at_once_and_go_on_while_nothing_arrives() {
    let service = hurried(&[]);
    service.record_amounts(&["0.1", "0.2"]);
    let mut events = events(Raw::send(&service, SUBSCRIBE));
    assert_eq!(events.by_ref().take(3).collect::<Vec<_>>(), vec![service.statistics(""); 3]);
    service.clock.advance(60_000);
    assert!(events.take(60_000).any(|event| event.ends_with(r#""count":0}"#)));
    service.get("/statistics/stream?window=2m").expect_error(422, "WINDOW_TOO_LONG");
}

#[test]
fn streams_get_half_of_the_connections_and_give_their_place_back() {
    let service = hurried(&["--max-connections", "4"]);
    let mut open = [(); 2].map(|()| events(Raw::send(&service, SUBSCRIBE)));
    assert!(open.iter_mut().all(|events| events.next().is_some()));
    service.get("/statistics/stream").expect_error(503, "CAPACITY_EXCEEDED");
    service.record_amounts(&["1"]);
    drop(open);
    eventually("there is room", || service.get("/statistics/stream").status == 200);
}

#[cfg(target_os = "linux")]
#[test]
fn a_subscriber_that_stops_reading_is_dropped() {
    use socket2::{Domain, Socket, Type};
    let service = hurried(&["--max-connections", "2", "--client-timeout", "200ms"]);
    let mut stalled = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
    stalled.set_recv_buffer_size(1).unwrap();
    let address: std::net::SocketAddr = service.url.trim_start_matches("http://").parse().unwrap();
    stalled.connect(&address.into()).unwrap();
    stalled.send(SUBSCRIBE.as_bytes()).unwrap();
    stalled.read_exact(&mut [0; 12]).unwrap();
    eventually("its place is free", || service.get("/statistics/stream").status == 200);
}

#[cfg(unix)]
#[test]
fn streams_end_at_shutdown_and_do_not_delay_it() {
    let directory = tempfile::tempdir().unwrap();
    let process = Process::ready_in(directory.path(), &[]);
    let mut events = events(Raw::send(&process.client, SUBSCRIBE));
    events.next().unwrap();
    process.send_sigterm();
    events.for_each(drop);
    let (status, log) = process.finish();
    assert!(status.success() && !log.contains("cut off"), "{log}");
}
