//! Validates and tests the Terraform module with OpenTofu and a mocked provider, so it needs no AWS account.

use crate::tools;
use anyhow::Result;
use xshell::{Shell, cmd};

pub fn check(sh: &Shell) -> Result<()> {
    let (installed, work) = (tools::opentofu(sh)?, tools::scratch_dir(sh, "terraform")?);
    let (tofu, plugins) = (installed.join("bin/tofu"), installed.join("plugins"));
    let _quiet = sh.push_env("CHECKPOINT_DISABLE", "1");
    // A copy, as `init` leaves files behind. A test compares the module with the contract, two levels up.
    let module = sh.create_dir(work.join("deploy/redirect-rules"))?;
    cmd!(sh, "cp -R deploy/redirect-rules/. {module}").run()?;
    sh.copy_file("crates/rules-api/openapi.json", sh.create_dir(work.join("crates/rules-api"))?)?;
    let _inside = sh.push_dir(module);
    cmd!(sh, "{tofu} fmt -check -diff -recursive").run()?;
    cmd!(sh, "{tofu} init -no-color -backend=false -plugin-dir {plugins}").ignore_stdout().run()?;
    cmd!(sh, "{tofu} validate -no-color").run()?;
    Ok(cmd!(sh, "{tofu} test -no-color").run()?)
}
