//! Runs the store's simulation, and shows that it finds bugs that are planted in a copy of the store.

use crate::tools;
use anyhow::{Context, Result, bail, ensure};
use std::path::Path;
use xshell::{Cmd, Shell, cmd};

/// About a minute and a half's worth.
const SEEDS_IN_CI: u64 = 120;

const TESTS: [&str; 2] = ["simulation::many_seeds", "simulation::losses"];

/// The most seeds that finding a planted bug may take.
const SEEDS_PER_PLANT: u64 = 200;

/// A bug, made by replacing the one place where a file under `crates` has the text `right`.
struct Plant {
    bug: &'static str,
    file: &'static str,
    right: &'static str,
    wrong: &'static str,
}

const PLANTS: [Plant; 26] = [
    Plant {
        bug: "a replica gives up a state that the storage has lost",
        file: "store/src/pipeline/round.rs",
        right: "if page.is_confirmed &&",
        wrong: "if false &&",
    },
    Plant {
        bug: "a replica serves during a roll call",
        file: "store/src/pipeline/round.rs",
        right: "match page.is_in_roll_call {",
        wrong: "match false {",
    },
    Plant {
        bug: "a merge repeats what the replica holds already",
        file: "store/src/machine/mod.rs",
        right: "is_some_and(|id| self.book.knows(",
        wrong: "is_some_and(|id| false && self.book.knows(",
    },
    Plant {
        bug: "a read does not wait for other replicas' writes",
        file: "store/src/store/mod.rs",
        right: "self.shared.inbox.catch_up().await",
        wrong: "Ok(())",
    },
    Plant {
        bug: "a write is acknowledged though the storage does not vouch for it",
        file: "store/src/pipeline/round.rs",
        right: "if rejection.is_some() {",
        wrong: "if false {",
    },
    Plant {
        bug: "a snapshot that is cut off is loaded",
        file: "store/src/snapshot/reader.rs",
        right: "if self.has_ended { self.take_machine() }",
        wrong: "if true { self.finish_state() }",
    },
    Plant {
        bug: "a step of the clock is followed after four minutes",
        file: "store/src/clock/timekeeper.rs",
        right: "after - step.since >= LASTING",
        wrong: "after - step.since >= 240_000",
    },
    Plant {
        bug: "the log is trimmed during a probation",
        file: "store/src/pipeline/checkpoints.rs",
        right: "if is_on_probation ||",
        wrong: "if",
    },
    Plant {
        bug: "a start that undoes a wrong one takes its own clock for right",
        file: "store/src/pipeline/start.rs",
        right: "is_final: false",
        wrong: "is_final: true",
    },
    Plant {
        bug: "an expired hold stays in the statistics",
        file: "payments/src/book/amend.rs",
        right: "before.counted(), after.counted()",
        wrong: "before.counted(), after.counted().or(before.counted().filter(|_| after.status() == crate::Status::Expired))",
    },
    Plant {
        bug: "a hold that was loaded from a snapshot never expires",
        file: "payments/src/snapshot/load.rs",
        right: "matches!(part, Part::Ledger)",
        wrong: "false",
    },
    Plant {
        bug: "an undo of a wrong start allows what was denied",
        file: "payments/src/book/authorise.rs",
        right: "DeniedBy(denied_by)",
        wrong: "DeniedBy(&[])",
    },
    Plant {
        bug: "an increment does not look for its payment in the ledger",
        file: "store/src/command.rs",
        right: "request.increments.as_ref()",
        wrong: "request.increments.as_ref().filter(|_| false)",
    },
    Plant {
        bug: "a snapshot lacks the events that wait",
        file: "payments/src/snapshot/mod.rs",
        right: "(Part::Awaited, &payments.awaited, None),",
        wrong: "",
    },
    Plant {
        bug: "a look-up that fails is taken for one that found nothing",
        file: "store/src/pipeline/archiving.rs",
        right: "write.command.ids().next().is_some()",
        wrong: "write.bytes.is_empty()",
    },
    Plant {
        bug: "payments leave memory though their batch has failed",
        file: "store/src/pipeline/archiving.rs",
        right: "Err(error) => self.note_failure(error.to_string())",
        wrong: "Err(_) => self.unlogged = self.latest.through",
    },
    Plant {
        bug: "a ledger that is ahead of the state stays so",
        file: "store/src/ledger/database/mod.rs",
        right: "self.verify(archive)? > archive.through",
        wrong: "self.verify(archive)? < archive.through",
    },
    Plant {
        bug: "a correction of a payment in the ledger never reaches it",
        file: "payments/src/archive.rs",
        right: "payment.revision() > stored",
        wrong: "payment.number > stored",
    },
    Plant {
        bug: "the ledger is trimmed during a probation",
        file: "store/src/pipeline/archiving.rs",
        right: "!self.is_on_probation()",
        wrong: "true",
    },
    Plant {
        bug: "a backup has the corrections that came after it began",
        file: "payments/src/archive.rs",
        right: ".as_of(self.through)\n            .filter(|payment| self.keeps",
        wrong: ".as_of(Number::MAX).filter(|payment| self.keeps",
    },
    Plant {
        bug: "a recount misses the payments that have left memory",
        file: "payments/src/book/recount.rs",
        right: "(is_archived || self.payments.remembers",
        wrong: "(!is_archived && self.payments.remembers",
    },
    Plant {
        bug: "a recount misses the attempts that were denied",
        file: "payments/src/book/recount.rs",
        right: "self.count_in_drafts(&denial, Some(numbers));",
        wrong: "",
    },
    Plant {
        bug: "a hold stays expired after the clock is put right",
        file: "payments/src/book/clock.rs",
        right: "if payment.has_expired_early(",
        wrong: "if false && payment.has_expired_early(",
    },
    Plant {
        bug: "a reader is not told that the storage has gone back",
        file: "payments/src/feed/mod.rs",
        right: "let is_rewound = position < cursor.position;",
        wrong: "let is_rewound = false;",
    },
    Plant {
        bug: "the feed lacks the later events of a payment that has left memory",
        file: "payments/src/feed/reading.rs",
        right: "return self.has_archive();",
        wrong: "return false;",
    },
    Plant {
        bug: "a replica decides on a look-up that another replica's batch has outdated",
        file: "store/src/pipeline/round.rs",
        right: "barriers != self.barriers",
        wrong: "barriers > self.barriers",
    },
];

