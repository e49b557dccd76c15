//! Builds and runs the Dockerfile's final stage with buildah, which needs no Docker engine and pulls nothing.

use crate::server::Server;
use crate::tools;
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::process::Command;
use xshell::{Shell, cmd};

const MAX_BYTES: u64 = 25_000_000;
const NAME: &str = "realtime-statistic";

pub fn check(sh: &Shell) -> Result<()> {
    let home = tools::scratch_dir(sh, "image")?;
    cmd!(sh, "deploy/build-static {home}/builder/out").run()?;
    let _isolation = sh.push_env("BUILDAH_ISOLATION", "chroot");
    let (root, state) = (format!("{}/root", home.display()), format!("{}/run", home.display()));
    let storage = ["--storage-driver", "vfs", "--root", &root, "--runroot", &state];
    cmd!(sh, "buildah {storage...} build --format=docker --pull-never --build-context=builder={home}/builder --tag {NAME} .").run()?;

    let inspected = cmd!(sh, "buildah {storage...} inspect --type=image {NAME}").read()?;
    let inspected: Value = serde_json::from_str(&inspected)?;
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

    let container = cmd!(sh, "buildah {storage...} from --pull-never {NAME}").read()?;
    // As the image's user and with its environment. On loopback, because this container shares the machine's network.
    let run = |words: &[&str], port: &str| {
        let command = cmd!(
            sh,
            "buildah {storage...} run --env RTS_HOST=127.0.0.1 --env RTS_PORT={port} {container} -- {words...}"
        );
        Command::from(command)
    };
    let ["CMD", healthcheck @ ..] = &words(&config["Healthcheck"]["Test"])[..] else {
        anyhow::bail!("HEALTHCHECK needs a shell")
    };
    let mut server = Server::start(run(&words(&config["Entrypoint"]), "0"))?;
    let port = server.url.rsplit(':').next().unwrap_or_default().to_owned();
    let is_healthy = || run(healthcheck, &port).status().map(|status| status.success());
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
