//! A panic in a background task fails the store, and leaves nobody waiting.

use super::phases::MINUTE;
use crate::clock::Timekeeper;
use crate::log::Kind;
use crate::log::simulated::{Fault, SimulatedClock, SimulatedLog, Storage};
use crate::pipeline::Tuning;
use crate::{GivenSettings, NotWritten, StorageError, Store, WriteError};
use parking_lot::Mutex;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::timeout;
use window::{Engine, Transaction};

/// The next append, and the next chunk of a snapshot, panic.
async fn about_to_panic(kind: Kind) -> (Store, SimulatedClock) {
    fastrand::seed(0);
    let clock = SimulatedClock::new();
    let storage = Arc::new(Mutex::new(Storage::new(kind, clock.clone())));
    let time = Timekeeper::new(Arc::new(clock.clone()), kind == Kind::Private);
    let log = SimulatedLog::new(storage.clone(), 0);
    let (store, _) = Store::on_log(log, None, GivenSettings::default(), time, Tuning::default());
    store.restored().await.unwrap();
    store.record(vec![Transaction::default()], None, None).await.unwrap();
    let faults = &mut storage.lock().faults;
    (faults.allowed, faults.intensity) = (vec![Fault::Panic], 1);
    (store, clock)
}

async fn assert_has_crashed(store: &Store) {
    assert!(matches!(*store.failed().await, StorageError::Crashed(_)));
    assert!(store.ready().is_err());
    assert!(matches!(
        store.clear(Default::default(), None).await,
        Err(WriteError::NotWritten(NotWritten::Unavailable(_)))
    ));
    assert!(store.read(Engine::now).await.is_err());
    assert!(store.backup(None).await.is_err());
    store.close().await;
}

/// The time is paused, so this ends at once if `work` waits for something that never comes.
async fn without_hanging(work: impl Future<Output = ()>) {
    timeout(Duration::from_secs(60), work).await.expect("something hangs");
}

#[tokio::test(start_paused = true)]
async fn a_panic_in_the_pipeline_answers_the_requests_of_its_round_and_those_that_wait() {
    for kind in [Kind::Private, Kind::Shared] {
        let (store, _) = about_to_panic(kind).await;
        // The first fills an entry, so the second stays in the inbox.
        let write = |count| store.record(vec![Transaction::default(); count], None, None);
        without_hanging(async {
            let (taken, waiting, read) =
                tokio::join!(write(60_000), write(1), store.read(Engine::now));
            assert!(matches!(
                (taken, waiting),
                (
                    Err(WriteError::NotWritten(NotWritten::Unavailable(_))),
                    Err(WriteError::NotWritten(NotWritten::Unavailable(_)))
                )
            ));
            assert_eq!(read.is_err(), kind == Kind::Shared);
            assert_has_crashed(&store).await;
        })
        .await;
    }
}

#[tokio::test(start_paused = true)]
async fn a_panic_in_the_snapshot_task_fails_the_store() {
    for kind in [Kind::Private, Kind::Shared] {
        let (store, clock) = about_to_panic(kind).await;
        // All expires, which calls for a snapshot.
        clock.jump(60 * MINUTE);
        without_hanging(assert_has_crashed(&store)).await;
    }
}
