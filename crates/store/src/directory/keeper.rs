//! The task that restores the state, commits what is queued, tidies up, and recovers from a failing disk.

use super::log::Log;
use crate::gather::gather;
use crate::lifecycle::{Keeper, Signals};
use crate::queue::Queue;
use crate::state::Shared;
use crate::{StorageError, Unavailable};
use parking_lot::Mutex;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::Notify;
use tokio::task::{JoinSet, spawn_blocking};
use tokio::time::{MissedTickBehavior, interval, timeout};
use window::{Config, Millis};

/// How often the log is trimmed and synced, and how often a failed disk is tried again.
const TICK: Duration = Duration::from_millis(250);
const MAX_RESTORE_PAUSE: Duration = Duration::from_secs(4);
const MIN_TRIAL_BYTES: usize = 64 * 1024;

struct Task {
    /// Only this task locks it, to lend it to a blocking thread. `None` once it is closed.
    log: Arc<Mutex<Option<Log>>>,
    path: PathBuf,
    shared: Arc<Shared>,
    signals: Arc<Signals>,
    queued: Arc<Notify>,
    /// The size of the latest commit, which recovery must find room for.
    commit_bytes: usize,
}

/// Claims the directory, and from then on keeps the facts of `shared` in it.
pub(crate) fn keep(
    path: &Path,
    fsync: bool,
    config: Config,
    shared: Arc<Shared>,
) -> Result<Keeper, StorageError> {
    let log = Arc::new(Mutex::new(Some(Log::claim(path, fsync, config)?)));
    let (signals, queued) = (Arc::<Signals>::default(), Arc::<Notify>::default());
    let mut state = shared.lock();
    (state.trouble, state.queue) = (Some(Unavailable::Restoring), Some(Queue::new(queued.clone())));
    drop(state);
    tokio::spawn(
        Task {
            log,
            path: path.to_owned(),
            shared,
            signals: signals.clone(),
            queued,
            commit_bytes: 0,
        }
        .run(),
    );
    Ok(Keeper(signals))
}

impl Task {
    async fn run(mut self) {
        let outcome = self.restore_and_serve().await;
        let log = self.log.lock().take().filter(|_| outcome.is_ok());
        if let Ok(Some(Err(error))) = spawn_blocking(|| log.map(Log::close)).await {
            tracing::error!("could not close the storage: {error}");
        }
        self.signals.end(outcome);
    }

    /// An error is one that waiting cannot cure.
    async fn restore_and_serve(&mut self) -> Result<(), StorageError> {
        self.on_log(|log, _| log.verify()).await?;
        self.restore().await?;
        let mut failure = self.on_log(|log, _| log.settle()).await.err();
        self.shared.lock().trouble = failure.as_ref().map(|_| Unavailable::NotWritable);
        let _ = self.signals.restored.set(Ok(()));
        loop {
            if let Some(error) = failure {
                tracing::error!("refusing writes until the storage recovers: {error}");
                if !self.recover(error.to_string()).await? {
                    return Ok(());
                }
                tracing::info!("the storage has recovered: taking writes again");
            }
            failure = self.commit_until_stopped().await.err();
            if failure.is_none() {
                return Ok(());
            }
        }
    }

