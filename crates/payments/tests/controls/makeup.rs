//! Makes up controls, edits and requests that contend for a few keys. The store's simulation uses them too.

use controls::{
    BLOCK, Block, Calendar, Ceilings, Conditions, Counts, Definition, Edit, IfMatch, KeyList, Mode,
    NewOverride, OtherCurrencies, Override, OwnCalendar, Unit, Window, Zone,
};
use fastrand::Rng;
use payments::{Approval, Correction, EventKind, NetworkEvent, Query, Request, Status};
use window::{Amount, Currency, Millis, Name, Span, Timestamp, Transaction};

/// In order: cards, devices, merchants, and two of no kind.
pub const KEYS: [&str; 8] = ["c:1", "c:2", "c:3", "d:1", "d:2", "m:1", "v", "w"];

const NAMES: [&str; 5] = ["0", "a", "b", "c", "d"];

pub struct Maker {
    pub rng: Rng,
    /// The lengths of sliding windows, holds, blocks and overrides.
    pub spans: Vec<Millis>,
    pub zones: Vec<&'static str>,
    pub currencies: Vec<Option<Currency>>,
    /// The controls as they are believed to be, so that most edits fit them.
    pub known: Vec<Definition>,
}

impl Maker {
    pub fn one_of<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    pub fn one_in(&mut self, cases: u32) -> bool {
        self.rng.u32(..cases) == 0
    }

    pub fn key(&mut self) -> Name {
        self.one_of(&KEYS).into()
    }

    pub fn span(&mut self) -> Span {
        Span::from_millis(self.one_of(&self.spans.clone()).unsigned_abs())
    }

    /// Mostly round, so that ceilings are often reached exactly.
    pub fn amount(&mut self) -> Amount {
        let off = if self.one_in(10) { self.rng.i128(-1..=1) } else { 0 };
        Amount::from_nanos(100 * self.rng.i128(-1..9) + off).unwrap()
    }

    pub fn request(&mut self, id: Option<Name>) -> Request {
        let keys = (0..self.rng.u8(..6)).map(|_| self.key()).collect();
        let hold_for = match self.rng.u8(..100) {
            0 => Some(Span::from_millis(0)),
            1..40 => Some(self.span()),
            _ => None,
        };
        Request::new(id, self.amount(), self.currency(), keys, hold_for)
    }

    /// The same request, or now and then one with its id and one thing changed.
    pub fn retry(&mut self, first: &Request) -> Request {
        let (mut sent, mut hold_for) = (first.transaction().clone(), first.hold_for());
        match self.rng.u8(..16) {
            0 => sent.amount = self.amount(),
            1 => sent.currency = self.currency(),
            2 => sent.keys.push(self.key()),
            3 => hold_for = Some(self.span()),
            _ => {}
        }
        let mut again = Request::new(sent.id, sent.amount, sent.currency, sent.keys, hold_for);
        (again.increments, again.approval) = (first.increments.clone(), first.approval);
        if self.one_in(4) {
            again.approval = Approval::Forced(None);
        }
        again
    }

    /// Now and then an increment of `earlier`, or one that may be allowed in part, or one that is forced at about `now`.
    pub fn request_on_terms(
        &mut self,
        id: Option<Name>,
        earlier: Option<Name>,
        now: Option<Millis>,
    ) -> Request {
        let mut request = self.request(id);
        if earlier.is_some() && self.one_in(4) {
            let Transaction { id, amount, .. } = request.transaction().clone();
            request = if self.one_in(20) {
                request
            } else {
                Request::new(id, amount, None, Default::default(), request.hold_for())
            };
            request.increments = earlier;
        }
        let timestamp =
            now.filter(|_| self.one_in(2)).map(|now| Timestamp::Date(now - self.span().millis()));
        request.approval = self.one_of(&[
            Approval::Whole,
            Approval::Whole,
            Approval::Whole,
            Approval::Partial,
            Approval::Forced(timestamp),
        ]);
        request
    }

