//! Holds the real binary to the contract, and the contract to its last release.

use crate::generate::BUNDLE;
use crate::server::{self, ADMIN_TOKEN, Server};
use crate::{baseline, tools};
use anyhow::Result;
use xshell::{Shell, cmd};

pub fn run(sh: &Shell) -> Result<()> {
    baseline::refuse_breaks(sh, baseline::STATISTICS, BUNDLE)?;
    baseline::prove_itself(sh, baseline::STATISTICS)?;
    schemathesis(sh, &ready_to_decide(sh, &[])?, "schemathesis.toml", &[])?;
    let guarded = ready_to_decide(sh, &["--admin-token", ADMIN_TOKEN])?;
    schemathesis(
        sh,
        &guarded,
        "schemathesis.toml",
        &["--header", &format!("Authorization: Bearer {ADMIN_TOKEN}")],
    )
}

/// schemathesis takes the 503 of a new storage for a failure.
fn ready_to_decide(sh: &Shell, flags: &[&str]) -> Result<Server> {
    let server = server::start_debug(sh, flags)?;
    let request = ureq::put(format!("{}/controls", server.url));
    server::send_json(request.header("Authorization", format!("Bearer {ADMIN_TOKEN}")), "[]")?;
    Ok(server)
}

pub fn schemathesis(sh: &Shell, server: &Server, config: &str, flags: &[&str]) -> Result<()> {
    let (python, checks, url) =
        (tools::python_bin(sh)?, sh.current_dir().join("checks/contract"), &server.url);
    // It leaves its caches in the working directory.
    let _inside = sh.push_dir(tools::scratch_dir(sh, "schemathesis")?);
    cmd!(
        sh,
        "{python}/schemathesis --config-file {checks}/{config} run {url}/openapi.json {flags...}"
    )
    .env("SCHEMATHESIS_HOOKS", checks.join("hooks.py"))
    .run()?;
    Ok(())
}
