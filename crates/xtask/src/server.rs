//! A server process on loopback that ends when dropped.

use crate::process::{cpu_seconds_of, memory_of};
use crate::tools;
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use ureq::{RequestBuilder, typestate::WithBody};
use xshell::{Shell, cmd};

pub struct Server {
    child: Child,
    pub url: String,
}

pub const ADMIN_TOKEN: &str = "test-admin-token";

/// Returns the path of the development build.
pub fn build_debug(sh: &Shell) -> Result<PathBuf> {
    // With the tests' features, so that their dependencies are not compiled a second time.
    cmd!(sh, "cargo build --quiet --locked --workspace --bins --tests").run()?;
    Ok(tools::target_dir(sh).join("debug/realtime-statistic"))
}

/// The development build, on a free port and a new directory.
pub fn start_debug(sh: &Shell, flags: &[&str]) -> Result<Server> {
    let (binary, data) = (build_debug(sh)?, tools::scratch_dir(sh, "server-data")?);
    Server::start(cmd!(sh, "{binary} --port 0 --storage {data} {flags...}").into())
}

/// Returns the answer's body.
pub fn send_json(request: RequestBuilder<WithBody>, body: impl ToString) -> Result<String> {
    let request = request.content_type("application/json");
    Ok(request.send(body.to_string())?.body_mut().read_to_string()?)
}

impl Server {
    /// Runs `command`, and waits for nothing.
    pub fn spawn(command: &mut Command, url: String) -> Result<Self> {
        let child = command.spawn().with_context(|| format!("could not run {command:?}"))?;
        Ok(Self { child, url })
    }

    /// Runs `command` and waits for the start-up line that names its URL.
    pub fn start(command: Command) -> Result<Self> {
        Self::start_until(command, |line| {
            line.split([' ', ',']).find(|word| word.starts_with("http://")).map(str::to_owned)
        })
    }

    /// Runs `command` until a line of its output gives its URL.
    pub fn start_until(
        mut command: Command,
        url_in: impl Fn(&str) -> Option<String>,
    ) -> Result<Self> {
        let mut server = Self::spawn(command.stdout(Stdio::piped()), String::new())?;
        let mut lines = BufReader::new(server.child.stdout.take().context("no output")?)
            .lines()
            .map_while(Result::ok);
        server.url = lines
            .find_map(|line| url_in(&line))
            .with_context(|| format!("{command:?} ended before it served"))?;
        std::thread::spawn(move || lines.for_each(|line| eprintln!("{line}")));
        Ok(server)
    }

    pub fn get(&self, target: &str) -> Result<String> {
        Ok(ureq::get(format!("{}{target}", self.url)).call()?.body_mut().read_to_string()?)
    }

    pub fn get_json(&self, target: &str) -> Result<Value> {
        Ok(serde_json::from_str(&self.get(target)?)?)
    }

    pub fn post(&self, target: &str, json: impl ToString) -> Result<String> {
        send_json(ureq::post(format!("{}{target}", self.url)), json)
    }

    pub fn put(&self, target: &str, json: impl ToString) -> Result<String> {
        send_json(ureq::put(format!("{}{target}", self.url)), json)
    }

    /// Records, reads and opens Swagger UI, on a server that starts empty.
    pub fn do_main_job(&self) -> Result<()> {
        self.post("/transactions", r#"{"amount":0.1}"#)?;
        self.post("/transactions", r#"{"amount":"0.2"}"#)?;
        let statistics = self.get("/statistics")?;
        ensure!(
            statistics == r#"{"sum":0.3,"avg":0.15,"max":0.2,"min":0.1,"count":2}"#,
            "it answered {statistics}"
        );
        ensure!(
            self.get("/docs")?.contains("swagger-ui")
                && self.get("/docs/swagger-ui-bundle.js")?.len() > 100_000,
            "no Swagger UI"
        );
        ensure!(
            self.get("/")?.contains("app.js") && self.get("/dashboard/app.js")?.contains("fetch("),
            "no dashboard"
        );
        ensure!(self.get("/openapi.json")?.contains("recordTransaction"), "no contract");
        Ok(())
    }

    pub fn wait(&mut self) -> Result<()> {
        Ok(self.child.wait().map(drop)?)
    }

    /// Sends SIGTERM to the innermost process, which a container runtime has between, and expects a clean exit.
    pub fn terminate(&mut self) -> Result<()> {
        Command::new("kill").args(["-TERM", &innermost(self.child.id()).to_string()]).status()?;
        let status = self.child.wait()?;
        ensure!(status.success(), "after SIGTERM it ended with {status}");
        Ok(())
    }

    /// A figure of `/proc/PID/status`, in bytes.
    pub fn memory(&self, name: &str) -> Result<f64> {
        memory_of(self.child.id(), name)
    }

    /// User and system time so far, which Linux reports in hundredths of a second.
    pub fn cpu_seconds(&self) -> Result<f64> {
        cpu_seconds_of(self.child.id())
    }
}

/// The last of a chain of processes that each started the next.
fn innermost(process: u32) -> u32 {
    let threads =
        std::fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let children: String = threads
        .flat_map(|thread| std::fs::read_to_string(thread.path().join("children")))
        .collect();
    children.split_whitespace().find_map(|child| child.parse().ok()).map_or(process, innermost)
}

impl Drop for Server {
    fn drop(&mut self) {
        // Both fail only if it has ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// For servers that cannot pick one themselves.
pub fn free_port() -> Result<u16> {
    Ok(std::net::TcpListener::bind("127.0.0.1:0")?.local_addr()?.port())
}