    /// A clearing or a reversal, which often has the id of another.
    pub fn report(&mut self, id: Name, increment: Name) -> Correction {
        let amount = Amount::from_nanos(self.amount().nanos().abs() / 2).unwrap();
        let kind = match self.rng.u8(..10) {
            0 => EventKind::Reversal,
            1 | 2 => EventKind::IncrementReversal(increment),
            3..6 => EventKind::PartialReversal(amount),
            _ => EventKind::Clearing { amount, is_final: self.one_in(3) },
        };
        Correction::Report {
            id,
            event: NetworkEvent { id: self.rng.u8(..8).to_string().into(), kind },
        }
    }

    /// `events` is about how many there have been.
    pub fn query(&mut self, id: Option<Name>, now: Millis, events: u64) -> Query {
        let (only_denials, back) = (self.one_in(3), [self.span(), self.span()].map(Span::millis));
        Query {
            only_denials,
            id: id.filter(|_| self.one_in(5)),
            key: self.one_in(2).then(|| self.key()),
            control: self.one_in(2).then(|| self.one_of(&[BLOCK, "0", "a", "b"]).into()),
            status: [
                Status::Held,
                Status::Counted,
                Status::Voided,
                Status::Expired,
                Status::Denied,
            ]
            .get(events as usize % 20)
            .copied()
            .filter(|_| !only_denials),
            from: (!only_denials && self.one_in(5)).then_some(now - back[0]),
            to: (!only_denials && self.one_in(5)).then_some(now - back[1]),
            before: self.one_in(4).then(|| self.rng.u64(..=events)),
            limit: self.one_of(&[1, 7, 300]),
        }
    }

    pub fn whole_list(&mut self) -> Edit {
        let mut definitions = Vec::new();
        for name in NAMES {
            if !self.one_in(5) {
                definitions.push(self.changed(name));
            }
        }
        if self.one_in(20) {
            definitions.push(self.definition("a"));
        }
        self.rng.shuffle(&mut definitions);
        let may_reset = self.rng.bool();
        Edit::ReplaceAll { definitions, may_reset }
    }

    pub fn edit(&mut self, now: Millis) -> Edit {
        let name = self.one_of(&NAMES);
        match self.rng.u8(..40) {
            0 | 1 => self.whole_list(),
            2 => Edit::Delete { name: name.into() },
            3..16 => Edit::Put { definition: self.changed(name), may_reset: self.one_in(4) },
            16..26 => {
                let NewOverride { key, value, distinct_of } = self.new_override(name, now);
                Edit::SetOverride { control: name.into(), key, value, distinct_of }
            }
            26 | 27 => {
                let overrides = (0..2).map(|_| self.new_override(name, now)).collect();
                Edit::SetOverrides { control: name.into(), overrides }
            }
            28 => Edit::RemoveOverride { control: name.into(), key: self.key() },
            29 => Edit::RemoveTemporaryOverride {
                control: name.into(),
                key: self.one_of(&KEYS[..4]).into(),
            },
            30..34 => {
                let reason = self.rng.bool().then(|| "stolen".into());
                // Mostly a few keys, so that one block often meets another.
                let key =
                    if self.one_in(3) { self.key() } else { self.one_of(&["c:3", "w"]).into() };
                Edit::Block { key, block: Block { reason, until: self.until(now) } }
            }
            34 => Edit::RemoveTemporaryBlock { key: self.key() },
            _ => Edit::Unblock { key: self.key() },
        }
    }

    /// Mostly none. It has no idempotency key.
    pub fn preconditions(&mut self) -> Conditions {
        let if_match = match self.rng.u8(..16) {
            0 => Some(IfMatch::Any),
            1 | 2 => Some(IfMatch::Revisions((0..64).filter(|_| self.rng.bool()).collect())),
            _ => None,
        };
        Conditions { if_match, if_absent: self.one_in(12), idempotency_key: None }
    }

