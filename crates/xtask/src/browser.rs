//! Tests the dashboard, the stream and Swagger UI in Chromium.

use crate::rules::Sandbox;
use crate::{server, tools};
use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

/// Runs `checks/browser/NAME.test.ts` for each name in `only`, or for all if it is empty.
pub fn run(sh: &Shell, only: &[String]) -> Result<()> {
    let files = sh.read_dir("checks/browser")?;
    let all: Vec<&str> = files
        .iter()
        .filter_map(|file| file.file_name()?.to_str()?.strip_suffix(".test.ts"))
        .collect();
    let names =
        if only.is_empty() { all.clone() } else { only.iter().map(String::as_str).collect() };
    ensure!(names.iter().all(|name| all.contains(name)), "the browser tests are {all:?}");
    let sources = names.iter().map(|name| format!("{name}.test.ts"));
    let scripts = names.iter().map(|name| format!("js/{name}.test.js"));

    let (modules, binary) = (tools::node_modules(sh)?, server::build_debug(sh)?);
    let needs_rules = names.iter().any(|name| name.starts_with("swagger"));
    let rules = needs_rules.then(|| Sandbox::start(sh, &binary, 0)).transpose()?;
    // Beside `node_modules`, so that its imports are found.
    let work = modules.with_file_name("browser");
    sh.remove_path(&work)?;
    sh.create_dir(&work)?;
    files.iter().try_for_each(|file| sh.copy_file(file, &work))?;
    let _inside = sh.push_dir(work);
    cmd!(sh, "{modules}/.bin/tsc --strict --module node16 --types node --skipLibCheck --outDir js {sources...}").run()?;
    // One file at a time, as each starts a browser and servers of its own.
    Ok(cmd!(sh, "node --test --test-concurrency 1 --test-reporter spec {scripts...}")
        .envs(rules.iter().flat_map(Sandbox::variables))
        .env("RULES_BINARY", binary.with_file_name("redirect-rules"))
        .env("SERVER_BINARY", binary)
        .run()?)
}
