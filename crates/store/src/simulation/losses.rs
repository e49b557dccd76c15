//! A shared storage loses data under running replicas, and none of what they answered may go with it.
//!
//! The log forks here, so no single order of writes can judge the answers. Each payment has a card and an id of its
//! own instead, and is sent until it is answered. In the end each must count exactly once.

use super::follower::Follower;
use super::one_of;
use super::phases::NETWORK;
use crate::clock::Timekeeper;
use crate::log::Kind;
use crate::log::simulated::{
    Fault, LONGEST_CALL, LONGEST_ROLL_CALL, SimulatedClock, SimulatedLog, Storage,
};
use crate::pipeline::Tuning;
use crate::{GivenSettings, Store};
use controls::{Block, Edit};
use parking_lot::Mutex;
use payments::{Kinds, Request};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;
use tokio::task::JoinSet;
use tokio::time::sleep;
use window::{Amount, Name, Span};

const RETENTION: Span = Span::from_secs(86_400);

struct Service {
    storage: Arc<Mutex<Storage>>,
    replicas: Vec<Arc<Store>>,
    tuning: Tuning,
    /// The cards whose block has been answered, and the number of payments that were sent.
    blocked: Arc<Mutex<Vec<Name>>>,
    payments: u64,
    clients: JoinSet<()>,
    follower: Follower,
}

async fn pause(millis: u64) {
    sleep(Duration::from_millis(millis)).await;
}

fn payment(id: String, card: &Name) -> Request {
    let keys = [card.clone()].into_iter().collect();
    Request::new(Some(id.into()), Amount::default(), None, keys, None)
}

fn block(key: &Name) -> Edit {
    Edit::Block { key: key.clone(), block: Block::default() }
}

/// Tries one replica after another.
async fn until_answered<T, E, F: Future<Output = Result<T, E>>>(
    replicas: &[Arc<Store>],
    send: impl Fn(Arc<Store>) -> F,
) -> T {
    for _ in 0..2_000 {
        if let Ok(answer) = send(replicas[fastrand::usize(..replicas.len())].clone()).await {
            return answer;
        }
        pause(100).await;
    }
    panic!("no replica answers")
}

impl Service {
    async fn new(size: usize, min_log_bytes: u64) -> Self {
        let mut service = Self {
            storage: Arc::new(Mutex::new(Storage::new(Kind::Shared, SimulatedClock::new()))),
            replicas: Vec::new(),
            tuning: Tuning { min_log_bytes, secret: Some([7; 16]), ..Tuning::default() },
            blocked: Arc::default(),
            payments: 0,
            clients: JoinSet::new(),
            follower: Follower::new(Kinds::ALL),
        };
        (0..size).for_each(|_| service.start_one());
        service.block("card:first".into());
        service.settle().await;
        service
    }

    fn start_one(&mut self) {
        let clock = self.storage.lock().clock.on_another_machine();
        let log = SimulatedLog::new(self.storage.clone(), self.replicas.len());
        let given = GivenSettings { retention: Some(RETENTION), ..GivenSettings::default() };
        let time = Timekeeper::new(Arc::new(clock), false);
        self.replicas.push(Store::on_log(log, None, given, time, self.tuning).0.into());
    }

    fn block(&mut self, card: Name) {
        let (replicas, blocked) = (self.replicas.clone(), self.blocked.clone());
        self.clients.spawn(async move {
            let card = &card;
            until_answered(&replicas, |store| async move {
                store.edit(block(card), Default::default(), Some("admin".into())).await
            })
            .await;
            blocked.lock().push(card.clone());
        });
    }

    /// Pays with a card of its own, by a decision or a plain write.
    fn pay(&mut self) {
        self.payments += 1;
        let (replicas, name) = (self.replicas.clone(), format!("card:{}", self.payments));
        let (request, is_plain) = (payment(name.clone(), &name.into()), fastrand::bool());
        self.clients.spawn(async move {
            let (request, sent) = (&request, request.transaction());
            if is_plain {
                until_answered(&replicas, |store| async move {
                    store.record(vec![sent.clone()], None, None).await
                })
                .await;
            } else {
                let decide = |store: Arc<Store>| async move {
                    store.decide(request.clone(), Some("acquirer".into())).await
                };
                assert!(until_answered(&replicas, decide).await.is_allowed());
            }
        });
    }

