//! Turns each contract into its committed stubs crate, and the dashboard's TypeScript into its committed script.

use crate::{clients, decoders, tools};
use anyhow::{Result, ensure};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use xshell::{Cmd, Shell, cmd};

const DASHBOARD: &str = "crates/stats-server/dashboard";

/// The committed, self-contained contract.
pub const BUNDLE: &str = "crates/stats-api/openapi.json";

/// The libraries in the dashboard's script, which carries their licences.
const BUNDLED: [&str; 3] = ["preact", "@preact/signals", "@preact/signals-core"];

/// Contents by relative path.
type Files = BTreeMap<PathBuf, String>;

pub fn run(sh: &Shell, check: bool) -> Result<()> {
    let rules = generate_stubs(sh, "crates/rules-server/openapi.yaml", "rules-api")?;
    install(sh, &rules, "crates/rules-api", check)?;
    let stubs = generate_stubs(sh, "openapi.yaml", "stats-api")?;
    install(sh, &stubs, "crates/stats-api", check)?;
    install(
        sh,
        &build_dashboard(sh, &stubs.join("openapi.json"))?,
        &format!("{DASHBOARD}/generated"),
        check,
    )
}

/// Makes the committed directory `name` equal to `fresh`, or with `check` insists that it is.
fn install(sh: &Shell, fresh: &Path, name: &str, check: bool) -> Result<()> {
    let fresh = read_tree(sh, fresh)?;
    let committed_dir = sh.create_dir(name)?;
    let committed = read_tree(sh, &committed_dir)?;
    let drifted = differing(&fresh, &committed);
    ensure!(
        !check || drifted.is_empty(),
        "{name} is out of date in {drifted:?}: run `cargo xtask generate`"
    );
    for path in drifted {
        match fresh.get(path) {
            Some(contents) => sh.write_file(committed_dir.join(path), contents)?,
            None => sh.remove_path(committed_dir.join(path))?,
        }
    }
    Ok(())
}

fn generate_stubs(sh: &Shell, contract: &str, name: &str) -> Result<PathBuf> {
    let redocly = tools::redocly(sh)?;
    let out = tools::scratch_dir(sh, &format!("generated/{name}"))?;
    let bundle = out.join("openapi.json");
    cmd!(sh, "{redocly} lint {contract}").run()?;
    // The generator crashes on external `$ref`s, and the server has to serve one self-contained document anyway.
    cmd!(sh, "{redocly} bundle {contract} --output {bundle}").run()?;
    sh.copy_file("codegen/ignored-files", out.join(".openapi-generator-ignore"))?;
    generator(sh, name, &bundle, &out)?.args(["--template-dir", "codegen/templates"]).run()?;
    sh.remove_path(out.join(".openapi-generator"))?;
    sh.remove_path(out.join(".openapi-generator-ignore"))?;
    if let Some(source) = decoders::source(&serde_json::from_str(&sh.read_file(&bundle)?)?)? {
        sh.write_file(out.join("src/decoders.rs"), source)?;
    }
    cmd!(sh, "rustfmt --edition 2024 --config-path rustfmt.toml {out}/src/lib.rs").run()?;
    Ok(out)
}

/// The bundle is committed, so that building the service needs no Node.
fn build_dashboard(sh: &Shell, bundle: &Path) -> Result<PathBuf> {
    let modules = tools::node_modules(sh)?;
    // Beside `node_modules`, so that its imports are found.
    let work = modules.with_file_name("dashboard");
    sh.remove_path(&work)?;
    clients::generate_one(sh, "typescript", bundle, &work.join("client"))?;
    let source = sh.current_dir().join(DASHBOARD);
    cmd!(sh, "cp -R {source}/src {source}/tsconfig.json {work}").run()?;
    let _inside = sh.push_dir(&work);
    cmd!(sh, "{modules}/.bin/tsc").run()?;
    let banner = "--banner:js=// Generated from ../src by `cargo xtask generate`. Do not edit.";
    let notice = |name| {
        anyhow::Ok(format!("\n{name}\n{}", sh.read_file(modules.join(name).join("LICENSE"))?))
    };
    let footer =
        format!("--footer:js=/*{}*/", BUNDLED.into_iter().map(notice).collect::<Result<String>>()?);
    cmd!(sh, "{modules}/.bin/esbuild src/main.tsx --bundle --minify --line-limit=500 --format=esm --target=es2022 --log-level=warning {banner} {footer} --outfile=out/app.js").quiet().run()?;
    Ok(work.join("out"))
}

/// openapi-generator, with the options in `codegen/{options}.yaml`.
pub fn generator<'a>(sh: &'a Shell, options: &str, bundle: &Path, out: &Path) -> Result<Cmd<'a>> {
    let jar = tools::openapi_generator(sh)?;
    let java = cmd!(
        sh,
        "java -Dlog.level=error -XX:TieredStopAtLevel=1 -jar {jar} generate --config codegen/{options}.yaml"
    );
    Ok(java.arg("--input-spec").arg(bundle).arg("--output").arg(out).ignore_stdout())
}

fn read_tree(sh: &Shell, root: &Path) -> Result<Files> {
    let mut files = Files::new();
    let mut pending = vec![root.to_owned()];
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(sh.read_dir(path)?);
        } else {
            files.insert(path.strip_prefix(root)?.to_owned(), sh.read_file(&path)?);
        }
    }
    Ok(files)
}

fn differing<'a>(fresh: &'a Files, committed: &'a Files) -> Vec<&'a PathBuf> {
    let changed = fresh.keys().filter(|path| fresh.get(*path) != committed.get(*path));
    changed.chain(committed.keys().filter(|path| !fresh.contains_key(*path))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edited_missing_and_stray_files_are_all_drift() {
        let files = |entries: [(&str, &str); 3]| {
            entries.map(|(path, text)| (path.into(), text.into())).into()
        };
        let fresh = files([("edited", "1"), ("missing", "2"), ("same", "3")]);
        let committed = files([("edited", "one"), ("same", "3"), ("stray", "4")]);
        assert_eq!(differing(&fresh, &committed), ["edited", "missing", "stray"].map(Path::new));
    }
}
