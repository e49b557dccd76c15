//! Makes up the requests.

#[path = "../../../payments/tests/controls/makeup.rs"]
mod makeup;

/// Few, so that requests contend for them. They are in order, as ties among the top keys are.
pub(super) use makeup::KEYS;

use super::one_of;
use super::questions::Question;
use crate::command::Command;
use controls::Conditions;
use makeup::Maker;
use payments::{Approval, Correction, Query, Request};
use std::collections::VecDeque;
use window::{
    Amount, Check, Currency, Limit, Millis, Ranking, Scope, Span, Timestamp, TopQuery, Transaction,
};

/// With two keys and an id each, this many take turns with other large batches.
const LARGE_BATCH: usize = 180;

const REMEMBERED_COMMANDS: usize = 24;

pub(super) struct Workload {
    pub retention: Span,
    /// Leaves out clears and timestamps, which have no one right meaning once a wrong start is undone.
    is_plain: bool,
    /// What the senders' clocks read. They differ while one has stepped.
    pub clocks: [Millis; 2],
    /// Without, it sends no edit and no decision.
    pub has_controls: bool,
    pub maker: Maker,
    sent: VecDeque<Command>,
    /// Changes that had an idempotency key.
    keyed: VecDeque<(Command, Conditions)>,
    ids_used: u64,
}

pub(super) fn currencies() -> [Option<Currency>; 2] {
    [None, "EUR".parse().ok()]
}

impl Workload {
    pub fn new(retention: Span) -> Self {
        let maker = Maker {
            rng: fastrand::Rng::with_seed(fastrand::u64(..)),
            spans: vec![30, 300, 1_000, 4_000, 15_000, 400_000, 7_200_000],
            zones: vec!["UTC", "UTC", "Asia/Kathmandu", "America/Havana"],
            currencies: currencies().into(),
            known: Vec::new(),
        };
        Self {
            retention,
            is_plain: false,
            clocks: [0; 2],
            has_controls: fastrand::bool(),
            maker,
            sent: VecDeque::new(),
            keyed: VecDeque::new(),
            ids_used: 0,
        }
    }

    pub fn command(&mut self) -> Command {
        let command = self.unconditional();
        let mut conditions = match command {
            _ if !self.has_controls => return command,
            Command::Edit(ref edit) if matches!(**edit, controls::Edit::SetOverrides { .. }) => {
                Conditions::default()
            }
            Command::Edit(_) => self.maker.preconditions(),
            Command::Clear => {
                Conditions { if_absent: fastrand::u8(..4) == 0, ..Conditions::default() }
            }
            Command::Correct(_) | Command::Erase(_) => Conditions::default(),
            _ => return command,
        };
        let earlier = fastrand::choice(&self.keyed).cloned();
        match (fastrand::u8(..16), earlier) {
            (0 | 1, Some((first, own))) if !(self.is_plain && first == Command::Clear) => {
                return first.under(own);
            }
            (2, Some((_, own))) => conditions.idempotency_key = own.idempotency_key,
            (..8, _) => {
                conditions.idempotency_key = self.transaction(0, true).id;
                self.keyed.truncate(REMEMBERED_COMMANDS);
                self.keyed.push_front((command.clone(), conditions.clone()));
            }
            _ => {}
        }
        command.under(conditions)
    }

    fn unconditional(&mut self) -> Command {
        let command = match fastrand::u32(..400) {
            80..100 if self.has_controls && self.maker.known.is_empty() => {
                return Command::Edit(self.maker.whole_list().into());
            }
            80..100 if self.has_controls => {
                return Command::Edit(self.maker.edit(one_of(&self.clocks)).into());
            }
            // Fewer large batches, as the model counts each of them again at every decision.
            2 | 3 | 140..290 if self.has_controls => {
                let id = self.transaction(0, true).id;
                if self.maker.one_in(30) {
                    return Command::Decide(self.maker.misspelt(id).into());
                }
                let earlier = fastrand::choice(&self.sent)
                    .and_then(|sent| sent.transactions().first()?.id.clone());
                // Behind both clocks, so that no step decides what it means.
                let now = (!self.is_plain && self.clocks[0] == self.clocks[1])
                    .then_some(self.clocks[0] - 3_000);
                Command::Decide(self.maker.request_on_terms(id, earlier, now).into())
            }
            320..350 if self.has_controls => {
                let [id, increment] = [(); 2].map(|()| {
                    fastrand::choice(&self.sent)
                        .and_then(|sent| sent.transactions().first()?.id.clone())
                        .unwrap_or_default()
                });
                let id =
                    if self.maker.one_in(5) { (self.ids_used + 1).to_string().into() } else { id };
                return Command::Correct(self.maker.report(id, increment));
            }
            0 if !self.is_plain => return Command::Clear,
            1..4 => Command::Record((0..LARGE_BATCH).map(|_| self.transaction(2, true)).collect()),
            4..80 if !self.sent.is_empty() => return self.retry(),
            350.. => return self.correction(),
            80..220 => Command::Check(self.check().into()),
            _ => Command::Record((0..fastrand::u8(1..4)).map(|_| self.dated()).collect()),
        };
        self.sent.truncate(REMEMBERED_COMMANDS);
        self.sent.push_front(command.clone());
        command
    }

