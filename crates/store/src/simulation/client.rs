//! Sends one request to a store, and has the oracle judge the answer.

use super::follower::actor_of;
use super::model::{Answer, Everything};
use super::oracle::{Oracle, Ticket};
use super::questions::{Finding, Question, View};
use super::workload::KEYS;
use crate::command::Command;
use crate::log::simulated::{SimulatedClock, SimulatedLog, Storage};
use crate::log::{Contents, Kind, Log, Position};
use crate::machine::Machine;
use crate::pipeline::{NextEvent, Replay};
use crate::snapshot::Reader;
use crate::{NotWritten, Store, TopError, WriteError, restore};
use controls::Conditions;
use parking_lot::Mutex;
use payments::{Book, Number, Query, Stretch};
use std::sync::Arc;
use std::time::Duration;
use tokio::time::sleep;
use window::{Millis, Name, Verdict};

pub(super) struct Client {
    pub store: Arc<Store>,
    pub oracle: Arc<Mutex<Oracle>>,
    pub ticket: Ticket,
}

impl Client {
    pub async fn write(self, command: Command) {
        let (store, actor) = (&self.store, actor_of(&command));
        let (command, conditions) = match command {
            Command::Conditional(conditional) => *conditional,
            command => (command, Conditions::default()),
        };
        let refused = |_| Answer::Refused;
        let answer = match command {
            Command::Record(transactions) => {
                answer(store.record(transactions, None, actor).await, Answer::Recorded, refused)
            }
            Command::Check(check) => {
                let checked = |verdict: Verdict| {
                    let limits =
                        verdict.limits.iter().map(|limit| (limit.exceeded, limit.summary.into()));
                    Answer::Checked(verdict.allowed, limits.collect())
                };
                answer(store.check(*check, actor).await, checked, refused)
            }
            Command::Clear => answer(
                store.clear(conditions, actor).await,
                |()| Answer::Done,
                |never| match never {},
            ),
            Command::Correct(correction) => answer(
                store.correct(correction, conditions, actor).await,
                |is_awaited| if is_awaited { Answer::Awaited } else { Answer::Done },
                Answer::NotCorrected,
            ),
            Command::Erase(key) => answer(
                store.erase(key, conditions, actor).await,
                |()| Answer::Done,
                Answer::NotErased,
            ),
            Command::Decide(request) => answer(
                store.decide(*request, actor).await,
                |ruling| Answer::Decided(Ok(ruling.into())),
                |fault| Answer::Decided(Err(fault)),
            ),
            Command::Edit(edit) => answer(
                store.edit(*edit, conditions, actor).await,
                |edited| Answer::Edited(Ok(edited)),
                |fault| Answer::Edited(Err(fault.into())),
            ),
            Command::RecordKeyed(_)
            | Command::Configure(_)
            | Command::Probation { .. }
            | Command::DecideUnscreened(_)
            | Command::Fetched(_)
            | Command::Archived { .. }
            | Command::Recount(_)
            | Command::Leap { .. }
            | Command::Actor(_)
            | Command::BeginTimeline(_)
            | Command::Settle
            | Command::BackupTaken
            | Command::Conditional(_) => panic!("no client sends this"),
        };
        let mut oracle = self.oracle.lock();
        match answer {
            Ok(answer) => oracle.judge_write(self.ticket, &answer),
            Err(NotWritten::MemoryFull { .. }) => oracle.judge_lack_of_memory(self.ticket),
            Err(NotWritten::TooManyUpdates) => panic!("no batch here is that large"),
            Err(NotWritten::Unavailable(_)) => {}
        }
    }

    pub async fn read(self, mut question: Question) {
        let seen = match &mut question {
            Question::Series(..) | Question::Everything(_) => {
                self.store.read(|engine| (engine.now(), question.ask_engine(engine))).await.ok()
            }
            Question::Known(ids) => self.look_up(ids).await,
            Question::Payments(query, first) => self.search(query, first).await,
            Question::Top(query) => {
                let found = |(key, summary): (_, window::Summary)| {
                    Finding::Series(Some(key), summary.into())
                };
                let view = match self.store.top(query.clone()).await {
                    Ok(top) => top.into_iter().map(found).collect(),
                    Err(TopError::Window(_)) => vec![Finding::WindowTooLong],
                    Err(TopError::Unavailable(_) | TopError::Busy) => return,
                };
                // So few keys are scanned in one step, and no time has passed since.
                Some((self.time(Book::next_hold_expiry), view))
            }
            Question::Controls => {
                let found = self.store.read_controls(|view| Everything::of(view, &KEYS));
                found
                    .await
                    .ok()
                    .map(|found| (self.time(Book::next_event), vec![Finding::Controls(found)]))
            }
            Question::DryRun(request) => {
                let verdict = match self.store.dry_run(request).await {
                    Ok(ruling) => Ok(ruling.into()),
                    Err(WriteError::Refused(fault)) => Err(fault),
                    Err(WriteError::NotWritten(_)) => return,
                    Err(WriteError::Unmet(_)) => panic!("a dry run has no conditions"),
                };
                Some((self.time(Book::next_event), vec![Finding::Decided(verdict)]))
            }
        };
        if let Some((time, view)) = seen {
            let mut oracle = self.oracle.lock();
            oracle.judge_time(self.ticket, time);
            oracle.judge_read(self.ticket, &question, time, &view);
        }
    }