pub fn check(sh: &Shell) -> Result<()> {
    Ok(simulation(sh).args(TESTS).env("SIMULATION_SEEDS", SEEDS_IN_CI.to_string()).run()?)
}

/// Runs the seeds from `seed` on, until they have injected `faults`.
pub fn run(sh: &Shell, seed: u64, faults: u64) -> Result<()> {
    let from_seed = simulation(sh).args(TESTS).env("SIMULATION_SEED", seed.to_string());
    Ok(from_seed.env("SIMULATION_FAULTS", faults.to_string()).run()?)
}

pub fn find_planted(sh: &Shell) -> Result<()> {
    let (target, copy) = (tools::target_dir(sh), tools::scratch_dir(sh, "planted")?);
    // Under another folder's name, so that Cargo keeps their builds apart from the real ones.
    sh.write_file(
        copy.join("Cargo.toml"),
        sh.read_file("Cargo.toml")?
            .replace("default-members", "# default-members")
            .replace("crates/", "copies/"),
    )?;
    sh.copy_file("Cargo.lock", &copy)?;
    for name in ["controls", "payments", "store", "window"] {
        copy_tree(sh, &Path::new("crates").join(name), &copy.join("copies").join(name))?;
    }
    let _in_copy = sh.push_dir(&copy);
    for Plant { bug, file, right, wrong } in PLANTS {
        let path = Path::new("copies").join(file);
        let text = sh.read_file(&path)?;
        ensure!(text.matches(right).count() == 1, "{file} no longer has `{right}` in one place");
        sh.write_file(&path, text.replace(right, wrong))?;
        println!("{} finds that {bug}", failing_seed(sh, &target).context(bug)?);
        sh.write_file(&path, text)?;
    }
    Ok(())
}

/// One test after the other, since the first finds most bugs in seconds and the second takes minutes.
fn failing_seed(sh: &Shell, target: &Path) -> Result<String> {
    let mut errors = String::new();
    for test in TESTS {
        let run = simulation(sh).arg(test).env("CARGO_TARGET_DIR", target);
        let run = run.env("SIMULATION_SEEDS", SEEDS_PER_PLANT.to_string()).ignore_status();
        errors = String::from_utf8_lossy(&run.output()?.stderr).into_owned();
        if let Some((seed, _)) =
            errors.lines().find_map(|line| line.split_once(" fails: replay it"))
        {
            return Ok(seed.to_owned());
        }
    }
    bail!("no seed finds it:\n{errors}")
}

/// Optimizing just these crates makes it many times as fast, and builds in seconds.
fn simulation(sh: &Shell) -> Cmd<'_> {
    let optimized =
        [("controls", 1), ("payments", 1), ("store", 1), ("window", 2)].map(|(name, level)| {
            format!("--config=profile.dev.package.realtime-statistic-{name}.opt-level={level}")
        });
    cmd!(sh, "cargo test --quiet --package realtime-statistic-store --lib {optimized...}")
        .args(["--", "--include-ignored", "--nocapture"])
        .quiet()
}

fn copy_tree(sh: &Shell, from: &Path, to: &Path) -> Result<()> {
    for path in sh.read_dir(from)? {
        let copy = to.join(path.file_name().unwrap_or_default());
        if path.is_dir() {
            copy_tree(sh, &path, &copy)?;
        } else {
            sh.write_file(copy, sh.read_binary_file(path)?)?;
        }
    }
    Ok(())
}
