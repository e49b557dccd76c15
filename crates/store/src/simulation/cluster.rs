//! The replicas of one simulated service: starting and ending them, and sending them requests.

use super::client::Client;
use super::follower::Follower;
use super::model::Model;
use super::one_of;
use super::oracle::Oracle;
use super::workload::Workload;
use crate::clock::Timekeeper;
use crate::command::Command;
use crate::ledger::Ledger;
use crate::ledger::simulated::{SimulatedFile, SimulatedLedger};
use crate::log::Kind;
use crate::log::simulated::{Link, Process, REFUSAL, SimulatedClock, SimulatedLog, Storage};
use crate::pipeline::Tuning;
use crate::{GivenSettings, StorageError, Store};
use parking_lot::Mutex;
use payments::Kinds;
use std::sync::Arc;
use std::time::Duration;
use tokio::task::{JoinHandle, JoinSet};
use tokio::time::{sleep, timeout};
use window::{Config, Millis, Span};

pub(super) struct Cluster {
    pub clock: SimulatedClock,
    pub storage: Arc<Mutex<Storage>>,
    pub ledger: SimulatedFile,
    /// As in a directory or PostgreSQL.
    pub has_ledger: bool,
    pub oracle: Arc<Mutex<Oracle>>,
    pub workload: Workload,
    /// One reads all. Denials are soon dropped here, so the other leaves them out, and misses less.
    pub followers: [Follower; 2],
    pub replicas: Vec<Replica>,
    /// How many replicas there should be.
    pub size: usize,
    /// What a start asks for, and whether that may differ from what is stored.
    pub config: Config,
    pub of_payments: payments::Config,
    pub changes_settings: bool,
    /// The wall clock's offset when it was last right.
    pub right_offset: Millis,
    tuning: Tuning,
}

pub(super) struct Replica {
    pub store: Arc<Store>,
    pub clients: JoinSet<()>,
    process: Process,
    task: JoinHandle<()>,
}

/// The resolution is a width, and whether that coarsens with age.
pub(super) fn any_config(resolution: (Span, bool)) -> Config {
    let mut config = Config::new(Span::from_secs(one_of(&[5, 60, 900, 3_600, 172_800])));
    (config.resolution, config.coarsens_with_age) = resolution;

    config.memory_limit = one_of(&[config.memory_limit, config.memory_limit, 150_000]);
    config
}

pub(super) fn any_payments_config(retention: Span) -> payments::Config {
    let mut config = payments::Config::default();
    config.id_retention = one_of(&[config.id_retention.max(retention), Span::from_secs(3)]);
    let shorter = [Span::from_secs(5), Span::from_secs(600), Span::from_secs(7_200)];
    config.correction_period = one_of(&[one_of(&shorter), config.correction_period]);
    config.denials_kept = one_of(&[0, 5, 40]);
    config
}

impl Cluster {
    pub fn new() -> Self {
        let (kind, size) = one_of(&[
            (Kind::Private, 1),
            (Kind::Private, 1),
            (Kind::Shared, fastrand::usize(1..3)),
            (Kind::Shared, 3),
        ]);
        let (millis, coarsens) = one_of(&[(1, false), (1, true), (10, false), (1_000, false)]);
        let (clock, config) =
            (SimulatedClock::new(), any_config((Span::from_millis(millis), coarsens)));
        let mut storage = Storage::new(kind, clock.clone());
        (storage.is_durable, storage.faults.intensity) =
            (fastrand::u8(..3) > 0, one_of(&[1, 2, 5]));
        let has_ledger = kind == Kind::Private || fastrand::bool();
        storage.note(&format!("with a ledger: {has_ledger}"));
        storage.note(&format!("{size} on {kind:?}, durable: {}, {config:?}", storage.is_durable));
        let of_payments = any_payments_config(config.retention);
        storage.note(&format!("{of_payments:?}"));
        let (storage, model) = (Arc::new(Mutex::new(storage)), Model::new(config, of_payments));
        Self {
            clock,
            ledger: SimulatedFile::default(),
            has_ledger,
            oracle: Arc::new(Mutex::new(Oracle::new(storage.clone(), model))),
            storage,
            workload: Workload::new(config.retention),
            followers: [
                Kinds::ALL,
                Kinds::ALL.without(payments::Kind::Denied).without(payments::Kind::LimitApproached),
            ]
            .map(Follower::new),
            replicas: Vec::new(),
            size,
            config,
            of_payments,
            changes_settings: true,
            right_offset: 0,
            tuning: Tuning {
                min_log_bytes: one_of(&[300, 3_000]),
                part_bytes: one_of(&[200, 2_000]),
                step_items: one_of(&[8, 100]),
                batch_bytes: one_of(&[300, 3_000, 1 << 20]),
                batch_events: one_of(&[20, 200, 1 << 18]),
                slice_pages: one_of(&[1, 1, 32]),
                secret: Some(fastrand::u128(..).to_le_bytes()),
            },
        }
    }

