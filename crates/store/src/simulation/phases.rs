//! What scenarios are made of: traffic under faults, recovery, and waiting.

use super::cluster::{Cluster, Replica};
use super::follower::assert_replay_gives;
use super::one_of;
use super::questions::Question;
use super::workload::KEYS;
use crate::command::Command;
use crate::log::simulated::Fault::{self, *};
use crate::log::simulated::LONGEST_CALL;
use crate::{Clock, Settings, format, frame};
use controls::Edit;
use payments::{FeedQuery, Kind, Kinds, Query};
use window::{Millis, Span};

pub(super) const MINUTE: Millis = 60_000;

pub(super) const NETWORK: &[Fault] = &[LostRequest, LateRequest, LostReply, LateReply, Sleep];
pub(super) const KILLS: &[Fault] =
    &[Kill, KillInSnapshot, KillInReplacement, KillOnProbation, KillInLedger, TornWrite, CleanStop];
pub(super) const REFUSALS: &[Fault] =
    &[Full, ReadOnly, Outage, Unreplicated, FailedSync, SlowLedger, LedgerFailure];
pub(super) const LOSSES: &[Fault] = &[Failover, PowerCut, DamagedSnapshot];

/// The faults that strike between calls, with their chances in a thousand for each burst of requests.
const OF_ANY_KIND: [(Fault, u32); 4] = [(Kill, 3), (CleanStop, 3), (Full, 6), (ReadOnly, 3)];
const OF_VALKEY: [(Fault, u32); 3] = [(Failover, 12), (Outage, 3), (Unreplicated, 4)];
const OF_DIRECTORY: [(Fault, u32); 2] = [(PowerCut, 8), (FailedSync, 3)];

/// Apart from its version vector and its audit trail, a snapshot of nothing is smaller than this, even if it names every key that was not
/// yet swept.
const EMPTY_SNAPSHOT_BYTES: usize = 340;

impl Cluster {
    /// Sends bursts of requests, while these faults strike and dead replicas are started again.
    pub async fn traffic(&mut self, bursts: u32, faults: &[&[Fault]]) {
        self.storage.lock().faults.allowed = faults.concat();
        for _ in 0..bursts {
            if self.replicas.len() < self.size && fastrand::u8(..4) == 0 {
                self.start_one();
            }
            self.strike().await;
            self.workload.clocks = [self.clock.now(), self.clock.steady() + self.right_offset];
            self.workload.maker.known = self.oracle.lock().definitions();
            for _ in 0..fastrand::usize(..6) * self.replicas.len().min(1) {
                self.send_any(fastrand::usize(..self.replicas.len()));
            }
            self.pause(one_of(&[0, 1, 2, 10, 40, 200])).await;
        }
    }

    async fn strike(&mut self) {
        let index = fastrand::usize(..self.replicas.len().max(1));
        let mut risks =
            [&OF_ANY_KIND[..], if self.is_shared() { &OF_VALKEY } else { &OF_DIRECTORY }].concat();
        let Some(Replica { store, .. }) = self.replicas.get(index) else { return };
        if store.shared.lock().machine.probation_at(self.clock.now()).is_some() {
            risks.push((KillOnProbation, 3));
        }
        let fault = self.storage.lock().faults.draw(&risks);
        fault.inspect(|fault| self.note(&format!("{fault:?}")));
        match fault {
            Some(Kill | KillOnProbation) => self.kill(index).await,
            Some(CleanStop) => self.stop(index).await,
            Some(PowerCut) => {
                self.kill(index).await;
                self.storage.lock().lose_tail();
            }
            // One that loses answered writes forks the log, which is the subject of `losses`.
            Some(Failover) if self.storage.lock().is_durable => self.storage.lock().lose_tail(),
            Some(Failover) => {}
            Some(FailedSync) => self.storage.lock().fail_sync(),
            Some(condition) => self.storage.lock().condition = Some(condition),
            None if fastrand::u8(..6) > 0 => {}
            None => {
                let mut storage = self.storage.lock();
                storage.condition = None;
                storage.sync();
            }
        }
    }

    pub fn end_faults(&mut self) {
        let mut storage = self.storage.lock();
        (storage.faults.allowed, storage.condition) = (Vec::new(), None);
    }

    /// Ends the faults. Every replica must then turn ready, leave no request hanging, and agree with the model.
    pub async fn recover(&mut self) {
        self.end_faults();
        self.turn_ready().await;
        // Calls that are under way may yet arrive, and a replica may yet find that it has to rebuild.
        self.pause(LONGEST_CALL.as_millis() as u64).await;
        self.turn_ready().await;
        for index in 0..self.size {
            let reads = self.judged("reads");
            self.client(index, None).unwrap().read(self.workload.everything()).await;
            assert_eq!(self.judged("reads"), reads + 1, "a ready replica does not answer");
            let all = Query { limit: usize::MAX, ..Query::default() };
            for question in [Question::Controls, Question::Payments(all, 0), self.workload.known()]
            {
                self.client(index, None).unwrap().read(question).await;
            }
            assert_eq!(self.replicas[index].store.status().settings.config, self.config);
        }
        self.changes_settings = false;
        self.storage.lock().sync();
        self.check_feed().await;
    }

