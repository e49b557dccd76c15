//! A real Valkey or Redis on loopback. `TEST_SERVER` names the program.

use super::eventually;
use redis::{FromRedisValue, RedisResult};
use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicU16, Ordering};
use tempfile::TempDir;

pub struct Valkey {
    pub port: u16,
    pub child: Child,
    command: Command,
    _directory: TempDir,
}

/// Below the ports that the system hands out, so that no connection takes it while its server restarts.
pub fn free_port() -> u16 {
    static NEXT: AtomicU16 = AtomicU16::new(0);
    let first = 20_000 + (std::process::id() % 20) as u16 * 500;
    let mut ports = std::iter::repeat_with(|| first + NEXT.fetch_add(1, Ordering::Relaxed));
    ports.find(|port| TcpListener::bind(("127.0.0.1", *port)).is_ok()).unwrap()
}

impl Valkey {
    /// `config` is lines of its configuration file.
    pub fn start(config: &str) -> Self {
        Self::start_as(config, &[])
    }

    pub fn start_as(config: &str, flags: &[&str]) -> Self {
        let (directory, port) = (tempfile::tempdir().unwrap(), free_port());
        std::fs::write(
            directory.path().join("conf"),
            format!("bind 127.0.0.1\nport {port}\n{config}\n"),
        )
        .unwrap();
        let mut command =
            Command::new(std::env::var("TEST_SERVER").unwrap_or("redis-server".into()));
        command.arg("./conf").args(flags).current_dir(directory.path()).stdout(Stdio::null());
        let child = command.spawn().expect("install redis-server");
        Self { port, child, command, _directory: directory }.listening()
    }

    fn listening(self) -> Self {
        eventually("it listens", || TcpStream::connect(("127.0.0.1", self.port)).is_ok());
        self
    }

    pub fn url(&self) -> String {
        format!("redis://127.0.0.1:{}", self.port)
    }

    /// `kill -9`.
    pub fn kill(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }

    pub fn restart(&mut self) {
        self.kill();
        self.child = self.command.spawn().unwrap();
        eventually("it answers", || self.try_call::<String>("PING").is_ok());
    }

    pub fn try_call<T: FromRedisValue>(&self, words: &str) -> RedisResult<T> {
        let mut connection = redis::Client::open(self.url())?.get_connection()?;
        redis::Cmd::new().arg(words.split(' ').collect::<Vec<_>>()).query(&mut connection)
    }

    #[track_caller]
    pub fn call<T: FromRedisValue>(&self, words: &str) -> T {
        self.try_call(words).unwrap()
    }

    /// Waits until the reply to `words` holds `text`.
    #[track_caller]
    pub fn until(&self, words: &str, text: &str) {
        eventually(text, || self.try_call::<String>(words).is_ok_and(|reply| reply.contains(text)));
    }
}

impl Drop for Valkey {
    fn drop(&mut self) {
        self.kill();
    }
}
