//! Formatters, linters and type checkers. The client drivers are type-checked where their clients are generated.

use crate::{fuzz, tools};
use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

pub fn rust(sh: &Shell) -> Result<()> {
    cmd!(sh, "cargo fmt --all --check").run()?;
    cmd!(sh, "cargo clippy --locked --workspace --all-targets -- -D warnings").run()?;
    fuzz::lint(sh)
}

pub fn other_languages(sh: &Shell) -> Result<()> {
    let (python, modules) = (tools::python_bin(sh)?, tools::node_modules(sh)?);
    cmd!(sh, "{python}/ruff check --no-cache --config checks/ruff.toml checks examples").run()?;
    cmd!(sh, "{python}/ruff format --no-cache --check --config checks/ruff.toml checks examples")
        .run()?;
    cmd!(sh, "{python}/mypy --strict checks/contract/hooks.py examples/follow_events.py").run()?;
    cmd!(sh, "{modules}/.bin/biome ci --error-on-warnings").run()?;
    cmd!(sh, "{modules}/.bin/tsc --noEmit --strict --allowJs --checkJs --target es2022 --module preserve crates/contract/page/swagger-initializer.js").run()?;
    let unformatted = cmd!(sh, "gofmt -l checks").read()?;
    ensure!(unformatted.is_empty(), "run `gofmt -w {unformatted}`");
    cmd!(sh, "shellcheck .ci/run .ci/prerequisites deploy/build-static deploy/image").run()?;
    cmd!(sh, "{python}/kubernetes-validate --strict deploy/kubernetes.yaml").run()?;
    Ok(cmd!(sh, "{python}/hadolint Dockerfile").run()?)
}
