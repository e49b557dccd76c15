//! What can go wrong, how often it does, and how often it has.

use std::collections::BTreeMap;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fault {
    LostRequest,
    /// It arrives after its sender has given up.
    LateRequest,
    LostReply,
    LateReply,
    /// A process stands still for seconds, which is long enough for the log to be trimmed past it.
    Sleep,
    Kill,
    KillInSnapshot,
    KillInReplacement,
    KillOnProbation,
    /// A process dies once the ledger has stored a batch, and before the log says so.
    KillInLedger,
    SlowLedger,
    /// A read or a write of the ledger fails.
    LedgerFailure,
    /// A process dies in an append, and the entry is dropped.
    TornWrite,
    CleanStop,
    DamagedSnapshot,
    Full,
    ReadOnly,
    Outage,
    /// Valkey takes writes that its own replicas do not confirm.
    Unreplicated,
    /// A directory takes no write until a snapshot covers what the sync may have lost.
    FailedSync,
    /// A shared log goes back to its last sync, as with an older dump too.
    Failover,
    Flush,
    /// One of a shared log's keys is gone.
    Eviction,
    PowerCut,
    BriefStep,
    JoinDuringStep,
    LastingStepForward,
    LastingStepBack,
    WrongClockStart,
    WrongRetentionStart,
    /// A bug in the log's own code. Only the tests of crashes ask for it.
    Panic,
}

#[derive(Default)]
pub(crate) struct Faults {
    /// Those that may happen just now.
    pub allowed: Vec<Fault>,
    /// Multiplies every chance.
    pub intensity: u32,
    pub counts: BTreeMap<Fault, u64>,
}

impl Faults {
    /// Draws at most one of the candidates, each of which comes with its chance in a thousand.
    pub fn draw(&mut self, candidates: &[(Fault, u32)]) -> Option<Fault> {
        let strikes = |(fault, chance): &(Fault, u32)| {
            self.allowed.contains(fault) && fastrand::u32(..1_000) < chance * self.intensity
        };
        let (fault, _) = candidates.iter().copied().find(strikes)?;
        self.count(fault);
        Some(fault)
    }

    pub fn count(&mut self, fault: Fault) {
        *self.counts.entry(fault).or_default() += 1;
    }
}
