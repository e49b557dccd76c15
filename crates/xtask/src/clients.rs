//! Generates the TypeScript, Python and Go clients, and drives a live server with each.

use crate::generate::{self, BUNDLE};
use crate::server::{self, ADMIN_TOKEN};
use crate::tools;
use anyhow::Result;
use std::path::{Path, PathBuf};
use xshell::{Shell, cmd};

/// Where Debian installs the Go client's one dependency.
const DEBIAN_GOPATH: &str = "/usr/share/gocode";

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
    let clients = generate(sh)?;
    let server = server::start_debug(sh, &["--admin-token", ADMIN_TOKEN])?;
    let arguments = [server.url.as_str(), ADMIN_TOKEN];
    drive_typescript(sh, &clients, &arguments)?;
    drive_python(sh, &clients, &arguments)?;
    drive_go(sh, &clients, &arguments)
}

fn drive_typescript(sh: &Shell, clients: &Path, arguments: &[&str]) -> Result<()> {
    let modules = tools::node_modules(sh)?;
    sh.copy_file("checks/clients/drive.ts", clients)?;
    let _inside = sh.push_dir(clients);
    sh.write_file("package.json", r#"{"type": "commonjs"}"#)?;
    cmd!(sh, "{modules}/.bin/tsc --strict --module node16 --typeRoots {modules}/@types --types node --outDir js drive.ts").run()?;
    Ok(cmd!(sh, "node js/drive.js {arguments...}").run()?)
}

fn drive_python(sh: &Shell, clients: &Path, arguments: &[&str]) -> Result<()> {
    let (python, client) = (tools::python_bin(sh)?, clients.join("python"));
    cmd!(sh, "{python}/python -m compileall -q {client}/realtime_statistic").run()?;
    cmd!(sh, "{python}/mypy --strict --follow-imports silent checks/clients/drive.py")
        .env("MYPYPATH", &client)
        .run()?;
    Ok(cmd!(sh, "{python}/python checks/clients/drive.py {arguments...}")
        .env("PYTHONPATH", client)
        .run()?)
}

/// In GOPATH mode, which needs no module proxy.
fn drive_go(sh: &Shell, clients: &Path, arguments: &[&str]) -> Result<()> {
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
    let _path = sh.push_env("GOPATH", format!("{}:{DEBIAN_GOPATH}", gopath.display()));
    cmd!(sh, "go vet checks/clients/drive.go").run()?;
    Ok(cmd!(sh, "go run checks/clients/drive.go {arguments...}").run()?)
}
