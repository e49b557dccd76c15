//! Pinned outside tools, installed under `target/tools` on first use.

use anyhow::{Context, Result};
use std::path::{Path, PathBuf};
use xshell::{Shell, cmd};

const OPENAPI_GENERATOR: &str = "openapi-generator-cli==7.26.0";
const REDOCLY: &str = "@redocly/cli@2.77.0";

pub fn turn_telemetry_off(sh: &Shell) {
    sh.set_var("REDOCLY_TELEMETRY", "off");
    sh.set_var("REDOCLY_SUPPRESS_UPDATE_NOTICE", "true");
    sh.set_var("SCARF_ANALYTICS", "false");
    sh.set_var("npm_config_update_notifier", "false");
    sh.set_var("PIP_DISABLE_PIP_VERSION_CHECK", "1");
}

pub fn target_dir(sh: &Shell) -> PathBuf {
    sh.current_dir().join(sh.var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}

/// An empty directory under `target/`.
pub fn scratch_dir(sh: &Shell, name: &str) -> Result<PathBuf> {
    let dir = target_dir(sh).join(name);
    sh.remove_path(&dir)?;
    Ok(sh.create_dir(dir)?)
}

/// The jar, which the generator's makers ship in a Python package.
pub fn openapi_generator(sh: &Shell) -> Result<PathBuf> {
    let dir = install_once(sh, "openapi-generator", OPENAPI_GENERATOR, |dir| {
        cmd!(sh, "python3 -m pip install --quiet --no-deps --target {dir} {OPENAPI_GENERATOR}")
            .run()
    })?;
    Ok(dir.join("openapi_generator_cli/openapi-generator.jar"))
}

pub fn redocly(sh: &Shell) -> Result<PathBuf> {
    let dir = install_once(sh, "redocly", REDOCLY, |dir| {
        cmd!(
            sh,
            "npm install --silent --no-audit --no-fund --ignore-scripts --prefix {dir} {REDOCLY}"
        )
        .run()
    })?;
    Ok(dir.join("node_modules/.bin/redocly"))
}

/// Runs `install` unless an earlier run finished for the same `pin`.
fn install_once(
    sh: &Shell,
    name: &str,
    pin: &str,
    install: impl FnOnce(&Path) -> xshell::Result<()>,
) -> Result<PathBuf> {
    let dir = target_dir(sh).join("tools").join(name);
    let stamp = dir.join("installed");
    if sh.read_file(&stamp).ok().as_deref() != Some(pin) {
        sh.remove_path(&dir)?;
        sh.create_dir(&dir)?;
        install(&dir).with_context(|| {
            format!("could not install {name}; docs/development.md lists what it needs")
        })?;
        sh.write_file(stamp, pin)?;
    }
    Ok(dir)
}
