//! A real PostgreSQL on loopback, in a directory of its own. `xtask` starts its servers with this too.
#![allow(dead_code, reason = "each user needs a part")]

use anyhow::{Context, Result, ensure};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use tempfile::TempDir;

/// PostgreSQL refuses to run as root.
#[cfg(unix)]
const NOBODY: u32 = 65_534;

pub struct PostgresServer {
    pub port: u16,
    /// It has the socket, and the data in `data`.
    pub directory: TempDir,
    programs: PathBuf,
    child: Option<Child>,
}

impl PostgresServer {
    /// `config` is lines of its configuration file. The user `service` may only create schemas, and needs no password.
    pub fn start(programs: &Path, port: u16, config: &str) -> Result<Self> {
        let mut server = Self::blank(programs, port)?;
        server.run(
            "initdb",
            &["--no-sync", "-Upostgres", "-Atrust", "-EUTF8", "--no-locale", "data"],
        )?;
        server.configure(config)?;
        server.resume()?;
        server.sql("CREATE USER service; GRANT CREATE ON DATABASE postgres TO service")?;
        Ok(server)
    }

    /// A copy as of now, which has yet to be [started](Self::resume). A standby is named `copy`.
    pub fn copy(&self, port: u16, is_standby: bool) -> Result<Self> {
        let copy = Self::blank(&self.programs, port)?;
        let source =
            format!("-dhost=127.0.0.1 port={} user=postgres application_name=copy", self.port);
        let flags = ["--no-sync", "--checkpoint=fast", "-Ddata", &source, "--write-recovery-conf"];
        copy.run("pg_basebackup", &flags[..4 + usize::from(is_standby)])?;
        copy.configure("").map(|()| copy)
    }

    fn blank(programs: &Path, port: u16) -> Result<Self> {
        let server =
            Self { port, directory: tempfile::tempdir()?, programs: programs.into(), child: None };
        server.give_away(server.directory.path()).map(|()| server)
    }

    fn configure(&self, config: &str) -> Result<()> {
        let (port, directory) = (self.port, self.directory.path());
        let mut file =
            std::fs::File::options().append(true).open(directory.join("data/postgresql.conf"))?;
        let own = format!(
            "listen_addresses = '127.0.0.1'\nport = {port}\nunix_socket_directories = '{}'",
            directory.display()
        );
        Ok(writeln!(file, "{own}\n{config}")?)
    }

    /// Lets the server's user have the file.
    pub fn give_away(&self, path: &Path) -> Result<()> {
        #[cfg(unix)]
        if rustix::process::getuid().is_root() {
            std::os::unix::fs::chown(path, Some(NOBODY), Some(NOBODY))?;
        }
        Ok(())
    }

    /// As the server's user, in its directory. A bare name is of one of PostgreSQL's programs.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(self.programs.join(program));
        command.current_dir(self.directory.path()).env_clear().env("PATH", "/usr/bin:/bin");
        command.envs([
            ("PGHOST", "127.0.0.1"),
            ("PGUSER", "postgres"),
            ("PGPORT", &self.port.to_string()),
        ]);
        #[cfg(unix)]
        if rustix::process::getuid().is_root() {
            use std::os::unix::process::CommandExt;
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    }

    pub fn run(&self, program: &str, arguments: &[&str]) -> Result<String> {
        let output = self.command(program).args(arguments).output();
        let output =
            output.with_context(|| format!("{program} is not in {}", self.programs.display()))?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Ok(String::from_utf8(output.stdout)?.trim_end().to_owned())
    }

    /// As the superuser. Gives the rows, with `|` between their columns.
    pub fn sql(&self, statements: &str) -> Result<String> {
        self.run("psql", &["--no-psqlrc", "-qAt", "-c", statements])
    }

    pub fn url(&self) -> String {
        format!("postgres://service@127.0.0.1:{}/postgres", self.port)
    }

    pub fn resume(&mut self) -> Result<()> {
        let log = self.directory.path().join("log");
        for _ in 0..1_200 {
            // It ends at once while the processes of a killed one are still there.
            if self.child.as_mut().is_none_or(|own| own.try_wait().is_ok_and(|end| end.is_some())) {
                let mut command = self.command("postgres");
                command.arg("-Ddata").stdout(Stdio::null()).stderr(std::fs::File::create(&log)?);
                self.child = Some(command.spawn()?);
            }
            std::thread::sleep(Duration::from_millis(50));
            if self.run("pg_isready", &[]).is_ok() {
                return Ok(());
            }
        }
        anyhow::bail!("PostgreSQL does not start: {}", std::fs::read_to_string(log)?)
    }

    pub fn process_id(&self) -> Option<u32> {
        self.child.as_ref().map(Child::id)
    }

    /// Sends a signal, such as `STOP`, to each of its processes.
    pub fn signal(&self, name: &str) {
        let Some(id) = self.process_id().map(|id| id.to_string()) else { return };
        let send = |program: &str, words: &[&str]| Command::new(program).args(words).status();
        // Stopped, it starts no new ones meanwhile.
        let _ = send("kill", &["-STOP", &id]);
        let _ = send("pkill", &[&format!("-{name}"), "--parent", &id]);
        let _ = send("kill", &[&format!("-{name}"), &id]);
    }

    /// `kill -9`.
    pub fn kill(&mut self) {
        self.signal("KILL");
        let _ = self.child.take().map(|mut child| child.wait());
    }
}

impl Drop for PostgresServer {
    /// Unlike a kill, this frees its shared memory.
    fn drop(&mut self) {
        self.signal("CONT");
        if let Some(mut child) = self.child.take() {
            let _ = Command::new("kill").args(["-QUIT", &child.id().to_string()]).status();
            let _ = child.wait();
        }
    }
}
