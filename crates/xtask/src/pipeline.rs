//! Lints the Jenkinsfile, and runs its publishing script against a `docker` that only takes notes.

use crate::tools;
use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

pub fn check(sh: &Shell) -> Result<()> {
    let linter = tools::groovy_lint(sh)?;
    cmd!(sh, "{linter} --noserver --no-insight --failon warning Jenkinsfile").run()?;

    let stand_in = tools::scratch_dir(sh, "pipeline")?;
    sh.write_file(stand_in.join("docker"), "#!/bin/sh\necho \"$*\"\n")?;
    cmd!(sh, "chmod +x {stand_in}/docker").run()?;
    let _path = sh.push_env("PATH", format!("{}:{}", stand_in.display(), sh.var("PATH")?));
    let built = cmd!(sh, "deploy/image build").read()?;
    let published = cmd!(sh, "deploy/image publish acme/stats 42")
        .envs([("DOCKERHUB_USER", "acme"), ("DOCKERHUB_TOKEN", "secret")])
        .read()?;
    let image = built.split_whitespace().nth(2).unwrap_or_default();
    let pushes = ["42", env!("CARGO_PKG_VERSION"), "latest"]
        .map(|tag| format!("\ntag {image} acme/stats:{tag}\npush acme/stats:{tag}"));
    ensure!(
        published == format!("login --username acme --password-stdin{}", pushes.concat()),
        "it ran:\n{published}"
    );
    Ok(())
}
