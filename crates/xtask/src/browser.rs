//! Tests the dashboard, the stream and Swagger UI in Chromium.

use crate::{server, tools};
use anyhow::Result;
use xshell::{Shell, cmd};

pub fn check(sh: &Shell) -> Result<()> {
    let (modules, binary) = (tools::node_modules(sh)?, server::build_debug(sh)?);
    // Beside `node_modules`, so that its imports are found.
    let work = modules.with_file_name("browser");
    sh.remove_path(&work)?;
    sh.create_dir(&work)?;
    sh.read_dir("checks/browser")?.iter().try_for_each(|file| sh.copy_file(file, &work))?;
    let _inside = sh.push_dir(work);
    cmd!(sh, "{modules}/.bin/tsc --strict --module node16 --types node --skipLibCheck --outDir js pages.test.ts").run()?;
    Ok(cmd!(sh, "node --test --test-reporter spec js/pages.test.js")
        .env("SERVER_BINARY", binary)
        .run()?)
}
