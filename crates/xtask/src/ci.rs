//! Every check. Those that start servers spend much of their time waiting, so a second process runs the others meanwhile.

use crate::{
    alerts, browser, clients, contract, generate, image, install, lint, pipeline, postgres, readme,
    rules, simulate, storages, tools,
};
use anyhow::{Context, Result, ensure};
use std::fs::File;
use std::process::Command;
use std::time::Instant;
use xshell::{Shell, cmd};

type Check<'a> = (&'a str, fn(&Shell) -> Result<()>);

/// These fail fastest, so nothing else starts before they pass.
const FIRST: [&str; 2] = ["drift", "lint"];

/// These need nothing from the tests' build, and mostly compile.
const ASIDE: [&str; 6] = ["clippy", "simulation", "terraform", "pipeline", "image", "readme"];

/// Runs the checks named in `only`, or all if it is empty.
pub fn run(sh: &Shell, only: &[String], junit: bool) -> Result<()> {
    let checks: &[Check<'_>] = &[
        ("drift", |sh| generate::run(sh, true)),
        ("lint", lint::other_languages),
        ("clippy", lint::rust),
        ("test", if junit { test_with_junit } else { test }),
        ("issuer", test_tls_issuer),
        ("simulation", simulate::check),
        ("storages", storages::check),
        ("postgres", postgres::check),
        ("alerts", alerts::check),
        ("clients", clients::check),
        ("contract", contract::run),
        ("browser", |sh| browser::run(sh, &[])),
        ("rules", rules::check),
        ("terraform", rules::terraform::check),
        ("pipeline", pipeline::check),
        ("install", install::check),
        ("image", image::check),
        ("readme", readme::check),
    ];
    if !only.is_empty() {
        return in_turn(sh, tools::chosen("checks", checks, |check| check.0, only)?);
    }
    let here = checks.iter().filter(|(name, _)| !ASIDE.contains(name));
    let (first, rest): (Vec<_>, Vec<_>) = here.partition(|(name, _)| FIRST.contains(name));
    in_turn(sh, first)?;
    beside_the_others(sh, || in_turn(sh, rest))
}

fn in_turn(sh: &Shell, checks: Vec<&Check<'_>>) -> Result<()> {
    for (name, check) in checks {
        let start = Instant::now();
        check(sh).with_context(|| format!("repeat this check with `cargo xtask ci {name}`"))?;
        println!("== {name} passed in {} s", start.elapsed().as_secs());
    }
    Ok(())
}

/// The second process has a low priority, so that it upsets no timeout, and a directory of its own, since Cargo locks that.
fn beside_the_others(sh: &Shell, work: impl FnOnce() -> Result<()>) -> Result<()> {
    let (xtask, target) =
        (std::env::current_exe()?, sh.create_dir(tools::target_dir(sh).join("aside"))?);
    let path = target.join("ci.log");
    let log = File::create(&path)?;
    let command = cmd!(sh, "nice {xtask} ci {ASIDE...}").env("CARGO_TARGET_DIR", &target);
    let mut others = Command::from(command).stdout(log.try_clone()?).stderr(log).spawn()?;
    let outcome = work().inspect_err(|error| eprintln!("{error:#}; waiting for {ASIDE:?}"));
    let status = others.wait()?;
    std::io::copy(&mut File::open(path)?, &mut std::io::stdout())?;
    outcome?;
    ensure!(status.success(), "one of {ASIDE:?} has failed: see above");
    Ok(())
}

fn test(sh: &Shell) -> Result<()> {
    Ok(cmd!(sh, "cargo test --workspace").run()?)
}

/// `cargo test` leaves these out, as they need openssl.
fn test_tls_issuer(sh: &Shell) -> Result<()> {
    Ok(storages::service_tests(sh).args(["--ignored", "jwt::"]).run()?)
}

/// nextest writes the report, but does not run the examples in the documentation.
fn test_with_junit(sh: &Shell) -> Result<()> {
    cmd!(sh, "cargo nextest run --workspace --profile junit").run()?;
    Ok(cmd!(sh, "cargo test --workspace --doc").run()?)
}