    fn try_stolen_card(&mut self) {
        let card = self.blocked.lock().last().unwrap().clone();
        let store = self.replicas[fastrand::usize(..self.replicas.len())].clone();
        self.clients.spawn(async move {
            let ruling = store
                .decide(payment(fastrand::u64(..).to_string(), &card), Some("acquirer".into()))
                .await;
            assert!(!ruling.is_ok_and(|ruling| ruling.is_allowed()), "{card} was blocked");
        });
    }

    fn follow(&mut self) {
        let (follower, store) =
            (self.follower.clone(), self.replicas[fastrand::usize(..self.replicas.len())].clone());
        self.clients.spawn(async move { _ = follower.read(&store, Duration::ZERO).await });
    }

    async fn traffic(&mut self, bursts: u32) {
        for _ in 0..bursts {
            match fastrand::u8(..4) {
                0 => self.block(format!("card:stolen-{}", fastrand::u64(..)).into()),
                1 => self.try_stolen_card(),
                _ => self.pay(),
            }
            self.follow();
            pause(one_of(&[0, 1, 10, 200])).await;
        }
    }

    async fn answer_all(&mut self) {
        while let Some(ended) = self.clients.join_next().await {
            ended.unwrap();
        }
    }

    /// Ends the faults. Every replica must then hold all that was answered, and nothing twice.
    async fn settle(&mut self) {
        self.storage.lock().faults.allowed.clear();
        self.answer_all().await;
        sleep(LONGEST_CALL).await;
        let blocked = self.blocked.lock().clone();
        for replica in self.replicas.chunks(1) {
            let count = |store: Arc<Store>| async move {
                store.read(|engine| engine.totals(RETENTION).unwrap()).await
            };
            let totals = until_answered(replica, count).await;
            assert_eq!(totals.iter().map(|(_, total)| total.count()).sum::<u64>(), self.payments);
            for card in &blocked {
                let request = &payment("try".into(), card);
                let ask = |store: Arc<Store>| async move { store.dry_run(request).await };
                assert!(!until_answered(replica, ask).await.is_allowed(), "{card} was blocked");
            }
            self.follower.catch_up(&replica[0]).await;
            self.follower.assert_has_each_once(&replica[0]).await;
        }
    }

    fn lose_data(&mut self) {
        let storage = &mut *self.storage.lock();
        let fault = one_of(&[Fault::Flush, Fault::Eviction, Fault::Failover]);
        storage.note(&format!("{fault:?}"));
        match fault {
            Fault::Flush => storage.flush(),
            Fault::Eviction => storage.evict(),
            _ => storage.lose_tail(),
        }
    }

    /// Stops one replica for longer than the others wait for it.
    async fn without(&mut self, index: usize, meanwhile: impl AsyncFnOnce(&mut Self)) {
        self.storage.lock().paused = Some(index);
        let paused = self.replicas.remove(index);
        meanwhile(self).await;
        self.answer_all().await;
        self.follow();
        self.answer_all().await;
        self.replicas.insert(index, paused);
        self.storage.lock().paused = None;
    }

    /// Leaves the last replica as the only one that holds a block and a payment.
    async fn get_ahead_of_the_first(&mut self) {
        self.storage.lock().sync();
        self.without(0, async |service| {
            service.block("card:latest".into());
            service.pay();
        })
        .await;
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let notes = &self.storage.lock().notes;
            println!("{}", notes[notes.len().saturating_sub(200)..].join("\n"));
        }
    }
}

fn with_seeds(life: impl AsyncFn()) {
    let seeds = std::env::var("SIMULATION_SEEDS").map_or(6, |text| text.parse().unwrap());
    for seed in 0..seeds {
        fastrand::seed(seed);
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        let runtime = runtime.enable_time().start_paused(true).build().unwrap();
        let outcome = catch_unwind(AssertUnwindSafe(|| runtime.block_on(life())));
        assert!(outcome.is_ok(), "seed {seed} fails: replay it with `cargo xtask ci simulation`");
    }
}

