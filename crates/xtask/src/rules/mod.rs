//! The tasks of redirect-rules.

mod moto;
mod sandbox;
pub mod terraform;

pub use sandbox::Sandbox;

use crate::{baseline, contract, readme, server, tools};
use anyhow::{Result, ensure};
use moto::Moto;
use xshell::{Shell, cmd};

const PACKAGE: &str = "redirect-rules";

/// Serves until it is interrupted.
pub fn dev(sh: &Shell, port: u16) -> Result<()> {
    let mut sandbox = Sandbox::start(sh, &server::build_debug(sh)?, port)?;
    let (url, id) = (&sandbox.server.url, &sandbox.target_id);
    println!(
        "Swagger UI is at {url}/docs. The sample target is {id}, with rules for shop.example.org."
    );
    sandbox.server.wait()
}

pub fn check(sh: &Shell) -> Result<()> {
    let binary = server::build_debug(sh)?;
    let tree = cmd!(sh, "cargo tree --locked --package realtime-statistic --prefix none").read()?;
    ensure!(
        !tree.contains("aws-smithy") && !tree.contains(PACKAGE),
        "the statistics service must not depend on this one's crates"
    );
    // These compare the regular expressions with Node's.
    cmd!(
        sh,
        "cargo test --quiet --locked --package redirect-rules-edge --test matching -- --ignored"
    )
    .run()?;
    let moto = Moto::start(sh)?;
    cmd!(sh, "cargo test --quiet --locked --workspace --test rules -- --ignored")
        .env("MOTO_URL", &moto.server.url)
        .run()?;
    drop(moto);

    baseline::refuse_breaks(sh, baseline::RULES, baseline::RULES_BUNDLE)?;
    let sandbox = Sandbox::start(sh, &binary, 0)?;
    readme::check_rules_recipe(sh, &sandbox.server.url)?;
    let _target = sh.push_env("TARGET_ID", &sandbox.target_id);
    contract::schemathesis(sh, &sandbox.server, "rules-schemathesis.toml", &[])
}

/// Static, because Lambda's C library is older than that of most build machines.
pub fn zip(sh: &Shell) -> Result<()> {
    cmd!(sh, "cargo rustc --profile production --locked --package {PACKAGE} --bin {PACKAGE} -- -C target-feature=+crt-static").run()?;
    let out = tools::scratch_dir(sh, "lambda")?;
    sh.copy_file(tools::target_dir(sh).join("production").join(PACKAGE), out.join("bootstrap"))?;
    let _inside = sh.push_dir(&out);
    cmd!(sh, "python3 -m zipfile --create {PACKAGE}.zip bootstrap").run()?;
    println!("wrote {}/{PACKAGE}.zip, for {}", out.display(), std::env::consts::ARCH);
    Ok(())
}
