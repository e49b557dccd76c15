//! Development tasks, run as `cargo xtask <task>`.

mod alerts;
mod baseline;
mod bench;
mod browser;
mod ci;
mod clients;
mod contract;
mod decoders;
mod fuzz;
mod generate;
mod image;
mod install;
mod lint;
mod pipeline;
mod postgres;
#[path = "../../bench/src/process.rs"]
mod process;
mod readme;
mod rules;
mod server;
mod simulate;
mod storages;
mod tools;

use anyhow::Result;
use clap::Parser;
use std::path::Path;
use xshell::Shell;

/// Development tasks for realtime-statistic.
#[derive(Parser)]
enum Task {
    /// Lint the contract and regenerate all that derives from it (needs Java, Node and Python)
    Generate {
        /// Change nothing, and fail if the committed output differs
        #[arg(long)]
        check: bool,
    },
    /// Generate the TypeScript, Python and Go clients under target/clients
    Clients,
    /// Run schemathesis against the real binary, and compare the contract with its baseline
    Contract,
    /// Test the dashboard and Swagger UI in Chromium
    Browser {
        /// Run only these files of checks/browser, named without `.test.ts`
        only: Vec<String>,
    },
    /// At a release, make today's contracts the baselines
    Baselines,
    /// Serve redirect-rules and its Swagger UI on moto, with a sample target (needs Python)
    RulesDev {
        /// The port to listen on, on loopback
        #[arg(long, default_value_t = 3_000)]
        port: u16,
    },
    /// Build redirect-rules as target/lambda/redirect-rules.zip (needs Linux and Python)
    RulesZip,
    /// Run every check
    Ci {
        /// Run only these checks
        only: Vec<String>,
        /// Report the Rust tests in target/nextest/junit/results.xml (needs cargo-nextest)
        #[arg(long)]
        junit: bool,
    },
    /// Run the store on a simulated log and clock under faults, against a naive model
    Simulate {
        /// Go on until this many faults have been injected
        #[arg(long, default_value_t = 100_000)]
        faults: u64,
        /// The first seed [default: a random one]
        #[arg(long)]
        seed: Option<u64>,
        /// Plant some bugs in a copy of the store, and fail unless each is found
        #[arg(long, conflicts_with_all = ["faults", "seed"])]
        planted: bool,
    },
    /// Fuzz the parsers in process (needs a C++ compiler)
    Fuzz {
        /// Run only these targets
        only: Vec<String>,
        /// How long each target runs
        #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
        seconds: u32,
    },
    /// Measure the release build on loopback (needs wrk, redis-server and two cores)
    Bench {
        /// Run only these benchmarks
        only: Vec<String>,
        /// How often each contender takes a turn
        #[arg(long, default_value_t = 7)]
        rounds: usize,
    },
}

fn main() -> Result<()> {
    let task = Task::parse();
    let sh = Shell::new()?;
    sh.change_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize()?);
    tools::prepare_environment(&sh);
    match task {
        Task::Generate { check } => generate::run(&sh, check),
        Task::Clients => clients::generate(&sh).map(drop),
        Task::Contract => contract::run(&sh),
        Task::Browser { only } => browser::run(&sh, &only),
        Task::Baselines => baseline::renew(&sh),
        Task::RulesDev { port } => rules::dev(&sh, port),
        Task::RulesZip => rules::zip(&sh),
        Task::Ci { only, junit } => ci::run(&sh, &only, junit),
        Task::Simulate { planted: true, .. } => simulate::find_planted(&sh),
        Task::Simulate { faults, seed, .. } => {
            simulate::run(&sh, seed.unwrap_or_else(|| fastrand::u32(..).into()), faults)
        }
        Task::Fuzz { only, seconds } => fuzz::run(&sh, &only, seconds),
        Task::Bench { only, rounds } => bench::run(&sh, &only, rounds),
    }
}
