//! A directory of format 1. It does not say which settings it was written with, so its content has to.

use super::Migrate;
use super::database::{Commit, Database, FILES};
use super::facts::Fact;
use crate::log::directory::{Claim, DirectoryLog};
use crate::log::{Log, LogError};
use crate::machine::Machine;
use crate::{GivenSettings, Settings, StorageError};
use std::path::Path;
use window::{Engine, Millis, Span};

/// The longest retention that could be set.
const LONGEST: Span = Span::from_secs(366 * 24 * 60 * 60);

/// A commit was deleted well within this time of its expiry.
const TRIMMING_LAG: Millis = 10_000;

/// Sweeping visits every key, so it is done once for this many records.
const RECORDS_PER_SWEEP: usize = 500_000;

impl Migrate for DirectoryLog {
    async fn unmigrated(&mut self, given: GivenSettings) -> Result<Option<Machine>, LogError> {
        let read = move |claim: &Claim| {
            holds_format_1(claim)?.then(|| read(&claim.path, given)).transpose()
        };
        let machine = self.with_claim(read).await?;
        if machine.is_none() {
            // This refuses a damaged directory, where the old files may be the last copy.
            self.contents().await?;
            self.with_claim(|claim| {
                // One that stays is harmless, and the next start tries again.
                FILES.iter().for_each(|name| drop(std::fs::remove_file(claim.path.join(name))));
                Ok(())
            })
            .await?;
        }
        Ok(machine)
    }
}

/// Format 1 holds until the `format` file says otherwise, whatever an interrupted migration has left.
fn holds_format_1(claim: &Claim) -> Result<bool, StorageError> {
    let has_files = || FILES.iter().any(|name| claim.path.join(name).exists());
    if !claim.format()?.map_or_else(has_files, |version| version == 1) {
        return Ok(false);
    }
    // A migration leaves no log until it has taken effect. One that is there anyway has a history of its own, which
    // must neither be deleted nor be replayed onto the migrated state.
    let Some(later) = claim.format_of_log()? else { return Ok(true) };
    let cause = format!(
        "it holds both format 1 and format {later}, as when one was copied over the other. To go on with facts.db, \
         move log-*, snapshot-* and watermark away. To go on with those, write {later} into the file named format"
    );
    Err(StorageError::io(&claim.path, cause))
}

/// The state as of the last commit. No clock is read, so a wrong one cannot make it drop anything.
fn read(directory: &Path, given: GivenSettings) -> Result<Machine, StorageError> {
    let (database, mut survey) = (Database::open(directory)?, Survey::default());
    database.scan(|commit| {
        survey.add(&commit);
        Ok(())
    })?;
    let settings = survey.settings(given);
    // Beyond its settings, the snapshot holds what fits in memory, for a start on probation to bring back.
    let mut wide = settings;
    wide.config.retention = wide.config.retention.max(survey.span());
    wide.payments.id_retention = wide.payments.id_retention.max(survey.span());
    let (mut machine, mut unswept) = (Machine::new(Engine::new(wide.config), wide), 0);
    database.scan(|commit| {
        unswept += commit.facts.iter().map(|fact| fact.transactions().len()).sum::<usize>();
        commit.facts.into_iter().for_each(|fact| fact.apply_to(&mut machine));
        if unswept >= RECORDS_PER_SWEEP {
            unswept = 0;
            super::sweep(&mut machine);
        }
        if machine.book.bytes() >= settings.config.memory_limit && machine.settings != settings {
            machine.convert(settings).map_err(|fault| StorageError::io(directory, fault))?;
        }
        Ok(())
    })?;
    machine.settings = settings;
    if survey.outlasts(&settings) {
        let retention = settings.config.retention;
        let kept = machine.transactions_within(retention, survey.last_at);
        tracing::warn!(
            "the directory was written with a longer retention or id retention: --retention={retention} drops {} transactions",
            survey.records.saturating_sub(kept)
        );
    }
    Ok(machine)
}

/// What the commits since the last clearing show.
#[derive(Default)]
struct Survey {
    /// The time of the first commit, and whether it has ids.
    first: Option<(Millis, bool)>,
    last_at: Millis,
    /// How old the oldest transaction was when it was accepted.
    highest_age: Millis,
    records: u64,
}

impl Survey {
    fn add(&mut self, commit: &Commit) {
        for fact in &commit.facts {
            let Fact::Recorded { at, transactions, .. } = fact else {
                *self = Self::default();
                continue;
            };
            self.first.get_or_insert((commit.at, commit.has_ids));
            let timestamps = transactions.iter().filter_map(|each| each.timestamp);
            let ages = timestamps.map(|timestamp| at.saturating_sub(timestamp.millis()));
            self.highest_age = ages.fold(self.highest_age, Millis::max);
            (self.last_at, self.records) = (*at, self.records + transactions.len() as u64);
        }
    }

    /// No transaction was older than this at the last commit.
    fn span(&self) -> Span {
        let logged = self.first.map_or(0, |(at, _)| self.last_at - at);
        LONGEST.min(Span::from_millis(
            (logged + self.highest_age + TRIMMING_LAG).max(0).unsigned_abs(),
        ))
    }

    /// Whether the directory holds something that would have been refused or deleted under these settings.
    fn outlasts(&self, Settings { config, payments, .. }: &Settings) -> bool {
        let has_old_commit = self.first.is_some_and(|(at, has_ids)| {
            let lifetime =
                if has_ids { config.reach().max(payments.id_retention) } else { config.reach() };
            self.last_at - at > lifetime.millis() + TRIMMING_LAG
        });
        has_old_commit || self.highest_age >= config.retention.millis()
    }

    /// Where the directory shows a longer retention than the default, and none is given, nothing may be dropped.
    fn settings(&self, mut given: GivenSettings) -> Settings {
        let name = match self.outlasts(&given.or_defaults()) {
            true if given.retention.is_none() => {
                given.retention = Some(LONGEST);
                "--retention"
            }
            true if given.id_retention.is_none()
                && self.first.is_some_and(|(_, has_ids)| has_ids) =>
            {
                given.id_retention = Some(LONGEST);
                "--id-retention"
            }
            _ => {
                let settings = given.or_defaults();
                if given.retention.is_none() && self.records > 0 {
                    tracing::warn!(
                        "the directory does not say which --retention it was written with, so that is now {}. \
                         If it was longer, start with it within five minutes, or older transactions are deleted",
                        settings.config.retention
                    );
                }
                return settings;
            }
        };
        tracing::warn!(
            "the directory was written with a longer {name} than the default, and does not say how long. \
             It is now {LONGEST}, so that nothing is dropped: start once with the {name} that you want"
        );
        given.or_defaults()
    }
}