    /// Like a dry run, for many ids.
    async fn look_up(&self, ids: &[Name]) -> Option<(Millis, View)> {
        let (stamp, found) =
            self.store.shared.look_up(ids.iter().map(|id| id.as_str().into())).await.ok()?;
        self.store.read_controls(|_| ()).await.ok()?;
        let (now, mut state) = (self.time(Book::next_event), self.store.shared.lock());
        (stamp == state.archive_stamp()).then(|| state.machine.book.fetch(&found))?;
        Some((
            now,
            ids.iter().map(|id| Finding::IsKnown(state.machine.book.knows(id, now))).collect(),
        ))
    }

    /// One stretch of a search, since only that is of one moment. Sets `first` to where it ends.
    async fn search(&self, query: &Query, first: &mut Number) -> Option<(Millis, View)> {
        self.store.read_controls(|_| ()).await.ok()?;
        let now = self.time(Book::next_event);
        // The time has jumped since the replica caught up, and another may have trimmed what has expired meanwhile.
        if self.store.shared.kind == Kind::Shared && self.time(|_| Millis::MAX) - now > 1_000 {
            return None;
        }
        let Ok(excerpt) = self.store.shared.lock().machine.book.excerpt(query, now) else {
            return Some((now, vec![Finding::UnknownControl]));
        };
        let of_archive = match self.store.shared.ledger.as_ref().zip(excerpt.scan_of_archive()) {
            Some((ledger, scan)) => Some(ledger.scan(scan).await.ok()?),
            None => None,
        };
        Some((now, findings(excerpt.merge(of_archive), first)))
    }

    /// That of a read which has just ended.
    fn time(&self, next_event: NextEvent) -> Millis {
        self.store.shared.lock().reading_time(next_event).unwrap()
    }

    /// Takes a backup while writes go on, restores it into a new storage, and asks that.
    pub async fn back_up(self, question: Question, query: Query) {
        let Ok(mut backup) = self.store.backup(actor_of(&Command::BackupTaken)).await else {
            return;
        };
        let (mut reader, erasures) = (Reader::default(), self.store.shared.lock().machine.erasures);
        while let Ok(next) = backup.next().await {
            let Some(chunk) = next else {
                drop(backup);
                let (end, has_erased) = {
                    let machine = &self.store.shared.lock().machine;
                    (machine.book.now(), machine.erasures != erasures)
                };
                let mut book = restored(reader).await.book;
                let (mut oracle, now) = (self.oracle.lock(), book.now());
                oracle.judge_read(self.ticket, &question, now, &question.ask_engine(&book.engine));
                let view = vec![Finding::Controls(Everything::of(book.controls.view(now), &KEYS))];
                oracle.judge_read(self.ticket, &Question::Controls, now, &view);
                // The ledger's pages lack what has expired or been erased while they were sent.
                book.advance(end);
                if let (false, Ok(excerpt)) = (has_erased, book.excerpt(&query, book.now())) {
                    let mut first = 0;
                    let view = findings(excerpt.merge(None), &mut first);
                    oracle.judge_read(
                        self.ticket,
                        &Question::Payments(query, first),
                        book.now(),
                        &view,
                    );
                }
                return;
            };
            reader.feed(&chunk).unwrap();
            sleep(Duration::from_millis(fastrand::u64(..20))).await;
        }
        assert!(reader.finish().is_err(), "a backup that broke off can be restored");
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.oracle.lock().close(self.ticket);
        }
    }
}

fn answer<T, Fault>(
    written: Result<T, WriteError<Fault>>,
    done: impl FnOnce(T) -> Answer,
    refused: impl FnOnce(Fault) -> Answer,
) -> Result<Answer, NotWritten> {
    match written {
        Ok(outcome) => Ok(done(outcome)),
        Err(WriteError::Refused(fault)) => Ok(refused(fault)),
        Err(WriteError::Unmet(why)) => Ok(Answer::Unmet(why)),
        Err(WriteError::NotWritten(why)) => Err(why),
    }
}

fn findings(stretch: Stretch, first: &mut Number) -> View {
    *first = stretch.next;
    stretch
        .found
        .into_iter()
        .map(|statement| Finding::Payment(Box::new(statement.into())))
        .collect()
}

async fn restored(mut backup: Reader) -> Machine {
    let (pages, mut machine) = (std::mem::take(&mut backup.pages), backup.finish().unwrap());
    pages.iter().for_each(|page| machine.book.take_back(page));
    machine.book.forget_archive();
    let storage = Arc::new(Mutex::new(Storage::new(Kind::Shared, SimulatedClock::new())));
    let log = || SimulatedLog::new(storage.clone(), 0);
    restore::fill(log(), &mut machine, Position::default()).await.unwrap();
    let Ok(Contents::Snapshots { newest, .. }) = log().contents().await else {
        panic!("nothing was restored")
    };
    Replay::load(&mut log(), newest, None).await.unwrap().machine
}
