//! Holds the real binary to the contract, and the contract to its last release.

use crate::generate::BUNDLE;
use crate::server::{self, ADMIN_TOKEN};
use crate::{baseline, tools};
use anyhow::Result;
use xshell::{Shell, cmd};

const BASELINE: &str = "checks/contract/baseline.json";

pub fn run(sh: &Shell) -> Result<()> {
    baseline::refuse_breaks(sh, BASELINE, BUNDLE)?;
    baseline::prove_itself(sh, BASELINE)?;
    schemathesis(sh, &[], &[])?;
    schemathesis(
        sh,
        &["--admin-token", ADMIN_TOKEN],
        &["--header", &format!("Authorization: Bearer {ADMIN_TOKEN}")],
    )
}

fn schemathesis(sh: &Shell, server_flags: &[&str], flags: &[&str]) -> Result<()> {
    let (python, checks) = (tools::python_bin(sh)?, sh.current_dir().join("checks/contract"));
    let server = server::start_debug(sh, server_flags)?;
    let url = &server.url;
    // It leaves its caches in the working directory.
    let _inside = sh.push_dir(tools::scratch_dir(sh, "schemathesis")?);
    cmd!(sh, "{python}/schemathesis --config-file {checks}/schemathesis.toml run {url}/openapi.json {flags...}")
        .env("SCHEMATHESIS_HOOKS", checks.join("hooks.py"))
        .run()?;
    Ok(())
}
