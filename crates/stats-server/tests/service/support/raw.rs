//! A client that can be slow or silent, and a way to wait for what happens in the background.

use super::Client;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

pub struct Raw(pub TcpStream);

impl Raw {
    /// Connects and sends `text`, which need not be a whole request.
    pub fn send(client: &Client, text: &str) -> Self {
        let mut stream = TcpStream::connect(client.url.trim_start_matches("http://")).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        // The server may refuse before it has all been sent.
        let _ = stream.write_all(text.as_bytes());
        Self(stream)
    }

    /// Announces a JSON body of `length` bytes, and sends only `sent` of them.
    pub fn stalled_post(client: &Client, path: &str, length: usize, sent: usize) -> Self {
        let head = format!(
            "POST {path} HTTP/1.1\r\nContent-Type: application/json\r\nContent-Length: {length}\r\n\r\n"
        );
        Self::send(client, &(head + &" ".repeat(sent)))
    }

    /// All that comes until the server closes or resets the connection.
    pub fn rest(mut self) -> String {
        let mut bytes = Vec::new();
        if let Err(error) = self.0.read_to_end(&mut bytes) {
            assert_eq!(error.kind(), std::io::ErrorKind::ConnectionReset);
        }
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

/// Polls for up to a minute.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let held = (0..6_000).any(|_| {
        holds() || {
            std::thread::sleep(Duration::from_millis(10));
            false
        }
    });
    assert!(held, "gave up waiting until {what}");
}
