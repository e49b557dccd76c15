//! Every check, cheapest first.

use crate::{
    alerts, browser, clients, contract, generate, image, install, lint, pipeline, postgres, readme,
    rules, simulate, storages, tools,
};
use anyhow::{Context, Result};
use std::time::Instant;
use xshell::{Shell, cmd};

type Check = fn(&Shell) -> Result<()>;

/// Runs the checks named in `only`, or all if it is empty.
pub fn run(sh: &Shell, only: &[String], junit: bool) -> Result<()> {
    let checks: &[(&str, Check)] = &[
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
        ("readme", readme::check),
        ("image", image::check),
    ];
    for (name, check) in tools::chosen("checks", checks, only)? {
        let start = Instant::now();
        check(sh).with_context(|| format!("repeat this check with `cargo xtask ci {name}`"))?;
        println!("== {name} passed in {} s", start.elapsed().as_secs());
    }
    Ok(())
}

fn test(sh: &Shell) -> Result<()> {
    Ok(cmd!(sh, "cargo test --workspace").run()?)
}

/// `cargo test` leaves these out, as they need openssl.
fn test_tls_issuer(sh: &Shell) -> Result<()> {
    Ok(cmd!(sh, "cargo test --quiet --locked --workspace --test service -- --ignored jwt::")
        .run()?)
}

/// nextest writes the report, but does not run the examples in the documentation.
fn test_with_junit(sh: &Shell) -> Result<()> {
    cmd!(sh, "cargo nextest run --workspace --profile junit").run()?;
    Ok(cmd!(sh, "cargo test --workspace --doc").run()?)
}
