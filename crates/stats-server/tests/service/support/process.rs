//! The real binary, as a child process.

use super::{Client, eventually};
use std::io::{BufRead, BufReader, Read};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::Mutex;

pub struct Process {
    pub client: Client,
    pub child: Child,
    output: Mutex<(String, BufReader<ChildStdout>)>,
}

/// The binary, run in `directory` and deaf to the developer's own settings.
pub fn binary(directory: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_realtime-statistic"));
    command.current_dir(directory).env_clear();
    command
}

impl Process {
    /// Starts on a free port, and waits for the start-up line.
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.args(["--port", "0"]).stdout(Stdio::piped()).spawn().unwrap();
        let mut stdout = BufReader::new(child.stdout.take().unwrap());
        let mut log = String::new();
        while !log.contains("/docs") {
            assert_ne!(stdout.read_line(&mut log).unwrap(), 0, "it ended before it served: {log}");
        }
        let url =
            log.split([' ', ',']).find(|word| word.starts_with("http://")).unwrap().to_owned();
        Self { client: Client::new(url), child, output: (log, stdout).into() }
    }

    /// Starts on `./data` in `directory`, and waits until that is restored.
    pub fn ready_in(directory: &Path, flags: &[&str]) -> Self {
        let process = Self::start(binary(directory).args(flags));
        eventually("it is ready", || process.client.get("/ready").status == 200);
        process
    }

    /// `kill -9`. Gives all that it logged.
    pub fn kill(mut self) -> String {
        self.child.kill().unwrap();
        self.finish().1
    }

    /// A clean stop, which moves all payments but open holds to the ledger's file. Gives all that it logged.
    #[cfg(unix)]
    pub fn stop(self) -> String {
        self.send_sigterm();
        let (status, log) = self.finish();
        assert!(status.success(), "{log}");
        log
    }

    #[cfg(unix)]
    pub fn send_sigterm(&self) {
        self.signal(rustix::process::Signal::TERM);
    }

    #[cfg(unix)]
    pub fn signal(&self, signal: rustix::process::Signal) {
        rustix::process::kill_process(rustix::process::Pid::from_child(&self.child), signal)
            .unwrap();
    }

    /// Waits for the end, and gives all that it logged.
    pub fn finish(mut self) -> (ExitStatus, String) {
        let (log, stdout) = self.output.get_mut().unwrap();
        stdout.read_to_string(log).unwrap();
        (self.child.wait().unwrap(), std::mem::take(log))
    }

    /// All that it has logged, up to the first line with these words.
    pub fn log_until(&self, words: &str) -> String {
        let (log, stdout) = &mut *self.output.lock().unwrap();
        while !log.contains(words) {
            assert_ne!(stdout.read_line(log).unwrap(), 0, "it has ended: {log}");
        }
        log.clone()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