    /// With a key that has no value, or whose kind may look like a control's. No read of the statistics asks for its
    /// currency, so none meets that key.
    pub fn misspelt(&mut self, id: Option<Name>) -> Request {
        let odd = self.one_of(&["C:1", " c:1", "D :1", "M:1", "c:", "x: ", "X:1"]);
        Request::new(
            id,
            self.amount(),
            "GBP".parse().ok(),
            [odd.into(), self.key()].into_iter().collect(),
            None,
        )
    }

    fn currency(&mut self) -> Option<Currency> {
        if self.one_in(3) { self.one_of(&self.currencies.clone()) } else { self.currencies[0] }
    }

    fn until(&mut self, now: Millis) -> Option<Millis> {
        let ahead = if self.one_in(12) { self.rng.i64(-1..=1) } else { self.span().millis() };
        (!self.one_in(3)).then_some(now + ahead)
    }

    fn ceilings(&mut self) -> Ceilings {
        let amount = |hundreds: i128| Amount::from_nanos(100 * hundreds).ok();
        Ceilings {
            max_sum: amount(self.rng.i128(0..60)),
            max_count: Some(self.rng.u64(..16)),
            max_distinct: Some(self.rng.u64(1..4)),
            max_amount: amount(self.rng.i128(4..9)),
        }
    }

    /// New values for the ceilings that `own` has.
    fn ceilings_like(&mut self, own: Ceilings) -> Ceilings {
        let new = self.ceilings();
        Ceilings {
            max_sum: own.max_sum.and(new.max_sum),
            max_count: own.max_count.and(new.max_count),
            max_distinct: own.max_distinct.and(new.max_distinct),
            max_amount: own.max_amount.and(new.max_amount),
        }
    }

    fn some_of(&mut self, all: Ceilings) -> Ceilings {
        Ceilings {
            max_sum: all.max_sum.filter(|_| self.rng.bool()),
            max_count: all.max_count.filter(|_| self.rng.bool()),
            max_distinct: all.max_distinct.filter(|_| self.rng.bool()),
            max_amount: all.max_amount.filter(|_| self.one_in(3)),
        }
    }

    /// Of up to `most` keys and ranges.
    fn list(&mut self, most: u8) -> KeyList {
        let item = |maker: &mut Self| {
            if maker.one_in(4) {
                maker.one_of(&["c:1..2", "d:02..9", "m:0..1"]).into()
            } else {
                maker.key()
            }
        };
        (0..self.rng.u8(1..=most)).map(|_| item(self)).collect()
    }

    fn start_day(&mut self, unit: Unit) -> u8 {
        match unit {
            Unit::Week => self.rng.u8(1..=7),
            Unit::Month | Unit::Quarter => self.one_of(&[1, 1, 2, 8, 29, 30, 31]),
            Unit::Day | Unit::Year => 1,
        }
    }

    fn new_override(&mut self, name: &str, now: Millis) -> NewOverride {
        let own = self.known.iter().find(|own| own.name == name).cloned().unwrap_or_default();
        let ceilings =
            if self.one_in(10) { self.ceilings() } else { self.ceilings_like(own.ceilings) };
        let ceilings = if self.rng.bool() { self.some_of(ceilings) } else { ceilings };
        let kinds = Vec::from_iter(own.per.iter().chain(&own.inherit_from).cloned());
        let key = match kinds.is_empty() || self.one_in(10) {
            false => format!("{}:{}", self.one_of(&kinds), self.rng.u8(1..3)).into(),
            true => self.key(),
        };
        let calendar = match own.window {
            Some(Window::Calendar(usual)) if self.rng.bool() => Some(usual.unit),
            _ => self.one_in(40).then_some(Unit::Month),
        };
        let calendar = calendar.map(|unit| {
            let (day, zone) = (self.start_day(unit), self.one_of(&self.zones.clone()).into());
            let (start_day, time_zone) =
                self.one_of(&[(Some(day), None), (None, Some(&zone)), (Some(day), Some(&zone))]);
            Box::new(OwnCalendar { start_day, time_zone: time_zone.cloned(), since: 0 })
        });
        let until = self.until(now).filter(|_| calendar.is_none() || self.one_in(10));
        let (allow_only, deny_any) =
            (self.one_in(10).then(|| self.list(3)), self.one_in(10).then(|| self.list(1)));
        let value = Override { ceilings, until, allow_only, deny_any, calendar };
        NewOverride { key, value, distinct_of: self.one_in(10).then(|| "c".into()) }
    }