    async fn check_feed(&mut self) {
        let store = self.replicas[fastrand::usize(..self.size)].store.clone();
        let (mut events, settled) = (Vec::new(), store.shared.lock().published);
        for follower in self.followers.iter().rev() {
            events = follower.assert_has_each_once(&store).await;
        }
        let mut oracle = self.oracle.lock();
        let may_go_back =
            !self.storage.lock().is_durable || oracle.judged.contains_key("undone starts");
        assert!(
            may_go_back || self.followers.iter().all(|own| own.stored.lock().rewinds == 0),
            "a reader was wound back"
        );
        let book = &store.shared.lock().machine.book;
        // Otherwise a hold may have expired since the events were read.
        if !book.has_unsettled() && Some(book.settled()) == settled {
            let query = FeedQuery {
                kinds: Kinds::OF_PAYMENTS.without(Kind::Denied),
                key: None,
                control: None,
                is_backwards: false,
                limit: 1,
            };
            assert_replay_gives(&oracle.model_at(book.now()), &events, book.losses(&query).0);
            oracle.count("replays of the feed");
        }
    }

    pub async fn turn_ready(&mut self) {
        let wanted = (self.config, self.of_payments);
        let is_ready = |Replica { store, clients, .. }: &Replica| {
            let Settings { config, payments, .. } = store.status().settings;
            store.ready().is_ok() && clients.is_empty() && (config, payments) == wanted
        };
        for tries in 0.. {
            (self.replicas.len()..self.size).for_each(|_| self.start_one());
            if self.replicas.iter().all(is_ready) {
                break;
            }
            assert!(tries < 600, "a replica does not turn ready, or leaves a request hanging");
            self.pause(200).await;
        }
    }

    fn judged(&self, kind: &str) -> u64 {
        self.oracle.lock().judged.get(kind).copied().unwrap_or(0)
    }

    /// Ends every replica, cleanly or not, and waits until none of their calls can still arrive.
    pub async fn shut_down(&mut self) {
        self.end_faults();
        while !self.replicas.is_empty() {
            if fastrand::bool() { self.stop(0).await } else { self.kill(0).await }
        }
        self.pause(LONGEST_CALL.as_millis() as u64).await;
    }

    /// Jumps the clocks, with a few ticks after every minute or two.
    pub async fn wait(&mut self, millis: Millis) {
        let end = self.clock.steady() + millis;
        while let left @ 1.. = end - self.clock.steady() {
            self.pause(600).await;
            self.clock.jump(left.min(2 * MINUTE));
        }
        self.pause(600).await;
    }

    /// Every replica must come to go by the wall clock. A kill may have restarted the five minutes for that.
    pub async fn follow_clock(&mut self) {
        self.recover().await;
        let has_step = |replica: &Replica| replica.store.status().clock_step != 0;
        for minutes in (0..).step_by(2) {
            if !self.replicas.iter().any(has_step) {
                break;
            }
            assert!(minutes < 14, "a lasting step is not followed");
            self.wait(2 * MINUTE).await;
        }
        self.recover().await;
        self.right_offset = self.clock.offset();
        self.oracle.lock().expect_offsets(self.right_offset, self.right_offset);
    }

    /// Logs an entry, so that the storage knows the time, and holds something unless the memory is full.
    pub async fn write_one(&mut self) {
        for command in [vec![self.workload.transaction(1, true)], Vec::new()].map(Command::Record) {
            self.client(0, Some(&command)).unwrap().write(command).await;
        }
        self.storage.lock().sync();
    }

    /// Time alone must free the ids. Controls, blocks and denials stay until they are deleted.
    async fn delete_controls(&mut self, longest: Span) {
        // A hold may have outlived a shortened correction period.
        let longest_hold = self.workload.maker.spans.iter().copied().max().unwrap();
        self.clock.jump(
            longest.max(self.of_payments.correction_period).millis().max(longest_hold) + MINUTE,
        );
        self.pause(8_000).await;
        for Replica { store, .. } in &self.replicas {
            assert_eq!(store.usage().ids, 0, "ids stay for ever");
        }
        let none = Edit::ReplaceAll { definitions: Vec::new(), may_reset: true };
        let edits = KEYS.into_iter().map(|key| Edit::Unblock { key: key.into() }).chain([none]);
        for command in edits.map(|edit| Command::Edit(edit.into())).chain([Command::Clear]) {
            self.client(0, Some(&command)).unwrap().write(command).await;
        }
        self.pause(8_000).await;
    }

    /// Once all has expired, the storage must shrink to one empty snapshot and then be left alone.
    pub async fn expire_all(&mut self) {
        self.note("expiry");
        let longest = self.config.retention.max(self.of_payments.id_retention);
        if self.workload.has_controls {
            self.delete_controls(longest).await;
        }
        self.clock.jump(longest.millis() + 31 * MINUTE);
        self.pause(if self.has_ledger { 25_000 } else { 8_000 }).await;
        assert!(self.ledger.is_empty(), "payments stay in the ledger");
        let (published, (entries, bytes)) = {
            let storage = self.storage.lock();
            (storage.published, storage.size())
        };
        let of_version =
            format::to_bytes(&self.replicas[0].store.shared.lock().machine.version).len();
        let parts = self.replicas[0].store.shared.lock().machine.book.parts_of_feed();
        let of_feed: usize = parts.map(|part| frame::HEADER_BYTES + 1 + part.len()).sum();
        assert!(
            entries == 0 && bytes < EMPTY_SNAPSHOT_BYTES + of_version + of_feed,
            "{entries} entries and {bytes} bytes stay"
        );
        self.pause(3_000).await;
        assert_eq!(
            self.storage.lock().published,
            published,
            "an idle service keeps storing snapshots"
        );
    }
}
