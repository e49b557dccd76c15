//! One round: admit the waiting writes, append them as one entry, apply all that is new, and answer.

use super::inbox::{Answer, Write};
use super::replay::{commands_of, note_version, unreadable};
use super::{Interruption, Pipeline, Reporter};
use crate::clock::Reading;
use crate::command::{Command, Decided};
use crate::log::{Append, Entry, Kind, Log, LogError, Page, Rejection, Request};
use crate::{Unavailable, format};
use payments::Actor;
use std::time::Duration;
use tokio::time::{Instant, sleep};
use window::{Millis, UnreadableSnapshot};

const RETRY_PAUSE: Duration = Duration::from_millis(50);

/// The entry that a round appends, or none if it has no commands.
#[derive(Default)]
struct Proposal {
    token: u64,
    bytes: Vec<u8>,
    /// They are kept as they are, which saves decoding the entry when it comes back.
    commands: Vec<Command>,
    /// Its entry gets the time that the log has already.
    keeps_time: bool,
    /// Who has sent the last of them.
    actor: Actor,
    /// One for each command but the markers, once the entry has been applied.
    outcomes: Vec<Decided>,
    /// If it rests on what the ledger's archive has, the count of barriers when that was read.
    read_at: Option<u64>,
}

impl Proposal {
    fn of(commands: &[Command], token: u64) -> Self {
        Self {
            token,
            bytes: commands.iter().flat_map(format::encode).collect(),
            commands: commands.to_vec(),
            ..Self::default()
        }
    }

    /// Says who sends the commands that are added next.
    fn act_as(&mut self, actor: Actor) {
        if actor != self.actor {
            let marker = Command::Actor(actor.clone());
            self.bytes.extend(format::encode(&marker));
            self.commands.push(marker);
            self.actor = actor;
        }
    }
}

impl<L: Log> Pipeline<L> {
    pub(super) async fn round(&mut self) -> Result<(), Interruption> {
        let (writes, readers) = self.shared.inbox.take().await;
        let mut answers = Vec::with_capacity(writes.len());
        let mut result = self.commit(writes, &mut answers).await;
        let caught_up = result.as_ref().map(drop).map_err(Interruption::unavailable);
        if caught_up.is_ok() {
            let unavailable = self.probe_bytes.map(|_| Unavailable::NotWritable);
            let before = std::mem::replace(&mut self.shared.lock().unavailable, unavailable);
            if before.is_some() && unavailable.is_none() {
                self.note_recovery();
            }
        }
        readers.tell(caught_up);
        let mut outcomes = result.as_mut().map(std::mem::take).unwrap_or_default().into_iter();
        let unknown = caught_up.err().unwrap_or(Unavailable::NotWritable);
        for answer in answers {
            let _ = answer.send(outcomes.next().ok_or(unknown.into()));
        }
        result.map(drop)
    }

