//! Offers an issuer's decisions at a fixed pace, which wrk cannot do: `paced ADDRESS PER_SECOND SECONDS CARDS`.
//!
//! A request's time counts from when it was due, so a stall shows in every request that it holds up. Prints how many were
//! answered, and the microseconds of the median, the 99th percentile and the 99.9th.

use anyhow::{Context, Result, bail, ensure};
use std::collections::VecDeque;
use std::io::{ErrorKind, Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

const CONNECTIONS: usize = 256;
const PATIENCE: Duration = Duration::from_secs(10);

struct Connection {
    stream: TcpStream,
    answer: Vec<u8>,
}

impl Connection {
    fn open(address: &str) -> Result<Self> {
        let stream = TcpStream::connect(address)?;
        stream.set_nodelay(true)?;
        stream.set_nonblocking(true)?;
        Ok(Self { stream, answer: Vec::new() })
    }

    fn send(&mut self, body: &str) -> Result<()> {
        let head = "POST /decisions HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json";
        let request = format!("{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        self.answer.clear();
        Ok(self.stream.write_all(request.as_bytes())?)
    }

    fn is_answered(&mut self) -> Result<bool> {
        let mut buffer = [0; 2_048];
        match self.stream.read(&mut buffer) {
            Ok(0) => bail!("the service has closed a connection"),
            Err(error) if error.kind() == ErrorKind::WouldBlock => return Ok(false),
            read => self.answer.extend_from_slice(&buffer[..read?]),
        }
        let text = str::from_utf8(&self.answer)?;
        let Some((head, body)) = text.split_once("\r\n\r\n") else { return Ok(false) };
        ensure!(head.starts_with("HTTP/1.1 200"), "a request got {text}");
        let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
        Ok(body.len() == length.context("an answer has no length")?.parse::<usize>()?)
    }
}

/// As the benchmarks' ordinary traffic has them.
fn payment(run: u32, number: u64, cards: u64) -> String {
    let (card, ip, merchant) =
        (fastrand::u64(..cards), (u64::from(run) + number) % cards, fastrand::u64(..cards));
    let keys =
        format!(r#""card:{card:012}","ip:{ip:012}","device:{card:012}","merchant:{merchant:012}""#);
    format!(r#"{{"id":"{run:012}-{number:012}","amount":1.25,"currency":"USD","keys":[{keys}]}}"#)
}

fn main() -> Result<()> {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let [address, rate, seconds, cards] = &words[..] else { bail!("it takes four arguments") };
    let (rate, cards, run): (f64, u64, u32) = (rate.parse()?, cards.parse()?, fastrand::u32(..));
    let count = (rate * seconds.parse::<f64>()?) as u64;
    // In turn, so that none is closed for being idle.
    let mut free: VecDeque<_> =
        (0..CONNECTIONS).map(|_| Connection::open(address)).collect::<Result<_>>()?;
    let (mut busy, mut micros) = (VecDeque::new(), Vec::with_capacity(count as usize));
    let (start, mut sent) = (Instant::now(), 0);
    while sent < count || !busy.is_empty() {
        let due = start + Duration::from_secs_f64(sent as f64 / rate);
        if sent < count
            && due <= Instant::now()
            && let Some(mut connection) = free.pop_front()
        {
            connection.send(&payment(run, sent, cards))?;
            busy.push_back((due, connection));
            sent += 1;
        }
        if let Some((due, mut connection)) = busy.pop_front() {
            ensure!(due.elapsed() < PATIENCE, "the service does not keep the pace");
            if connection.is_answered()? {
                micros.push(due.elapsed().as_micros());
                free.push_back(connection);
            } else {
                busy.push_back((due, connection));
            }
        }
    }
    micros.sort_unstable();
    let at =
        |per_mille: usize| micros.get(micros.len() * per_mille / 1_000).context("none was sent");
    println!("{} {} {} {}", micros.len(), at(500)?, at(990)?, at(999)?);
    Ok(())
}
