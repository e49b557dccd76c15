//! Holds the real binary to the contract, and the contract to its last release.

use crate::generate::BUNDLE;
use crate::server::{self, ADMIN_TOKEN};
use crate::tools;
use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use std::path::Path;
use xshell::{Shell, cmd};

const BASELINE: &str = "checks/contract/baseline.json";

pub fn run(sh: &Shell) -> Result<()> {
    refuse_breaking_changes(sh)?;
    schemathesis(sh, &[], &[])?;
    schemathesis(
        sh,
        &["--admin-token", ADMIN_TOKEN],
        &["--header", &format!("Authorization: Bearer {ADMIN_TOKEN}")],
    )
}

fn schemathesis(sh: &Shell, server_flags: &[&str], flags: &[&str]) -> Result<()> {
    let (python, checks) = (tools::python_bin(sh)?, sh.current_dir().join("checks/contract"));
    let server = server::debug_build(sh, server_flags)?;
    let url = &server.url;
    // It leaves its caches in the working directory.
    let _inside = sh.push_dir(tools::scratch_dir(sh, "schemathesis")?);
    cmd!(sh, "{python}/schemathesis --config-file {checks}/schemathesis.toml run {url}/openapi.json {flags...}")
        .env("SCHEMATHESIS_HOOKS", checks.join("hooks.py"))
        .run()?;
    Ok(())
}

fn refuse_breaking_changes(sh: &Shell) -> Result<()> {
    if let Some(report) = breaking_changes(sh, Path::new(BUNDLE))? {
        anyhow::bail!("the contract would break programs written against {BASELINE}:\n{report}");
    }
    // A check that cannot fail is worth nothing, so it is shown two breaks each time.
    assert_caught(sh, "/components/schemas/Statistics/properties", |properties| {
        properties.as_object_mut().and_then(|properties| properties.remove("avg"));
    })?;
    assert_caught(sh, "/components/schemas/Keys/maxItems", |limit| *limit = json!(8))?;
    assert_caught(sh, "/components/schemas/Id/maxLength", |limit| *limit = json!(64))
}

fn assert_caught(sh: &Shell, pointer: &str, break_it: impl FnOnce(&mut Value)) -> Result<()> {
    let mut document: Value = serde_json::from_str(&sh.read_file(BASELINE)?)?;
    break_it(
        document.pointer_mut(pointer).with_context(|| format!("the baseline has no {pointer}"))?,
    );
    let broken = tools::scratch_dir(sh, "broken-contract")?.join("openapi.json");
    sh.write_file(&broken, document.to_string())?;
    let report = breaking_changes(sh, &broken)?;
    ensure!(
        report.is_some_and(|report| report.contains(" major, ") && !report.contains("\n0 major, ")),
        "a break at {pointer} went unnoticed"
    );
    Ok(())
}

fn breaking_changes(sh: &Shell, document: &Path) -> Result<Option<String>> {
    let redocly = tools::redocly(sh)?;
    let output = cmd!(sh, "{redocly} diff {BASELINE} {document} --fail-on major")
        .ignore_status()
        .output()?;
    Ok((!output.status.success())
        .then(|| String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned()))
}