    fn correction(&self) -> Command {
        // Holds get more than their share, or a capture would seldom meet one that has just expired.
        let holds = self.sent.iter().filter(
            |sent| matches!(sent, Command::Decide(request) if request.hold_for().is_some()),
        );
        let hold = fastrand::choice(holds.collect::<Vec<_>>()).filter(|_| fastrand::bool());
        let sent = hold.or_else(|| fastrand::choice(&self.sent));
        let earlier = sent.and_then(|sent| fastrand::choice(sent.transactions()));
        let (id, key) =
            (earlier.and_then(|sent| sent.id.clone()).unwrap_or_default(), one_of(&KEYS).into());
        Command::Correct(match fastrand::u8(..16) {
            0 => return Command::Erase(key),
            1 => Correction::Reset { key },
            2..9 => Correction::Void { id },
            _ => Correction::Capture { id, amount: Some(amount(fastrand::i128(-100..1_000))) },
        })
    }

    /// An earlier command again, or one of its transactions alone, which may have been changed.
    fn retry(&mut self) -> Command {
        let earlier = &self.sent[fastrand::usize(..self.sent.len()) >> fastrand::u32(..4)];
        let mut one = fastrand::choice(earlier.transactions()).cloned().unwrap_or_default();
        match (fastrand::u8(..8), earlier) {
            (0, _) => one.amount = amount(7),
            (1 | 2, _) => {}
            (_, Command::Decide(first)) => return Command::Decide(self.maker.retry(first).into()),
            (3, _) if self.has_controls && one.id.is_some() => {
                let request = Request::new(one.id, one.amount, one.currency, one.keys, None);
                return Command::Decide(request.into());
            }
            _ => return earlier.clone(),
        }
        Command::Record(vec![one])
    }

    pub fn set_plain(&mut self, is_plain: bool) {
        let has_time = |command: &Command| {
            matches!(command, Command::Decide(request) if is_dated(request))
                || command.transactions().iter().any(|sent| sent.timestamp.is_some())
        };
        self.sent.retain(|command| !(is_plain && has_time(command)));
        self.is_plain = is_plain;
    }

    pub fn transaction(&mut self, keys: usize, has_id: bool) -> Transaction {
        self.ids_used += 1;
        Transaction {
            amount: amount(fastrand::i128(-100..1_000)),
            timestamp: None,
            currency: one_of(&currencies()),
            keys: (0..keys).map(|_| one_of(&KEYS).into()).collect(),
            id: has_id.then(|| self.ids_used.to_string().into()),
        }
    }

    fn dated(&mut self) -> Transaction {
        // Controls also take history that is older than the retention.
        let age =
            if self.has_controls && fastrand::bool() { self.maker.span() } else { self.window() };
        let ahead = fastrand::i64(0..2_500) - age.millis();
        let timestamp = Timestamp::Date(one_of(&self.clocks) + ahead);
        let timestamp = (!self.is_plain && fastrand::u8(..3) == 0).then_some(timestamp);
        Transaction { timestamp, ..self.transaction(fastrand::usize(..3), fastrand::bool()) }
    }

    fn check(&mut self) -> Check {
        let transaction = self.transaction(fastrand::usize(1..3), fastrand::bool());
        let limit = |_| Limit {
            key: (fastrand::u8(..4) > 0).then(|| transaction.keys[0].to_string()),
            window: self.window(),
            max_sum: fastrand::bool().then(|| amount(fastrand::i128(0..5_000))),
            max_count: fastrand::bool().then(|| fastrand::u64(..10)),
        };
        let limits = (0..fastrand::u8(1..3)).map(limit).collect();
        Check { transaction, limits, record_denied: fastrand::u8(..4) == 0 }
    }

    pub fn question(&mut self) -> Question {
        let (currency, window) = (one_of(&currencies()), self.window());
        match fastrand::u8(..16) {
            3 | 4 if self.has_controls => Question::Controls,
            8..12 if self.has_controls => Question::Payments(self.query(), 0),
            5 => self.known(),
            6 | 7 if self.has_controls => Question::DryRun(match fastrand::choice(&self.sent) {
                // The model does not know the wall clock of a read, which a timestamp may go by.
                Some(Command::Decide(first)) if !is_dated(first) => self.maker.retry(first),
                _ => self.maker.request(None),
            }),
            0 => self.everything(),
            1 | 2 => {
                let (by, limit) = (one_of(&[Ranking::Sum, Ranking::Count]), fastrand::usize(1..6));
                Question::Top(TopQuery { currency, prefix: String::new(), window, by, limit })
            }
            _ => Question::Series(
                Scope { currency, key: KEYS.get(fastrand::usize(..10)).copied() },
                window,
            ),
        }
    }

    pub fn query(&mut self) -> Query {
        let earlier = fastrand::choice(&self.sent).and_then(|sent| sent.transactions().first());
        self.maker.query(
            earlier.and_then(|sent| sent.id.clone()),
            one_of(&self.clocks),
            self.ids_used,
        )
    }

    pub fn everything(&self) -> Question {
        Question::Everything(self.window())
    }

    pub fn known(&self) -> Question {
        Question::Known(
            self.sent
                .iter()
                .filter_map(|command| command.transactions().first()?.id.clone())
                .collect(),
        )
    }

    /// Often the whole retention, and else of any magnitude.
    fn window(&self) -> Span {
        let longest = self.retention.millis().unsigned_abs();
        let any = 1 + (fastrand::u64(..longest) >> fastrand::u32(..12));
        Span::from_millis(one_of(&[longest, any, any]))
    }
}

fn amount(nanos: i128) -> Amount {
    Amount::from_nanos(nanos).unwrap()
}

fn is_dated(request: &Request) -> bool {
    matches!(request.approval, Approval::Forced(Some(_)))
}
