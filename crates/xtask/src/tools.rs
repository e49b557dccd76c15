//! Pinned outside tools, installed under `target/tools` on first use.

use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use xshell::{Shell, cmd};

const OPENAPI_GENERATOR: &str = "openapi-generator-cli==7.26.0";
const REDOCLY: &str = "@redocly/cli@2.77.0";
/// Later ones need Node 22.
const GROOVY_LINT: &str = "npm-groovy-lint@16.2.0";
const MOTO: &str = "moto[cognitoidp,dynamodb]==5.2.7 flask flask-cors";
const CARGO_FUZZ: &str = "cargo-fuzz@0.13.2";
const OPENTOFU: &str = "opentofu=1.11 terraform-provider-aws=6";
const VALKEY: &str = "valkey-server=9";
/// It writes a round number in a script with an exponent.
const FAULTY_REDIS: &str = "redis-server=7.2.4";
const TYPESCRIPT_TOOLS: &str = "typescript@7.1.2 @types/node@20.19.43 @biomejs/biome@2.6.11 esbuild@0.28.2 playwright-core@1.64.1 axe-core@4.14.1 preact@11.3.0 @preact/signals@2.12.0 @preact/signals-core@1.15.0";

/// Turns telemetry off, and keeps caches out of the source tree.
pub fn prepare_environment(sh: &Shell) {
    sh.set_var("REDOCLY_TELEMETRY", "off");
    sh.set_var("REDOCLY_SUPPRESS_UPDATE_NOTICE", "true");
    sh.set_var("PYTHONDONTWRITEBYTECODE", "1");
    sh.set_var("MYPY_CACHE_DIR", target_dir(sh).join("mypy"));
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
    Ok(npm(sh, "redocly", REDOCLY)?.join(".bin/redocly"))
}

pub fn groovy_lint(sh: &Shell) -> Result<PathBuf> {
    Ok(npm(sh, "groovy-lint", GROOVY_LINT)?.join(".bin/npm-groovy-lint"))
}

/// The `node_modules` with the TypeScript tools.
pub fn node_modules(sh: &Shell) -> Result<PathBuf> {
    npm(sh, "typescript", TYPESCRIPT_TOOLS)
}

/// The `bin` of a virtual environment with all of `checks/requirements.txt`.
pub fn python_bin(sh: &Shell) -> Result<PathBuf> {
    let dir = install_once(sh, "python", &sh.read_file("checks/requirements.txt")?, |dir| {
        cmd!(sh, "python3 -m venv {dir}").run()?;
        cmd!(sh, "{dir}/bin/pip install --quiet --requirement checks/requirements.txt").run()
    })?;
    Ok(dir.join("bin"))
}

pub fn cargo_fuzz(sh: &Shell) -> Result<PathBuf> {
    let dir = install_once(sh, "cargo-fuzz", CARGO_FUZZ, |dir| {
        cmd!(sh, "cargo install --quiet --locked --debug --root {dir} {CARGO_FUZZ}").run()
    })?;
    Ok(dir.join("bin/cargo-fuzz"))
}

pub fn is_installed(sh: &Shell, program: &str) -> bool {
    cmd!(sh, "{program} --version").read().is_ok()
}

/// The system's, if it has one.
pub fn valkey(sh: &Shell) -> Result<PathBuf> {
    if is_installed(sh, "valkey-server") {
        return Ok("valkey-server".into());
    }
    Ok(conda_forge(sh, "valkey", VALKEY)?.join("bin/valkey-server"))
}

pub fn faulty_redis(sh: &Shell) -> Result<PathBuf> {
    Ok(conda_forge(sh, "faulty-redis", FAULTY_REDIS)?.join("bin/redis-server"))
}

/// A prefix with `tofu` and the AWS provider.
pub fn opentofu(sh: &Shell) -> Result<PathBuf> {
    conda_forge(sh, "opentofu", OPENTOFU)
}

/// In an environment of its own, as it pins much.
pub fn moto(sh: &Shell) -> Result<PathBuf> {
    let dir = install_once(sh, "moto", MOTO, |dir| {
        cmd!(sh, "python3 -m venv {dir}").run()?;
        cmd!(sh, "{dir}/bin/pip install --quiet --no-compile").args(MOTO.split(' ')).run()
    })?;
    Ok(dir.join("bin/moto_server"))
}

fn conda_forge(sh: &Shell, name: &str, pins: &str) -> Result<PathBuf> {
    Ok(install_once(sh, name, pins, |dir| conda_forge_in(sh, dir, pins))?.join("env"))
}

/// Installs them in the directory's `env`.
pub fn conda_forge_in(sh: &Shell, dir: &Path, pins: &str) -> xshell::Result<()> {
    cmd!(sh, "micromamba create --yes --quiet --prefix {dir}/env --override-channels --channel conda-forge").args(pins.split(' ')).run()
}

fn npm(sh: &Shell, name: &str, pins: &str) -> Result<PathBuf> {
    let dir = install_once(sh, name, pins, |dir| {
        cmd!(
            sh,
            "npm install --loglevel error --no-audit --no-fund --ignore-scripts --prefix {dir}"
        )
        .args(pins.split(' '))
        .run()
    })?;
    Ok(dir.join("node_modules"))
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

/// The entries that `only` names, or all if it is empty.
pub fn chosen<'a, T>(
    what: &str,
    all: &'a [T],
    name: fn(&T) -> &str,
    only: &[String],
) -> Result<Vec<&'a T>> {
    let names: Vec<&str> = all.iter().map(name).collect();
    let is_known = |name: &String| names.contains(&name.as_str());
    ensure!(only.iter().all(is_known), "the {what} are {}", names.join(", "));
    let is_chosen = |entry: &&T| only.is_empty() || only.iter().any(|own| own == name(entry));
    Ok(all.iter().filter(is_chosen).collect())
}
