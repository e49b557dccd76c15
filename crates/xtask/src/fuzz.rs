//! Runs and lints the targets in `fuzz/`, which is a workspace of its own.
//!
//! | Target | Verifies that |
//! | --- | --- |
//! | `body` | A one-pass decoder accepts only what `jsonschema` accepts, with the same value |
//! | `snapshot` | Any bytes are refused, or give a state that can be read, written to and swept |
//! | `log` | Any log file is refused, or gives such a state, whose snapshot loads again |
//!
//! A panic, an overflow, 10 s for one input or 256 MiB of memory is a finding. Its input is saved in `fuzz/artifacts`. Fix
//! it and add an ordinary test, since no corpus is committed.
//!
//! Each target makes its own seeds, and keeps its corpus in `target/fuzz/corpus`. `snapshot` and `log` add checksums after
//! mutating, so that changes reach the parsers. Add a new command to `crates/store/src/fuzzing/samples.rs`.

use crate::tools;
use anyhow::Result;
use xshell::{Shell, cmd};

const TARGETS: [&str; 3] = ["body", "snapshot", "log"];

/// An input that takes over 10 s is a finding. Inputs may have any length up to 8 KiB from the start.
const LIMITS: [&str; 3] = ["-timeout=10", "-max_len=8192", "-len_control=0"];

/// Runs the targets named in `only`, or all if it is empty. Each goes on from the corpus of its earlier runs.
pub fn run(sh: &Shell, only: &[String], seconds: u32) -> Result<()> {
    let chosen = tools::chosen("targets", &TARGETS, |name| name, only)?;
    let (cargo_fuzz, dir) = (tools::cargo_fuzz(sh)?, tools::target_dir(sh).join("fuzz"));
    let seconds = seconds.to_string();
    use_product_versions(sh)?;
    for target in chosen {
        let corpus = sh.create_dir(dir.join("corpus").join(target))?;
        // Sanitizers need a nightly compiler, and find nothing in safe Rust.
        cmd!(sh, "{cargo_fuzz} run --sanitizer none --codegen-units 16 --target-dir {dir} {target} {corpus} -- {LIMITS...} -max_total_time={seconds} -print_final_stats=1")
            .env("FUZZ_SEED_DIR", &corpus)
            .run()?;
    }
    Ok(())
}

pub fn lint(sh: &Shell) -> Result<()> {
    let target = tools::target_dir(sh);
    use_product_versions(sh)?;
    cmd!(sh, "cargo fmt --manifest-path fuzz/Cargo.toml --check").run()?;
    // Without its default features, it does not compile libFuzzer.
    cmd!(sh, "cargo clippy --manifest-path fuzz/Cargo.toml --target-dir {target} --no-default-features -- -D warnings").run()?;
    Ok(())
}

/// Cargo then adds the few crates that only the targets need.
fn use_product_versions(sh: &Shell) -> Result<()> {
    Ok(sh.copy_file("Cargo.lock", "fuzz/Cargo.lock")?)
}
