//! The real binary, as a child process.

use super::{Client, eventually};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, channel};

pub struct Process {
    pub client: Client,
    pub child: Child,
    output: Mutex<(String, Receiver<String>)>,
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
        let (stdout, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), channel());
        // A process whose log nobody reads comes to a halt.
        std::thread::spawn(move || {
            stdout.lines().map_while(Result::ok).try_for_each(|line| sender.send(line + "\n"))
        });
        let mut log = String::new();
        while !log.contains("/docs") {
            log += &lines.recv().unwrap_or_else(|_| panic!("it ended before it served: {log}"));
        }
        let url =
            log.split([' ', ',']).find(|word| word.starts_with("http://")).unwrap().to_owned();
        Self { client: Client::new(url), child, output: (log, lines).into() }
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
        let (log, lines) = self.output.get_mut().unwrap();
        log.extend(lines.iter());
        (self.child.wait().unwrap(), std::mem::take(log))
    }

    /// All that it has logged, up to the first line with these words.
    pub fn log_until(&self, words: &str) -> String {
        let (log, lines) = &mut *self.output.lock().unwrap();
        while !log.contains(words) {
            *log += &lines.recv().unwrap_or_else(|_| panic!("it has ended: {log}"));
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