    /// Gives one outcome for each of `answers`, or none if the writes must not be acknowledged.
    async fn commit(
        &mut self,
        mut writes: Vec<Write>,
        answers: &mut Vec<Answer>,
    ) -> Result<Vec<Decided>, Interruption> {
        let mut deadline = Instant::now() + L::ROUND_TIMEOUT;
        if self.must_open_shared_ledger()
            && let Err(interruption) = self.catch_up_and_open_ledger(deadline).await
        {
            answers.extend(writes.into_iter().map(|write| write.answer));
            return Err(interruption);
        }
        self.plan_leap();
        if self.probe_bytes.is_some() || !self.log_before_time_moves(deadline).await? {
            self.is_recount_paused = true;
            answers.extend(writes.into_iter().map(|write| write.answer));
            return self.exchange(&mut Proposal::default(), deadline).await.map(|_| Vec::new());
        }
        let is_tight =
            !self.shared.lock().machine.surely_admits(writes.iter().map(|write| &write.command));
        let mut own_commands = self.own_commands.clone();
        if self.shared.ledger.is_some() {
            if writes.iter().any(|write| !write.command.transactions().is_empty()) {
                self.wait_for_archive(is_tight).await?;
            }
            self.log_archived().await?;
        }
        let read_at = self.shared.ledger.as_ref().map(|_| self.barriers);
        let slice = self.next_slice(writes.len()).await;
        let has_slice = slice.is_some();
        own_commands.extend(slice);
        if self.shared.ledger.is_some() {
            let found = self.look_up(&mut writes).await;
            if !found.is_empty() {
                own_commands.push(Command::Fetched(found));
            }
            // A server that has not answered the look-up is not waited for a second time.
            if !self.must_open_shared_ledger() {
                deadline = Instant::now() + L::ROUND_TIMEOUT;
            }
        }
        if is_tight {
            // Memory may have returned since the last round, or another replica may have recorded the same id.
            self.exchange(&mut Proposal::default(), deadline).await?;
            writes = self.admitted(writes, own_commands.last());
        }
        if own_commands.is_empty() && writes.is_empty() && self.has_unsettled_events() {
            own_commands.push(Command::Settle);
        }
        let mut proposal = Proposal { read_at, ..Proposal::of(&own_commands, self.tokens.next()) };
        proposal.bytes.reserve(writes.iter().map(|write| write.bytes.len()).sum());
        proposal.commands.reserve(writes.len());
        for Write { command, actor, bytes, answer } in writes {
            proposal.act_as(actor);
            proposal.bytes.extend(bytes);
            proposal.commands.push(command);
            answers.push(answer);
        }
        proposal.act_as(None);
        let rejection = self.exchange(&mut proposal, deadline).await?;
        if !proposal.bytes.is_empty() {
            self.note_rejection(rejection.as_ref(), proposal.bytes.len());
        }
        if !proposal.outcomes.is_empty() {
            proposal.outcomes.drain(..proposal.outcomes.len() - answers.len());
            (self.own_commands, self.unlogged_probation) = (Vec::new(), 0);
            self.is_recount_paused &= !has_slice || rejection.is_some();
        }
        Ok(if rejection.is_some() { Vec::new() } else { proposal.outcomes })
    }

    async fn catch_up_and_open_ledger(&mut self, deadline: Instant) -> Result<(), Interruption> {
        // The pipeline's own commands must be the first that move the log's time on.
        self.exchange(&mut Proposal { keeps_time: true, ..Proposal::default() }, deadline).await?;
        self.open_shared_ledger().await.map_err(Interruption::Ledger)
    }

    /// Another replica has logged a barrier, so payments may have left memory since the proposal's ids were looked up. No
    /// earlier try can be appended after that. A slice is left to the next round.
    async fn look_up_again(&mut self, proposal: &mut Proposal) -> Result<(), Interruption> {
        proposal.read_at = Some(self.barriers);
        proposal.commands.retain(|own| !matches!(own, Command::Fetched(_) | Command::Recount(_)));
        let found = self.shared.look_up(proposal.commands.iter().flat_map(Command::ids)).await;
        self.archiving.is_in_doubt |= found.is_err();
        let (_, found) = found.map_err(|_| Interruption::Behind)?;
        if !found.is_empty() {
            let place =
                usize::from(matches!(proposal.commands[..], [Command::BeginTimeline(_), ..]));
            proposal.commands.insert(place, Command::Fetched(found));
        }
        proposal.bytes = proposal.commands.iter().flat_map(format::encode).collect();
        Ok(())
    }

    /// Whether holds have expired since the last entry, or are about to.
    fn has_unsettled_events(&self) -> bool {
        let state = self.shared.lock();
        let (expiry, has_unsettled) =
            (state.machine.book.next_hold_expiry(), state.machine.book.has_unsettled());
        self.shared.kind != Kind::Volatile
            && (has_unsettled || (expiry < Millis::MAX && expiry <= state.time.now()))
    }

    /// Whether a timeline must begin before these commands.
    fn needs_timeline(&self, commands: &[Command]) -> bool {
        self.is_timeline_due
            && commands.first().is_some_and(|first| !matches!(first, Command::BeginTimeline(_)))
            && (commands.iter().any(Command::may_give_events)
                || self.shared.lock().machine.book.controls.is_set_up())
    }

    /// Takes note of a long step forward that the time has followed.
    fn plan_leap(&mut self) {
        let mut state = self.shared.lock();
        if self.shared.kind == Kind::Volatile {
            state.stamp_in_place();
        } else if let Some(to) =
            state.time.take_leap().filter(|_| state.machine.book.controls.is_set_up())
        {
            self.own_commands.push(Command::Leap { to });
        }
    }