    pub fn note(&self, what: &str) {
        self.storage.lock().note(what);
    }

    pub fn is_shared(&self) -> bool {
        self.storage.lock().kind == Kind::Shared
    }

    pub fn start_one(&mut self) {
        let processes = &mut self.oracle.lock().processes;
        let process = processes.len();
        processes.push(((self.config, self.of_payments), 0));
        self.note(&format!("process {process} starts"));
        let given = GivenSettings {
            window: Some(Span::from_secs(1)),
            id_retention: Some(self.of_payments.id_retention),
            correction_period: Some(self.of_payments.correction_period),
            denials_kept: Some(self.of_payments.denials_kept),
            ..self.config.into()
        };
        // A start without flags must keep what is stored.
        let given = match self.changes_settings {
            true => GivenSettings { changes_replicas: true, ..given },
            false => {
                one_of(&[given, GivenSettings { window: given.window, ..GivenSettings::default() }])
            }
        };
        let time = Timekeeper::new(Arc::new(self.clock.on_another_machine()), !self.is_shared());
        let log = SimulatedLog::new(self.storage.clone(), process);
        let link = Link { storage: self.storage.clone(), process };
        let ledger: Arc<dyn Ledger> = Arc::new(SimulatedLedger { file: self.ledger.clone(), link });
        let (store, task) =
            Store::on_log(log, self.has_ledger.then_some(ledger), given, time, self.tuning);
        self.replicas.push(Replica { store: store.into(), clients: JoinSet::new(), process, task });
    }

    pub async fn kill(&mut self, index: usize) {
        let Replica { mut clients, process, task, .. } = self.replicas.remove(index);
        self.note(&format!("process {process} ends"));
        self.storage.lock().dead.insert(process);
        task.abort();
        clients.abort_all();
        while let Some(ended) = clients.join_next().await {
            pass_on_panic(ended);
        }
    }

    pub async fn stop(&mut self, index: usize) {
        let Replica { store, process, .. } = &self.replicas[index];
        for tries in 0.. {
            let has_stopped = timeout(Duration::from_millis(100), store.close()).await.is_ok();
            if has_stopped || self.storage.lock().dead.contains(process) {
                break;
            }
            assert!(tries < 600, "a replica does not stop");
        }
        self.kill(index).await;
    }

    /// Lets time pass, and takes away the replicas that have died. None may fail without a cause.
    pub async fn pause(&mut self, millis: u64) {
        sleep(Duration::from_millis(millis)).await;
        for index in (0..self.replicas.len()).rev() {
            let is_private = !self.is_shared();
            let Replica { store, clients, process, .. } = &mut self.replicas[index];
            std::iter::from_fn(|| clients.try_join_next()).for_each(pass_on_panic);
            let has_failed = match store.shared.failed.get().map(|error| &**error) {
                None => false,
                Some(StorageError::Damaged { .. }) => true,
                Some(StorageError::Io { cause, .. }) if is_private && cause == REFUSAL => true,
                Some(error) => panic!("a replica failed: {error}"),
            };
            self.oracle.lock().catch_up();
            self.oracle.lock().processes[*process].1 = store.status().clock_step;
            if has_failed || self.storage.lock().dead.contains(process) {
                self.kill(index).await;
            }
        }
    }

    pub fn send(&mut self, index: usize, command: Command) {
        if let Some(client) = self.client(index, Some(&command)) {
            self.replicas[index].clients.spawn(client.write(command));
        }
    }

    pub fn send_any(&mut self, index: usize) {
        let kind = fastrand::u8(..100);
        if kind < 60 {
            let command = self.workload.command();
            return self.send(index, command);
        }
        if kind >= 94 {
            let (follower, Replica { store, clients, .. }) =
                (self.followers[usize::from(kind % 2)].clone(), &mut self.replicas[index]);
            let (store, patience) = (store.clone(), Duration::from_millis(one_of(&[0, 300])));
            return drop(clients.spawn(async move { _ = follower.read(&store, patience).await }));
        }
        let (client, clients) =
            (self.client(index, None).unwrap(), &mut self.replicas[index].clients);
        match kind {
            60 => clients.spawn(client.back_up(self.workload.everything(), self.workload.query())),
            _ => clients.spawn(client.read(self.workload.question())),
        };
    }

    pub fn client(&self, index: usize, command: Option<&Command>) -> Option<Client> {
        let Replica { store, process, .. } = &self.replicas[index];
        let ticket = self.oracle.lock().open(*process, command)?;
        Some(Client { store: store.clone(), oracle: self.oracle.clone(), ticket })
    }
}

fn pass_on_panic(ended: Result<(), tokio::task::JoinError>) {
    if let Err(Ok(panic)) = ended.map_err(tokio::task::JoinError::try_into_panic) {
        std::panic::resume_unwind(panic);
    }
}
