//! Runs the commands in the README and the recipes, and compares what they print with what the page says.

use crate::server::Server;
use crate::tools;
use anyhow::{Context, Result, bail, ensure};
use xshell::{Shell, cmd};

const PAGES: [&str; 7] = [
    "README.md",
    "docs/controls.md",
    "docs/corrections.md",
    "docs/events.md",
    "docs/ledger.md",
    "docs/policies.md",
    "docs/velocity.md",
];

/// A recipe writes it, which must not happen in the repository.
const EVENTS_FILE: &str = "events.jsonl";

/// These cannot be run from here, and each has a check of its own. They must not change without it.
const CHECKED_ELSEWHERE: [&str; 3] = [
    "cargo test --workspace",
    concat!("docker build -t realtime-statistic:", env!("CARGO_PKG_VERSION"), " ."),
    concat!("docker run -p 8080:8080 realtime-statistic:", env!("CARGO_PKG_VERSION")),
];

pub fn check(sh: &Shell) -> Result<()> {
    PAGES.iter().try_for_each(|page| run_page(sh, page).with_context(|| format!("in {page}")))
}

fn run_page(sh: &Shell, page: &str) -> Result<()> {
    let _storage = sh.push_env("RTS_STORAGE", tools::scratch_dir(sh, "readme")?);
    let events = tools::scratch_dir(sh, "readme-files")?.join(EVENTS_FILE);
    let mut server = None;
    for (command, expected) in commands(&sh.read_file(page)?) {
        let command = command.replace(EVENTS_FILE, &format!("'{}'", events.display()));
        let reads_file =
            [" -- backtest ", " -- import ", EVENTS_FILE].iter().any(|own| command.contains(own));
        if command.starts_with("cargo run ") && !reads_file {
            drop(server.take());
            server = Some(Server::start(cmd!(sh, "sh -c").arg(format!("exec {command}")).into())?);
        } else if reads_file || (command.starts_with("curl ") && server.is_some()) {
            expect_output(sh, &command, &expected)?;
        } else if !CHECKED_ELSEWHERE.contains(&command.as_str()) {
            bail!("no check runs `{command}`");
        }
    }
    ensure!(server.is_some(), "the page does not say how to run the service");
    Ok(())
}

/// Runs the first section of redirect-rules' page against the sandbox at `url`, in place of `rules-dev`.
pub fn check_rules_recipe(sh: &Shell, url: &str) -> Result<()> {
    let page = sh.read_file("docs/redirect-rules.md")?.replace("http://127.0.0.1:3000", url);
    let commands = commands(page.split("\n## ").nth(1).unwrap_or_default());
    ensure!(commands.iter().any(|(_, shown)| !shown.is_empty()), "the recipe shows no answer");
    let _inside = sh.push_dir(tools::scratch_dir(sh, "rules-recipe")?);
    let mut preparation = String::new();
    for (command, expected) in commands {
        if command.starts_with("curl ") {
            expect_output(sh, &format!("{preparation}{command}"), &expected)?;
        } else if command != "cargo xtask rules-dev" {
            preparation.extend([&command, "\n"]);
        }
    }
    Ok(())
}

fn expect_output(sh: &Shell, command: &str, expected: &str) -> Result<()> {
    let printed = cmd!(sh, "sh -c {command}").read()?;
    ensure!(
        fixed_parts(&printed) == fixed_parts(expected.trim_end()),
        "`{command}` printed\n{printed}\nand the page says\n{expected}"
    );
    Ok(())
}

/// The commands of `sh` and `console` blocks, each with its output. In a `console` block that follows the command.
/// For the last command of an `sh` block it is a `json` or `text` block that comes next, with no text between.
fn commands(markdown: &str) -> Vec<(String, String)> {
    let mut commands: Vec<(String, String)> = Vec::new();
    let mut follows_sh = false;
    for (position, part) in markdown.split("```").enumerate() {
        if position % 2 == 0 {
            follows_sh &= part.trim().is_empty();
            continue;
        }
        let (language, block) = part.split_once('\n').unwrap_or_default();
        for line in block.lines() {
            match (language, line.strip_prefix("$ "), commands.last_mut()) {
                ("sh", _, Some((command, _))) if is_unfinished(command) => {
                    command.extend(["\n", line]);
                }
                ("sh", ..) => commands.push((
                    line.split(" #").next().unwrap_or_default().trim().into(),
                    String::new(),
                )),
                ("console", Some(command), _) => commands.push((command.into(), String::new())),
                ("console", None, Some((_, output))) => output.push_str(line),
                ("json", _, Some((_, output))) if follows_sh => output.push_str(&compact(line)),
                ("text", _, Some((_, output))) if follows_sh => output.extend([line, "\n"]),
                _ => {}
            }
        }
        follows_sh = language == "sh";
    }
    commands
}

fn is_unfinished(command: &str) -> bool {
    command.ends_with('\\') || command.matches('\'').count() % 2 == 1
}

/// A line of JSON without the spaces between its tokens, as the service writes it.
fn compact(line: &str) -> String {
    let parts = line.split('"').enumerate().map(|(position, part)| {
        if position % 2 == 0 { part.replace(' ', "") } else { part.to_owned() }
    });
    parts.collect::<Vec<_>>().join("\"")
}

/// The text between quotes, with each RFC 3339 time and each cursor's timeline left out, since those differ from run to run.
fn fixed_parts(json: &str) -> Vec<Option<&str>> {
    let is_timeline = |text: &str| text.len() == 12 && u64::from_str_radix(text, 16).is_ok();
    let is_time = |text: &str| {
        let shape = text.replace(|letter: char| letter.is_ascii_digit(), "0");
        ["0000-00-00T00:00:00Z", "0000-00-00T00:00:00.000Z"].contains(&shape.as_str())
    };
    let parts = json.split('"').map(|part| match part.split_once('-') {
        Some((timeline, position)) if is_timeline(timeline) => Some(position),
        _ => (!is_time(part)).then_some(part),
    });
    parts.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_are_found_with_their_output() {
        let found = commands(
            "text\n```sh\nrun  # why\n```\ntext\n```json\n{}\n```\n```console\n$ ask\nanswer\n```\nmore",
        );
        assert_eq!(found, [("run".into(), String::new()), ("ask".into(), "answer".into())]);
    }

    #[test]
    fn a_command_and_its_json_answer_may_take_several_lines() {
        let found = commands(
            "```sh\nfirst\nask \\\n '\n- a'\n```\n\n```json\n{\"a b\": 1,\n \"c\": 2}\n```",
        );
        let asked = ("ask \\\n '\n- a'".into(), r#"{"a b":1,"c":2}"#.into());
        assert_eq!(found, [("first".into(), String::new()), asked]);
    }

    #[test]
    fn only_times_and_timelines_may_differ() {
        let cursor = fixed_parts(r#""5f3a9c01be47-1-0""#);
        assert_eq!(cursor, fixed_parts(r#""00aa9c01be47-1-0""#));
        assert_ne!(cursor, fixed_parts(r#""5f3a9c01be47-2-0""#));
        let shown = fixed_parts(r#"{"at":"2027-01-06T05:00:00Z","sum":"1"}"#);
        assert_eq!(shown, fixed_parts(r#"{"at":"2026-12-01T10:11:12.345Z","sum":"1"}"#));
        assert_ne!(shown, fixed_parts(r#"{"at":"2027-01-06T05:00:00Z","sum":"2"}"#));
        assert_ne!(shown, fixed_parts(r#"{"at":"1799211600000","sum":"1"}"#));
    }
}
