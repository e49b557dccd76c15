//! Generates the TypeScript, Python and Go clients, and drives a live server with each.

use crate::generate::{self, BUNDLE};
use crate::server::{self, ADMIN_TOKEN, Server};
use crate::tools;
use anyhow::Result;
use std::path::{Path, PathBuf};
use xshell::{Cmd, Shell, cmd};

/// Those in `checks/clients` that exist in each language.
const PROGRAMS: [&str; 2] = ["drive", "controls"];

/// Returns the directory that holds one client per language.
pub fn generate(sh: &Shell) -> Result<PathBuf> {
    let clients = tools::scratch_dir(sh, "clients")?;
    for language in ["typescript", "python", "go"] {
        generate_one(sh, language, Path::new(BUNDLE), &clients.join(language))?;
    }
    println!("the clients are in {}", clients.display());
    Ok(clients)
}

pub fn generate_one(sh: &Shell, language: &str, bundle: &Path, out: &Path) -> Result<()> {
    let generator = generate::generator(sh, &format!("client-{language}"), bundle, out)?;
    Ok(generator.args(["--global-property", "apiTests=false,modelTests=false"]).run()?)
}

pub fn check(sh: &Shell) -> Result<()> {
    let (clients, binary) = (generate(sh)?, server::build_debug(sh)?);
    drive_typescript(sh, &clients, &binary)?;
    drive_python(sh, &clients, &binary)?;
    drive_go(sh, &clients, &binary)
}

/// Runs `program` against an empty server of its own.
fn drive(sh: &Shell, binary: &Path, program: Cmd) -> Result<()> {
    let data = sh.create_temp_dir()?;
    let data = data.path();
    let command = cmd!(sh, "{binary} --port 0 --storage {data} --admin-token {ADMIN_TOKEN}");
    let server = Server::start(command.into())?;
    Ok(program.args([&server.url, ADMIN_TOKEN]).run()?)
}

fn drive_typescript(sh: &Shell, clients: &Path, binary: &Path) -> Result<()> {
    let modules = tools::node_modules(sh)?;
    let sources = ["support.ts", "drive.ts", "controls.ts"];
    sources.iter().try_for_each(|file| sh.copy_file(format!("checks/clients/{file}"), clients))?;
    let _inside = sh.push_dir(clients);
    sh.write_file("package.json", r#"{"type": "commonjs"}"#)?;
    cmd!(sh, "{modules}/.bin/tsc --strict --module node16 --typeRoots {modules}/@types --types node --outDir js {sources...}").run()?;
    PROGRAMS.iter().try_for_each(|name| drive(sh, binary, cmd!(sh, "node js/{name}.js")))
}

fn drive_python(sh: &Shell, clients: &Path, binary: &Path) -> Result<()> {
    let (python, client) = (tools::python_bin(sh)?, clients.join("python"));
    cmd!(sh, "{python}/python -m compileall -q {client}/realtime_statistic").run()?;
    cmd!(
        sh,
        "{python}/mypy --strict --follow-imports silent checks/clients examples/stripe-issuing"
    )
    .env("MYPYPATH", &client)
    .run()?;
    let _path = sh.push_env("PYTHONPATH", client);
    cmd!(sh, "{python}/python checks/clients/plain_values.py").run()?;
    PROGRAMS.iter().chain(&["stripe_issuing"]).try_for_each(|name| {
        drive(sh, binary, cmd!(sh, "{python}/python checks/clients/{name}.py"))
    })
}

/// In GOPATH mode, so that the programs need no module of their own.
fn drive_go(sh: &Shell, clients: &Path, binary: &Path) -> Result<()> {
    let gopath = tools::scratch_dir(sh, "gopath")?;
    let package = sh.create_dir(gopath.join("src/example.com/realtime-statistic/statistics"))?;
    for file in sh
        .read_dir(clients.join("go"))?
        .iter()
        .filter(|file| file.extension().is_some_and(|ending| ending == "go"))
    {
        sh.copy_file(file, &package)?;
    }
    let _mode = sh.push_env("GO111MODULE", "off");
    let _path = sh.push_env("GOPATH", gopath);
    for name in PROGRAMS {
        let sources = [name, "support"].map(|file| format!("checks/clients/{file}.go"));
        let sources = &sources;
        cmd!(sh, "go vet {sources...}").run()?;
        drive(sh, binary, cmd!(sh, "go run {sources...}"))?;
    }
    Ok(())
}
