//! Runs the commands in the README, and compares what they print with what it says.

use crate::server::Server;
use crate::tools;
use anyhow::{Result, bail, ensure};
use xshell::{Shell, cmd};

/// These cannot be run from here, and each has a check of its own. They must not change without it.
const CHECKED_ELSEWHERE: [&str; 3] = [
    "cargo test --workspace",
    concat!("docker build -t realtime-statistic:", env!("CARGO_PKG_VERSION"), " ."),
    concat!("docker run -p 8080:8080 realtime-statistic:", env!("CARGO_PKG_VERSION")),
];

pub fn check(sh: &Shell) -> Result<()> {
    let _storage = sh.push_env("RTS_STORAGE", tools::scratch_dir(sh, "readme")?);
    let mut server = None;
    for (command, expected) in commands(&sh.read_file("README.md")?) {
        if command.starts_with("cargo run ") {
            drop(server.take());
            server = Some(Server::start(cmd!(sh, "sh -c").arg(format!("exec {command}")).into())?);
        } else if command.starts_with("curl ") && server.is_some() {
            let printed = cmd!(sh, "sh -c {command}").read()?;
            ensure!(
                printed == expected,
                "`{command}` printed\n{printed}\nand the README says\n{expected}"
            );
        } else if !CHECKED_ELSEWHERE.contains(&command.as_str()) {
            bail!("no check runs the README's `{command}`");
        }
    }
    ensure!(server.is_some(), "the README does not say how to run the service");
    Ok(())
}

/// The commands of `sh` and `console` blocks, each with the output that follows it.
fn commands(markdown: &str) -> Vec<(String, String)> {
    let mut commands: Vec<(String, String)> = Vec::new();
    let mut language = "";
    for line in markdown.lines() {
        match (line.strip_prefix("```"), language, line.strip_prefix("$ "), commands.last_mut()) {
            (Some(fence), ..) => language = fence,
            (None, "sh", ..) => commands
                .push((line.split(" #").next().unwrap_or_default().trim().into(), String::new())),
            (None, "console", Some(command), _) => commands.push((command.into(), String::new())),
            (None, "console", None, Some((_, output))) => output.push_str(line),
            _ => {}
        }
    }
    commands
}

#[cfg(test)]
mod tests {
    #[test]
    fn commands_are_found_with_their_output() {
        let found = super::commands(
            "text\n```sh\nrun  # why\n```\n```json\n{}\n```\n```console\n$ ask\nanswer\n```\nmore",
        );
        assert_eq!(found, [("run".into(), String::new()), ("ask".into(), "answer".into())]);
    }
}
