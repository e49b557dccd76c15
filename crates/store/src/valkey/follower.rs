//! The task that makes the round trips: it appends what waits, applies what is new, and recovers.

use super::Valkey;
use super::exchange::{Append, Progress, Reply, Terms};
use super::inbox::{Inbox, Write};
use super::link::{Link, is_misconfiguration};
use super::replay::Replay;
use crate::command::{Command, Decided};
use crate::lifecycle::{Keeper, Signals};
use crate::state::Shared;
use crate::{Clock, StorageError, Unavailable};
use redis::{RedisResult, Value};
use std::sync::Arc;
use std::time::Duration;
use tokio::time::{Instant, sleep, sleep_until, timeout_at};
use window::{Config, Refusal};

/// How often a replica settles and trims, and how often an idle one catches up.
const TICK: Duration = Duration::from_millis(250);
/// How long a round may take, with all its tries. With a tick, that is under two seconds.
const PATIENCE: Duration = Duration::from_millis(1_500);
const RETRY_PAUSE: Duration = Duration::from_millis(50);
/// How long Valkey's replicas may take over a write, and over a trial while they are missing. Reads wait meanwhile.
const WAIT_MILLIS: u64 = 1_000;
const TRIAL_WAIT_MILLIS: u64 = 200;

struct Follower {
    valkey: Valkey,
    config: Config,
    terms: Terms,
    clock: Arc<dyn Clock>,
    link: Link,
    replay: Replay,
    shared: Arc<Shared>,
    inbox: Arc<Inbox>,
    signals: Arc<Signals>,
    /// Whether enough of Valkey's replicas answered when last waited for.
    is_replicated: bool,
    /// The last trouble logged, so that each is logged once.
    complaint: Option<String>,
}

/// One entry to append, or none if it has no commands.
struct Errand {
    token: String,
    bytes: Vec<u8>,
    commands: Vec<Command>,
    settles: bool,
    saw_rebuild: bool,
    /// Empty until the entry has been decided.
    outcomes: Vec<Decided>,
}

enum Setback {
    Away(String),
    /// The round ended before the replica had caught up.
    Behind,
    Fatal(String),
}

/// From now on, keeps the engine of `shared` in step with the log.
pub(crate) fn follow(
    valkey: &Valkey,
    config: Config,
    clock: Arc<dyn Clock>,
    shared: Arc<Shared>,
) -> (Keeper, Arc<Inbox>) {
    let (signals, inbox) = (Arc::<Signals>::default(), Arc::<Inbox>::default());
    let follower = Follower {
        valkey: valkey.clone(),
        config,
        terms: Terms::new(valkey, &config),
        clock,
        link: Link::new(valkey.clone()),
        replay: Replay::from_the_start(shared.clone(), config),
        shared,
        inbox: inbox.clone(),
        signals: signals.clone(),
        is_replicated: valkey.wait_replicas == 0,
        complaint: None,
    };
    tokio::spawn(follower.run());
    (Keeper(signals), inbox)
}

impl Errand {
    fn new(settles: bool) -> Self {
        let token = format!("{:032x}", fastrand::u128(..));
        Self {
            token,
            bytes: Vec::new(),
            commands: Vec::new(),
            settles,
            saw_rebuild: false,
            outcomes: Vec::new(),
        }
    }
}

impl Follower {
    async fn run(mut self) {
        let outcome = self.serve().await;
        self.shared.lock().trouble = Some(Unavailable::Unreachable);
        self.inbox.close();
        self.signals.end(
            outcome
                .map_err(|cause| StorageError::Valkey { storage: self.valkey.to_string(), cause }),
        );
    }

    async fn serve(&mut self) -> Result<(), String> {
        let mut next_tick = Instant::now();
        loop {
            tokio::select! {
                biased;
                () = self.inbox.filled() => {}
                _ = self.signals.stop.wait() => {}
                () = sleep_until(next_tick) => {}
            }
            let is_last = self.signals.stop.initialized();
            let settles = is_last || Instant::now() >= next_tick;
            let (writes, readers) = self.inbox.take().await;
            let trouble = match self.round(writes, settles).await {
                Ok(()) => None,
                Err(Setback::Behind) => Some(Unavailable::Restoring),
                Err(Setback::Away(cause)) => {
                    self.complain(format!("cannot reach {}: {cause}", self.valkey));
                    Some(Unavailable::Unreachable)
                }
                Err(Setback::Fatal(cause)) => {
                    let _ = readers.map(|readers| readers.set(Err(Unavailable::Unreachable)));
                    return Err(cause);
                }
            };
            self.shared.lock().trouble =
                trouble.or((!self.is_replicated).then_some(Unavailable::NotWritable));
            let _ = readers.map(|readers| readers.set(trouble.map_or(Ok(()), Err)));
            match trouble {
                Some(why) => self.inbox.fail_all(why),
                None => drop(self.signals.restored.set(Ok(()))),
            }
            if !self.is_replicated {
                self.inbox.fail_writes(Unavailable::NotWritable);
            }
            if trouble.is_some() || settles {
                next_tick = Instant::now() + if trouble.is_some() { Duration::ZERO } else { TICK };
            }
            if is_last {
                return Ok(());
            }
        }
    }

