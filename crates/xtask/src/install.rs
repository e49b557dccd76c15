//! Installs the service as its users do, outside the checkout, and has it do its main job.
//!
//! Both ways use the development profile and the workspace's target directory, to share compiled dependencies.

use crate::server::Server;
use crate::tools;
use anyhow::Result;
use std::path::Path;
use xshell::{Shell, cmd};

const PACKAGE: &str = "realtime-statistic";

/// A package does not carry the workspace's profile, and with another all would be compiled again.
const WORKSPACE_PROFILE: [&str; 4] = [
    "--config=profile.dev.debug='line-tables-only'",
    "--config=profile.dev.package.'*'.debug=false",
    "--config=profile.dev.package.regex-automata.opt-level=1",
    "--config=profile.dev.package.regex-syntax.opt-level=1",
];

pub fn check(sh: &Shell) -> Result<()> {
    let (checkout, target, outside) =
        (sh.current_dir(), tools::target_dir(sh), sh.create_temp_dir()?);
    let packaged = tools::scratch_dir(sh, "packaged")?;
    cmd!(sh, "cargo package --locked --package {PACKAGE}* --no-verify --allow-dirty --target-dir {packaged}").run()?;

    let _outside = sh.push_dir(outside.path());
    // A repository of its own holds uncommitted changes too, and is never shallow, which Cargo cannot fetch from.
    let repository = outside.path().join("repository");
    cmd!(sh, "git init --quiet {repository}").run()?;
    cmd!(sh, "git -C {checkout} --git-dir {repository}/.git --work-tree . add --all").run()?;
    cmd!(sh, "git -C {repository} -c user.name=check -c user.email=check@localhost commit --quiet --no-gpg-sign --message check").run()?;
    cmd!(sh, "cargo install --locked --git file://{repository} {PACKAGE} --debug --root installed --target-dir {target}").run()?;
    try_out(sh, &sh.current_dir().join("installed/bin").join(PACKAGE))?;

    // The unpacked crates stand in for the registry that they would be published to.
    let mut patches = Vec::new();
    for archive in sh
        .read_dir(packaged.join("package"))?
        .iter()
        .filter(|file| file.extension().is_some_and(|end| end == "crate"))
    {
        let file_name = archive.file_name().unwrap_or_default().to_string_lossy();
        let name = file_name.trim_end_matches(concat!("-", env!("CARGO_PKG_VERSION"), ".crate"));
        let directory = sh.create_dir(name)?;
        cmd!(
            sh,
            "tar --extract --touch --strip-components 1 --file {archive} --directory {directory}"
        )
        .run()?;
        patches
            .extend((name != PACKAGE).then(|| {
                format!("--config=patch.crates-io.{name}.path='{}'", directory.display())
            }));
    }
    cmd!(sh, "cargo build --manifest-path {PACKAGE}/Cargo.toml --target-dir {target} {patches...} {WORKSPACE_PROFILE...}")
        .run()?;
    try_out(sh, &target.join("debug").join(PACKAGE))
}

fn try_out(sh: &Shell, binary: &Path) -> Result<()> {
    let empty = sh.create_temp_dir()?;
    let _inside = sh.push_dir(empty.path());
    Server::start(cmd!(sh, "{binary} --port 0").into())?.do_main_job()
}
