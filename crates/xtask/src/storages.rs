//! Runs the service's tests on the storages that `cargo test` leaves out, and those that need a server of their own.

use crate::tools;
use anyhow::Result;
use std::path::PathBuf;
use xshell::{Cmd, Shell, cmd};

/// The tests that hold whatever the storage. The others start processes or name a storage of their own.
pub const BEHAVIOUR: [&str; 24] = [
    "access::",
    "amounts::",
    "backup::",
    "batches::",
    "checks::",
    "controls::",
    "ledger::listing::",
    "ledger::periods::",
    "corrections::",
    "documents::",
    "errors::",
    "events::changes::",
    "events::payments::",
    "events::reading::",
    "events::replay::",
    "ids::",
    "keys::",
    "life::",
    "limits::",
    "observability::",
    "resolution::",
    "stream::",
    "time::",
    "views::",
];

pub fn service_tests(sh: &Shell) -> Cmd<'_> {
    cmd!(sh, "cargo test --quiet --locked --workspace --test service --")
}

pub fn check(sh: &Shell) -> Result<()> {
    let test = || service_tests(sh);
    test().args(BEHAVIOUR).env("TEST_STORAGE", "directory").run()?;
    for server in [PathBuf::from("redis-server")].into_iter().chain(valkey_server(sh)?) {
        cmd!(sh, "{server} --version").run()?;
        // Each test spends most of its time in the roll call of a new storage.
        test()
            .args(BEHAVIOUR)
            .arg("--test-threads=8")
            .env("TEST_STORAGE", "valkey")
            .env("TEST_SERVER", &server)
            .run()?;
        test()
            .args([
                "--ignored",
                "--test-threads=4",
                "--skip=postgres",
                "replicas::",
                "events::",
                "ledger::",
                "released::",
                "restore::",
                "controls::wrong_clocks::",
            ])
            .env("TEST_SERVER", &server)
            .run()?;
    }
    if tools::is_installed(sh, "micromamba") {
        test()
            .args(["--ignored", "replicas::servers::"])
            .env("TEST_SERVER", tools::faulty_redis(sh)?)
            .run()?;
    } else {
        println!("NOT TESTED on Redis 7.2.4: install micromamba");
    }
    Ok(())
}

fn valkey_server(sh: &Shell) -> Result<Option<PathBuf>> {
    if tools::is_installed(sh, "valkey-server") || tools::is_installed(sh, "micromamba") {
        Ok(Some(tools::valkey(sh)?))
    } else {
        println!("NOT TESTED on Valkey, only on Redis: install valkey-server or micromamba");
        Ok(None)
    }
}