    async fn commit_until_stopped(&mut self) -> Result<(), StorageError> {
        let files = self.on_log(|log, _| Ok(log.files())).await?;
        let signals = self.signals.clone();
        let mut ticks = interval(TICK);
        ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut syncing = JoinSet::new();
        let (mut is_synced, mut is_settled, mut is_trimming) = (true, true, false);
        let result = loop {
            let step = tokio::select! {
                () = self.queued.notified() => {
                    (is_synced, is_settled) = (false, false);
                    gather(|| self.shared.lock().queue.as_ref().map_or(0, Queue::waiting_bytes)).await;
                    self.commit().await
                }
                () = std::future::ready(()), if is_trimming => self.on_log(|log, now| log.trim(now)).await.map(|more| {
                    is_trimming = more;
                    is_settled &= !more;
                }),
                _ = ticks.tick() => {
                    is_trimming = true;
                    if !syncing.is_empty() || is_settled {
                        Ok(())
                    } else if is_synced {
                        is_settled = true;
                        self.on_log(|log, _| log.settle()).await
                    } else {
                        is_synced = true;
                        let (files, last) = (files.clone(), self.log.lock().as_ref().map_or(0, Log::last));
                        syncing.spawn_blocking(move || Ok(files.sync()?.then_some(last)));
                        Ok(())
                    }
                }
                Some(Ok(synced)) = syncing.join_next() => synced.map(|synced: Option<i64>| match synced {
                    Some(last) => self.log.lock().iter_mut().for_each(|log| log.mark_synced(last)),
                    None => is_synced = false,
                }),
                _ = signals.stop.wait() => {
                    self.shared.lock().trouble = Some(Unavailable::NotWritable);
                    break self.commit().await;
                }
            };
            if step.is_err() {
                break step;
            }
        };
        syncing.shutdown().await;
        result
    }

    async fn commit(&mut self) -> Result<(), StorageError> {
        let Some((commit, receipt)) = self.shared.lock().queue.as_mut().and_then(Queue::take)
        else {
            return Ok(());
        };
        self.commit_bytes = commit.facts.len();
        let result = self.on_log(move |log, _| log.append(&commit)).await;
        if result.is_err() {
            // Before anyone hears of it, so that no retry is answered from what was lost.
            self.discard_state();
        }
        let _ = receipt.set(result.as_ref().copied().map_err(|_| Unavailable::NotWritable));
        result
    }

    /// A minimum or maximum cannot be taken back, so facts that were applied and not kept spoil the whole engine.
    fn discard_state(&self) {
        let mut state = self.shared.lock();
        state.trouble = Some(Unavailable::Restoring);
        state.queue.iter_mut().for_each(Queue::abandon);
        state.forget();
    }

    async fn restore(&self) -> Result<(), StorageError> {
        let engine = self.on_log(|log, now| log.replay(now)).await?;
        let mut state = self.shared.lock();
        (state.engine, state.trouble) = (engine, Some(Unavailable::NotWritable));
        Ok(())
    }

    /// Brings back reads, and then writes. Returns false if it was told to stop first.
    async fn recover(&self, mut logged: String) -> Result<bool, StorageError> {
        let mut log_if_new = |error: StorageError| {
            if std::mem::replace(&mut logged, error.to_string()) != logged {
                tracing::error!("the storage has not recovered: {error}");
            }
        };
        self.discard_state();
        let mut pause = TICK;
        while let Err(error) = self.restore().await {
            if let StorageError::Damaged { .. } = error {
                return Err(error);
            }
            log_if_new(error);
            if self.is_told_to_stop_within(pause).await {
                return Ok(false);
            }
            pause = MAX_RESTORE_PAUSE.min(2 * pause);
        }
        let mut bytes = self.commit_bytes;
        while !self.is_told_to_stop_within(TICK).await {
            match self.on_log(move |log, now| log.try_recovery(bytes, now)).await {
                Ok(()) => {
                    self.shared.lock().trouble = None;
                    return Ok(true);
                }
                Err(error) => log_if_new(error),
            }
            // One huge batch that does not fit must not shut out the small writes that would.
            bytes = bytes.min(MIN_TRIAL_BYTES).max(bytes / 2);
        }
        Ok(false)
    }

    async fn is_told_to_stop_within(&self, pause: Duration) -> bool {
        timeout(pause, self.signals.stop.wait()).await.is_ok()
    }

    /// Runs `work` on a blocking thread, with the engine's time.
    async fn on_log<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Log, Millis) -> Result<T, StorageError> + Send + 'static,
    ) -> Result<T, StorageError> {
        let (log, now) = (self.log.clone(), self.shared.lock().engine.now());
        let done = spawn_blocking(move || log.lock().as_mut().map(|log| work(log, now))).await;
        done.ok()
            .flatten()
            .unwrap_or_else(|| Err(StorageError::io(&self.path, "the storage thread failed")))
    }
}
