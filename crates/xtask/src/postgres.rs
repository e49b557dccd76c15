//! Runs the service's tests on PostgreSQL: the system's, and conda-forge's newest.

#[path = "../../stats-server/tests/service/support/postgres_server.rs"]
mod server;

pub use server::PostgresServer;

use crate::server::free_port;
use crate::storages::{BEHAVIOUR, service_tests};
use crate::tools;
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use xshell::{Shell, cmd};

const NEWEST: &str = "postgresql=18";

pub fn check(sh: &Shell) -> Result<()> {
    run_tests(sh, &system_programs(sh)?)?;
    if !tools::is_installed(sh, "micromamba") {
        println!("NOT TESTED on {NEWEST}: install micromamba");
        return Ok(());
    }
    // The server's user may have no way into the checkout.
    let directory = tempfile::tempdir()?;
    let prefix = directory.path();
    cmd!(sh, "chmod 755 {prefix}").run()?;
    tools::conda_forge_in(sh, prefix, NEWEST)?;
    run_tests(sh, &prefix.join("env/bin"))
}

/// Debian keeps them off the `PATH`.
pub fn system_programs(sh: &Shell) -> Result<PathBuf> {
    Ok(cmd!(sh, "pg_config --bindir").read().context("install PostgreSQL")?.into())
}

fn run_tests(sh: &Shell, programs: &Path) -> Result<()> {
    cmd!(sh, "{programs}/postgres --version").run()?;
    let server =
        PostgresServer::start(programs, free_port()?, "fsync = off\nmax_connections = 200")?;
    // Each test has a schema of its own, and spends most of its time in the roll call of that.
    let on_server = service_tests(sh).env("TEST_STORAGE", server.url());
    on_server.args(BEHAVIOUR).arg("--test-threads=8").run()?;
    let with_servers = service_tests(sh).env("TEST_POSTGRES", programs);
    Ok(with_servers.args(["--ignored", "--test-threads=3", "postgres"]).run()?)
}
