//! A write, before it is decided.

use window::{
    Check, Decision, Engine, Exceeded, Fact, Millis, Record, Refusal, Tally, Transaction, Verdict,
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Command {
    Record(Vec<Transaction>),
    Check(Box<Check>),
    Clear,
}

/// What to tell the sender. Each kind of command fills in its own part.
#[derive(Default)]
pub(crate) struct Outcome {
    pub tally: Tally,
    pub verdict: Verdict,
}

pub(crate) type Decided = Result<Outcome, Refusal>;

impl Command {
    pub fn decide(self, engine: &Engine) -> (Decided, Option<Fact>) {
        let none = Outcome::default();
        let decision = match self {
            Self::Record(transactions) => engine
                .decide(transactions)
                .map(|Decision { outcome: tally, fact }| (Outcome { tally, ..none }, fact)),
            Self::Check(check) => engine
                .decide_check(*check)
                .map(|Decision { outcome: verdict, fact }| (Outcome { verdict, ..none }, fact)),
            Self::Clear => Ok((none, Some(Fact::Cleared { at: engine.now() }))),
        };
        match decision {
            Ok((outcome, fact)) => (Ok(outcome), fact),
            Err(refusal) => (Err(refusal), None),
        }
    }

    /// The fact that it leads to if nothing is refused, denied, expired or known already.
    pub fn into_fact(self, at: Millis) -> Fact {
        let transactions = match self {
            Self::Record(transactions) => transactions,
            Self::Check(check) => vec![check.transaction],
            Self::Clear => return Fact::Cleared { at },
        };
        let record = |mut transaction: Transaction| {
            transaction.normalize_keys();
            Record { transaction, exceeded: Exceeded::default() }
        };
        Fact::Recorded { at, records: transactions.into_iter().map(record).collect() }
    }

    /// Whether it would keep `engine` within `limit`. What records nothing always does.
    pub fn fits(&self, engine: &Engine, limit: u64) -> bool {
        let transactions = match self {
            Self::Record(transactions) => transactions,
            Self::Check(check) => std::slice::from_ref(&check.transaction),
            Self::Clear => return true,
        };
        engine.surely_fits(transactions, limit)
            || !matches!(self.clone().decide(engine).1, Some(Fact::Recorded { records, .. }) if !engine.fits(&records, limit))
    }
}

impl Outcome {
    /// Whether the command's fact is its [`Command::into_fact`].
    pub fn is_as_sent(&self) -> bool {
        let Self { tally, verdict } = self;
        tally.duplicates + tally.expired == 0
            && !verdict.is_retry
            && verdict.limits.iter().all(|limit| !limit.exceeded)
    }
}