#[test]
fn no_answered_write_is_lost_and_no_blocked_card_is_allowed() {
    with_seeds(async || {
        let mut service = Service::new(fastrand::usize(1..4), one_of(&[300, 1 << 20])).await;
        for _ in 0..4 {
            {
                let faults = &mut service.storage.lock().faults;
                // A replica that stands still may be the only one with the state, and unknown to a fresh one.
                faults.allowed = NETWORK.iter().copied().filter(|f| *f != Fault::Sleep).collect();
                faults.intensity = one_of(&[0, 1]);
            }
            service.traffic(20).await;
            service.storage.lock().sync();
            service.traffic(20).await;
            service.lose_data();
            if fastrand::bool() {
                service.start_one();
            }
            service.traffic(40).await;
            service.settle().await;
        }
    });
}

#[test]
fn a_replica_with_an_older_state_serves_nobody_while_it_waits_for_one_with_a_newer() {
    with_seeds(async || {
        let mut service = Service::new(2, 1 << 20).await;
        service.get_ahead_of_the_first().await;
        service.lose_data();
        service
            .without(1, async |service| {
                for _ in 0..LONGEST_ROLL_CALL / 2_000 {
                    let request = payment("try".into(), &"card:latest".into());
                    let ruling = service.replicas[0].dry_run(&request).await;
                    assert!(!ruling.is_ok_and(|ruling| ruling.is_allowed()));
                    pause(200).await;
                }
            })
            .await;
        service.settle().await;
    });
}

#[test]
fn a_replica_that_returns_after_the_roll_call_merges_what_the_others_answered() {
    with_seeds(async || {
        let mut service = Service::new(2, 1 << 20).await;
        service.get_ahead_of_the_first().await;
        service.storage.lock().lose_tail();
        service
            .without(1, async |service| {
                service.block("card:meanwhile".into());
                // The first repeats the payment that this branch has lost, as a sender's retry would.
                service.payments -= 1;
                (0..10).for_each(|_| service.pay());
            })
            .await;
        service.settle().await;
    });
}

#[test]
fn what_a_fresh_replica_answers_on_the_empty_storage_lifts_no_block() {
    with_seeds(async || {
        let mut service = Service::new(1, 1 << 20).await;
        service.storage.lock().flush();
        service.storage.lock().paused = Some(0);
        service.start_one();
        service
            .without(0, async |service| {
                let (fresh, card) = (&service.replicas[0], Name::from("card:first"));
                // Refused decisions are logged, and soon trimmed behind an empty snapshot.
                for _ in 0..100 {
                    assert!(
                        fresh
                            .decide(payment("refused".into(), &card), Some("acquirer".into()))
                            .await
                            .is_err()
                    );
                    pause(100).await;
                }
                pause(5_000).await;
                let unblock = || Edit::Unblock { key: card.clone() };
                for edit in [unblock(), block(&card), unblock()] {
                    fresh.edit(edit, Default::default(), Some("admin".into())).await.unwrap();
                }
                service.block("card:meanwhile".into());
                service.pay();
            })
            .await;
        service.settle().await;
    });
}

#[test]
fn branches_that_cannot_be_merged_stop_every_replica_until_one_is_given_up() {
    with_seeds(async || {
        let mut service = Service::new(2, 300).await;
        service.get_ahead_of_the_first().await;
        service.storage.lock().lose_tail();
        service
            .without(1, async |service| {
                (0..50).for_each(|_| service.pay());
                service.answer_all().await;
                pause(5_000).await;
                assert_eq!(service.storage.lock().size().0, 0, "the log is trimmed");
            })
            .await;
        pause(60_000).await;
        assert!(service.replicas.iter().all(|replica| replica.ready().is_err()));

        service.replicas.remove(0).close().await;
        service.storage.lock().flush();
        service.payments -= 50;
        service.settle().await;
    });
}