    /// Logs a planned leap or change of settings before the time moves on, so that nothing is forgotten for the leap, and
    /// a longer retention keeps what aged while the service was down. Returns false if the log does not take it.
    async fn log_before_time_moves(&mut self, deadline: Instant) -> Result<bool, Interruption> {
        let is_change =
            |command: &Command| matches!(command, Command::Configure(_) | Command::Leap { .. });
        if !self.own_commands.iter().any(is_change) {
            return Ok(true);
        }
        let mut proposal =
            Proposal { keeps_time: true, ..Proposal::of(&self.own_commands, self.tokens.next()) };
        let rejection = self.exchange(&mut proposal, deadline).await?;
        self.note_rejection(rejection.as_ref(), proposal.bytes.len());
        if !proposal.outcomes.is_empty() {
            // A probation is logged again, so that its five minutes count from the present time.
            self.own_commands.retain(|command| !is_change(command));
        }
        Ok(rejection.is_none())
    }

    /// Logs how far the ledger's archive is whole. It has an entry of its own, so that the look-ups of the next round see it.
    async fn log_archived(&mut self) -> Result<(), Interruption> {
        // The pipeline's own commands must be the first that move the log's time on.
        let Some(through) = self.archiving.unlogged.filter(|_| self.own_commands.is_empty()) else {
            return Ok(());
        };
        let mut proposal = Proposal::of(&[Command::Archived { through }], self.tokens.next());
        let rejection = self.exchange(&mut proposal, Instant::now() + L::ROUND_TIMEOUT).await?;
        self.note_rejection(rejection.as_ref(), proposal.bytes.len());
        if !proposal.outcomes.is_empty() {
            self.archiving.unlogged = None;
            self.shared.lock().ledger_writes += 1;
        }
        Ok(())
    }

    /// Has the ledger's archive take one more batch, so that a snapshot need not hold those payments.
    pub(super) async fn archive_last_batch(&mut self) -> Result<(), LogError> {
        self.archiving.finish().await?;
        if self.shared.lock().machine.book.archive_lag() > 0 {
            self.begin_archiving().await?;
        }
        self.archiving.finish().await?;
        match self.log_archived().await {
            Err(Interruption::Log(error)) => Err(error),
            _ => Ok(()),
        }
    }

    /// Refuses the writes that do not fit the memory limit, and gives the others. A retry needs no memory, and may be
    /// known only from what was `fetched`.
    fn admitted(&self, writes: Vec<Write>, fetched: Option<&Command>) -> Vec<Write> {
        if let Some(Command::Fetched(found)) = fetched {
            self.shared.lock().machine.book.fetch(found);
        }
        let mut reserved = 0;
        let admit = |write: Write| {
            let admission = self.shared.lock().machine.admit(&write.command, &mut reserved);
            match admission {
                Ok(()) => Some(write),
                Err(refusal) => {
                    let _ = write.answer.send(Err(refusal));
                    None
                }
            }
        };
        writes.into_iter().filter_map(admit).collect()
    }

    /// Goes on until the proposal's entry has come back, or else until the end of the log.
    async fn exchange(
        &mut self,
        proposal: &mut Proposal,
        deadline: Instant,
    ) -> Result<Option<Rejection>, Interruption> {
        let begins_timeline = self.needs_timeline(&proposal.commands);
        if begins_timeline {
            let marker = Command::BeginTimeline(fastrand::u64(..));
            proposal.bytes.splice(..0, format::encode(&marker));
            proposal.commands.insert(0, marker);
        }
        loop {
            if proposal.read_at.is_some_and(|barriers| barriers != self.barriers) {
                self.look_up_again(proposal).await?;
            }
            let interruption = match self.request_page(proposal, deadline).await {
                Ok(page) => {
                    self.apply_page(&page, proposal)?;
                    let is_applied = !proposal.outcomes.is_empty();
                    self.is_timeline_due &= !(begins_timeline && is_applied);
                    self.is_timeline_due |= page.is_in_roll_call;
                    match page.is_in_roll_call {
                        false if page.is_last || is_applied => return Ok(page.rejection),
                        false => Interruption::Behind,
                        // An entry that may have been sent cannot be given a marker any more.
                        true if is_applied || self.needs_timeline(&proposal.commands) => {
                            return Err(Interruption::RollCall);
                        }
                        true => {
                            sleep(RETRY_PAUSE).await;
                            Interruption::RollCall
                        }
                    }
                }
                Err(error @ LogError::Unreachable(_)) => {
                    sleep(RETRY_PAUSE).await;
                    error.into()
                }
                Err(error) => return Err(error.into()),
            };
            if Instant::now() >= deadline {
                return Err(interruption);
            }
        }
    }