    pub fn definition(&mut self, name: &str) -> Definition {
        loop {
            let all = self.ceilings();
            let ceilings = self.some_of(all);
            let window = match self.rng.u8(..16) {
                0 => Window::Lifetime,
                1..8 => Window::Sliding(self.span()),
                _ => {
                    use Unit::*;
                    let zone = Zone::named(self.one_of(&self.zones.clone())).unwrap();
                    let unit =
                        self.one_of(&[Day, Day, Day, Day, Week, Month, Month, Quarter, Year]);
                    Window::Calendar(Calendar { unit, zone, start_day: self.start_day(unit) })
                }
            };
            let others = self.currencies.iter().flatten().copied().take(1).collect();
            let others = [OtherCurrencies::Ignore, OtherCurrencies::IgnoreOnly(others)];
            let [when, unless, reset_when] = [(4, 4), (4, 1), (6, 1)].map(|(rarity, most)| {
                if self.one_in(rarity) { self.list(most) } else { KeyList::default() }
            });
            let inherit_from = self.one_of(&[&[][..], &[], &["m"], &["d", "m"]]);
            let definition = Definition {
                name: name.into(),
                description: self.one_in(8).then(|| "why".into()),
                per: self.one_of(&[None, Some("c"), Some("c"), Some("d")]).map(Name::from),
                window: (!self.one_in(10)).then_some(window),
                ceilings,
                distinct_of: ceilings.max_distinct.map(|_| self.one_of(&["c", "d"]).into()),
                currency: self.currency(),
                other_currencies: if self.rng.bool() {
                    self.one_of(&others)
                } else {
                    OtherCurrencies::Deny
                },
                when,
                unless,
                counts: if self.one_in(4) { Counts::Attempts } else { Counts::Approved },
                mode: if self.one_in(4) { Mode::Shadow } else { Mode::Enforce },
                required: self.one_in(20),
                allow_only: self.one_in(30).then(|| self.list(4)),
                deny_any: self.one_in(20).then(|| self.list(1)),
                reset_when,
                warn_at: self.one_in(4).then(|| "0.5".parse().unwrap()),
                inherit_from: inherit_from.iter().map(|kind| (*kind).into()).collect(),
            };
            if definition.check().is_ok() || self.one_in(100) {
                return definition;
            }
        }
    }

    /// The control of this name with one thing changed or none, or else a new one.
    fn changed(&mut self, name: &str) -> Definition {
        let new = self.definition(name);
        let Some(mut own) = self.known.iter().find(|own| own.name == name).cloned() else {
            return new;
        };
        match self.rng.u8(..16) {
            0 => own.per = new.per,
            1 => own.window = new.window,
            2 => own.currency = new.currency,
            3 => own.counts = new.counts,
            4 | 5 => (own.ceilings, own.distinct_of) = (new.ceilings, new.distinct_of),
            6 => (own.when, own.unless) = (new.when, new.unless),
            7 => own.other_currencies = new.other_currencies,
            8 => (own.mode, own.description) = (new.mode, new.description),
            9..12 => own.ceilings = self.ceilings_like(own.ceilings),
            12 => return new,
            13 => (own.reset_when, own.inherit_from) = (new.reset_when, new.inherit_from),
            _ => {}
        }
        own
    }
}