    async fn round(&mut self, mut writes: Vec<Write>, settles: bool) -> Result<(), Setback> {
        let deadline = Instant::now() + PATIENCE;
        if !writes.iter().all(|write| self.fits(write)) {
            // Room may have returned since the last round, or another replica may have recorded the same id.
            self.catch_up(&mut Errand::new(false), deadline).await?;
            for write in writes.extract_if(.., |write| !self.fits(write)) {
                let _ = write.answer.send(Ok(Err(Refusal::OutOfRoom)));
            }
        }
        let (mut errand, mut answers) = (Errand::new(settles), Vec::with_capacity(writes.len()));
        for Write { command, bytes, answer } in writes {
            errand.commands.push(command);
            errand.bytes.extend(bytes);
            answers.push(answer);
        }
        let progress = self.catch_up(&mut errand, deadline).await?;
        if progress == Progress::Full {
            self.complain("refusing writes: Valkey is at its maxmemory".into());
        } else if !self.is_replicated {
            self.complain(format!(
                "refusing writes: fewer than {} of Valkey's replicas answer",
                self.valkey.wait_replicas
            ));
        } else if (!answers.is_empty() || self.shared.lock().trouble.is_some())
            && self.complaint.take().is_some()
        {
            tracing::info!("the storage has recovered");
        }
        let mut outcomes = errand.outcomes.into_iter().filter(|_| self.is_replicated);
        for answer in answers {
            let _ = answer.send(outcomes.next().ok_or(Unavailable::NotWritable));
        }
        Ok(())
    }

    fn fits(&self, write: &Write) -> bool {
        write.command.fits(&self.shared.lock().engine, self.config.memory_limit)
    }

    async fn catch_up(
        &mut self,
        errand: &mut Errand,
        deadline: Instant,
    ) -> Result<Progress, Setback> {
        let mut if_late = Setback::Away("it did not answer in time".into());
        while Instant::now() < deadline
            && let Ok(reply) = timeout_at(deadline, self.exchange(errand)).await
        {
            match reply {
                Ok(reply) => match self.absorb(reply, errand)? {
                    Progress::Behind => if_late = Setback::Behind,
                    progress => return Ok(progress),
                },
                Err(error)
                    if is_misconfiguration(&error) && !self.signals.restored.initialized() =>
                {
                    return Err(Setback::Fatal(error.to_string()));
                }
                Err(error) => {
                    if_late = Setback::Away(error.to_string());
                    sleep(RETRY_PAUSE).await;
                }
            }
        }
        Err(if_late)
    }

    async fn exchange(&mut self, errand: &Errand) -> RedisResult<Reply> {
        let now = self.clock.overrides_storage().then(|| self.clock.now());
        let settlement = errand.settles.then(|| self.replay.settlement());
        // Once its entry has come back, the cursor is past it and the script could not tell that it is there.
        let commands = if errand.commands.is_empty() { &[][..] } else { &errand.bytes };
        let append = Append {
            token: &errand.token,
            commands,
            clears: errand.commands.contains(&Command::Clear),
        };
        let mut pipeline = redis::pipe();
        pipeline.add_command(self.terms.request(&self.replay.cursor, now, append, settlement));
        let (wanted, writes) = (self.valkey.wait_replicas, !errand.bytes.is_empty());
        let reply: Value = if wanted > 0 && (writes || (errand.settles && !self.is_replicated)) {
            pipeline.cmd("WAIT").arg(wanted).arg(if writes {
                WAIT_MILLIS
            } else {
                TRIAL_WAIT_MILLIS
            });
            let (reply, reached): (Value, u32) = self.link.send(&pipeline).await?;
            self.is_replicated = reached >= wanted;
            reply
        } else {
            self.link.send::<(Value,)>(&pipeline).await?.0
        };
        Ok(self.terms.read(reply)?)
    }

    fn absorb(&mut self, reply: Reply, errand: &mut Errand) -> Result<Progress, Setback> {
        let (progress, mut cursor, entries) = match reply {
            Reply::Page { progress, cursor, entries } => (progress, cursor, entries),
            Reply::Astray => {
                return Ok(self
                    .rebuild(errand, "was trimmed past this replica, flushed, or lost its tail"));
            }
            Reply::Incompatible(cause) => return Err(Setback::Fatal(cause)),
        };
        if entries.first().is_some_and(|entry| entry.id.at < self.replay.cursor.time) {
            return Ok(self.rebuild(
                errand,
                "goes on from an earlier time, as after a failover to a slower clock",
            ));
        }
        for entry in &entries {
            let own = entry.token == errand.token;
            let commands = if own { std::mem::take(&mut errand.commands) } else { Vec::new() };
            // A rebuilt engine may lack what a settled entry was decided on.
            if commands.is_empty() || (errand.saw_rebuild && entry.id.number <= cursor.settled) {
                self.replay.apply(entry, cursor.settled).map_err(Setback::Fatal)?;
            } else {
                errand.outcomes = self.replay.decide(entry.id, commands);
            }
        }
        if let (Progress::Behind, Some(last)) = (progress, entries.last()) {
            cursor.time = last.id.at;
        }
        self.replay.reach(cursor);
        Ok(progress)
    }

    fn rebuild(&mut self, errand: &mut Errand, why: &str) -> Progress {
        (errand.saw_rebuild, errand.outcomes) = (true, Vec::new());
        tracing::warn!("the log {why}: rebuilding from what it holds");
        self.replay = Replay::from_the_start(self.shared.clone(), self.config);
        Progress::Behind
    }

    fn complain(&mut self, complaint: String) {
        if self.complaint.as_ref() != Some(&complaint) {
            tracing::error!("{}", self.complaint.insert(complaint));
        }
    }
}