    async fn request_page(
        &mut self,
        proposal: &Proposal,
        deadline: Instant,
    ) -> Result<Page, LogError> {
        let (before, time, wall) = {
            let mut state = self.shared.lock();
            let (now, wall) = state.time.now_and_wall();
            // A restart could not tell that the time is in doubt, unless the probation is logged with it.
            let is_in_doubt = now < self.unlogged_probation && proposal.commands.is_empty();
            let is_leaping =
                self.own_commands.iter().any(|own| matches!(own, Command::Leap { .. }));
            let latest = state.machine.book.now();
            let time = if proposal.keeps_time || is_in_doubt || is_leaping {
                latest
            } else {
                // The time must not pass a leap that has yet to be logged.
                state.time.leapt_from().unwrap_or(now).max(latest)
            };
            (state.time.elapsed(), time, wall)
        };
        let append = (!proposal.commands.is_empty()).then(|| Append {
            token: proposal.token,
            commands: &proposal.bytes,
            is_urgent: proposal.commands.iter().any(Command::is_urgent),
            is_barrier: proposal.commands.iter().any(Command::is_barrier),
        });
        let after = self.position.ok_or(LogError::Diverged)?;
        let page =
            self.log.exchange(Request { after, time: Some(time), wall, append, deadline }).await?;
        let time = &mut self.shared.lock().time;
        time.keep_up_with(page.stamp.time);
        if wall.is_none() {
            let after = time.elapsed();
            time.observe(Reading { wall: page.stamp.wall, before, after });
        }
        Ok(page)
    }

    fn apply_page(&mut self, page: &Page, proposal: &mut Proposal) -> Result<(), LogError> {
        for entry in &page.entries {
            if entry.position.token == proposal.token && !proposal.commands.is_empty() {
                let commands = std::mem::take(&mut proposal.commands);
                proposal.outcomes = self.apply_entry(entry, commands, proposal.bytes.len())?;
            } else {
                self.apply_entry(entry, commands_of(&self.log, entry)?, entry.commands.len())?;
            }
        }
        let mut state = self.shared.lock();
        // A snapshot may follow a failed append, and must not have a time that is in doubt unless its probation is logged.
        if page.is_last && (page.rejection.is_none() || self.unlogged_probation == 0) {
            state.machine.advance(page.stamp);
        }
        if page.is_confirmed && self.confirmed != state.machine.version {
            self.confirmed.clone_from(&state.machine.version);
        }
        let is_kept = page.rejection.is_none() && self.probe_bytes.is_none();
        if page.is_confirmed || (self.shared.kind != Kind::Shared && is_kept) {
            self.shared.publish(&mut state);
        }
        self.shared.set_window(state.machine.settings.window);
        self.checkpoints.note_page(page, &mut state);
        Ok(())
    }

    fn apply_entry(
        &mut self,
        entry: &Entry,
        commands: Vec<Command>,
        bytes: usize,
    ) -> Result<Vec<Decided>, LogError> {
        let mut state = self.shared.lock();
        // A failover can lose how far the log's time had moved on. Other replicas then decide this entry earlier.
        if entry.stamp.time < state.machine.book.now() {
            return Err(LogError::Diverged);
        }
        self.barriers += u64::from(commands.iter().any(Command::is_barrier));
        if commands.len() > 1 {
            state.machine.prefetch(commands.iter());
        }
        let mut outcomes = Vec::with_capacity(commands.len());
        let apply = |command: Command| {
            let is_marker = command.is_marker();
            let (outcome, effect) = state.apply(entry.stamp, command)?;
            outcomes.extend((!is_marker).then_some(outcome));
            Ok(effect)
        };
        let applied: Result<Vec<_>, UnreadableSnapshot> = commands.into_iter().map(apply).collect();
        (self.position, self.archiving.logged_at) = (Some(entry.position), entry.stamp.time);
        note_version(&self.log, entry, &mut state.machine);
        self.checkpoints.note_entry(entry, bytes, &mut state);
        // A batch is freed outside the lock.
        drop(state);
        let effects = applied.map_err(|_| unreadable(&self.log, entry))?;
        if self.tokens.take_own(entry.position.token) {
            let mut reporter = Reporter::new(&self.shared);
            effects.iter().for_each(|effect| reporter.report(effect.as_ref()));
        }
        Ok(outcomes)
    }
}
