//! Builds and runs the Dockerfile's final stage with buildah, which needs no Docker engine and pulls nothing.

use crate::server::Server;
use crate::tools;
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::path::PathBuf;
use std::process::Command;
use xshell::{Cmd, Shell, cmd};

const MAX_BYTES: u64 = 25_000_000;
const NAME: &str = "realtime-statistic";

struct Buildah<'a> {
    sh: &'a Shell,
    home: PathBuf,
}

impl Buildah<'_> {
    fn command(&self) -> Cmd<'_> {
        let home = &self.home;
        cmd!(self.sh, "buildah --storage-driver vfs --root {home}/root --runroot {home}/run")
            .env("BUILDAH_ISOLATION", "chroot")
    }

    /// Runs `words` as the image's user and with its environment.
    fn run(&self, container: &str, words: &[&str], port: &str) -> Command {
        // Loopback, because this container shares the machine's network.
        let environment = ["--env", "RTS_HOST=127.0.0.1", "--env", &format!("RTS_PORT={port}")]
            .map(str::to_owned);
        self.command().arg("run").args(environment).args([container, "--"]).args(words).into()
    }
}

pub fn check(sh: &Shell) -> Result<()> {
    let buildah = Buildah { sh, home: tools::scratch_dir(sh, "image")? };
    let builder = buildah.home.join("builder");
    cmd!(sh, "deploy/build-static {builder}/out").run()?;
    let in_place_of_builder = format!("--build-context=builder={}", builder.display());
    buildah
        .command()
        .args([
            "build",
            "--format=docker",
            "--pull-never",
            &in_place_of_builder,
            "--tag",
            NAME,
            ".",
        ])
        .run()?;

    let inspected: Value =
        serde_json::from_str(&buildah.command().args(["inspect", "--type=image", NAME]).read()?)?;
    let manifest: Value =
        serde_json::from_str(inspected["Manifest"].as_str().context("no manifest")?)?;
    let bytes: u64 = manifest["layers"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|layer| layer["size"].as_u64())
        .sum();
    println!("the image has {bytes} bytes");
    ensure!((1..MAX_BYTES).contains(&bytes), "that is not under {MAX_BYTES}");
    let config = &inspected["Docker"]["config"];
    let user = config["User"].as_str().and_then(|user| user.split(':').next()?.parse::<u32>().ok());
    ensure!(user.is_some_and(|user| user != 0), "the user must be numeric, and not root");
    ensure!(
        words(&config["Env"]).contains(&"RTS_HOST=0.0.0.0"),
        "it would be unreachable from outside"
    );

    let container = buildah.command().args(["from", "--pull-never", NAME]).read()?;
    let ["CMD", healthcheck @ ..] = &words(&config["Healthcheck"]["Test"])[..] else {
        anyhow::bail!("HEALTHCHECK needs a shell")
    };
    let mut server = Server::start(buildah.run(&container, &words(&config["Entrypoint"]), "0"))?;
    let port = server.url.rsplit(':').next().unwrap_or_default().to_owned();
    let is_healthy =
        || buildah.run(&container, healthcheck, &port).status().map(|status| status.success());
    server.do_main_job()?;
    ensure_protected(&server.url)?;
    ensure!(is_healthy()?, "the health check fails on a running server");
    server.terminate()?;
    ensure!(!is_healthy()?, "the health check passes on a stopped server");
    Ok(())
}

/// To the container, Docker's host is remote. A foreign `Host` makes a request from loopback count the same.
fn ensure_protected(url: &str) -> Result<()> {
    let get = |path| ureq::get(format!("{url}{path}")).header("host", "stats.example").call();
    get("/statistics")?;
    ensure!(
        matches!(get("/backup"), Err(ureq::Error::StatusCode(401))),
        "anyone can take a backup"
    );
    Ok(())
}

fn words(array: &Value) -> Vec<&str> {
    array.as_array().into_iter().flatten().filter_map(Value::as_str).collect()
}
