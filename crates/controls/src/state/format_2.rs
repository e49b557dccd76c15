//! Controls and overrides as format 2 stored them, and what it kept among them that later formats keep with the payments.

use super::Scalars;
use crate::control::{Control, Version};
use crate::periods::{Period, Periods};
use crate::{
    Calendar, Ceilings, Counts, Definition, KeyList, Listed, Mode, OtherCurrencies, Override,
    Tally, Unit, Window, Zone, is_in_range,
};
use serde::{Deserialize, Serialize};
use window::{Currency, Millis, Name, Span, UnreadableSnapshot, require};

/// A [`Definition`].
#[derive(Serialize, Deserialize)]
pub struct Format2Definition {
    name: Name,
    description: Option<String>,
    per: Option<Name>,
    window: Option<StoredWindow>,
    ceilings: Ceilings,
    distinct_of: Option<Name>,
    currency: Option<Currency>,
    other_currencies: OtherCurrencies,
    when: KeyList,
    unless: KeyList,
    counts: Counts,
    mode: Mode,
}

#[derive(Serialize, Deserialize)]
enum StoredWindow {
    Sliding(Span),
    Calendar(Unit, Zone),
}

/// An [`Override`]: its ceilings and its end.
#[derive(Serialize, Deserialize)]
pub struct Format2Override(Ceilings, Option<Millis>);

#[derive(Deserialize)]
struct StoredControl {
    definition: Format2Definition,
    version: u64,
    revision: u64,
    counting_since: Millis,
    serial: u32,
    /// Its steady start, and its end.
    period: Option<(Millis, Millis)>,
    applied: u64,
    exceeded: u64,
}

impl From<Format2Definition> for Definition {
    fn from(stored: Format2Definition) -> Self {
        Self {
            name: stored.name,
            description: stored.description,
            per: stored.per,
            window: stored.window.map(|window| match window {
                StoredWindow::Sliding(span) => Window::Sliding(span),
                StoredWindow::Calendar(unit, zone) => Window::Calendar(Calendar::new(unit, zone)),
            }),
            ceilings: stored.ceilings,
            distinct_of: stored.distinct_of,
            currency: stored.currency,
            other_currencies: stored.other_currencies,
            when: stored.when,
            unless: stored.unless,
            counts: stored.counts,
            mode: stored.mode,
            ..Self::default()
        }
    }
}

impl From<Format2Override> for Override {
    fn from(Format2Override(ceilings, until): Format2Override) -> Self {
        Self { ceilings, until, ..Self::default() }
    }
}

impl StoredControl {
    fn read(self, now: Millis, shift: i64) -> Control {
        let Self {
            definition,
            version,
            revision,
            counting_since,
            serial,
            period,
            applied,
            exceeded,
        } = self;
        let definition = Definition::from(definition).into();
        let period = period.map(|(steady_start, end)| Period {
            steady_start,
            start: now,
            end,
            is_stretched: false,
        });
        let mut current = Version {
            listed: Listed { definition, version, revision, counting_since, is_counting: false },
            serial,
            since: counting_since.saturating_sub(shift).min(now - shift),
            after: 0,
            lost: (0, Millis::MIN),
            periods: Periods::of(period),
            history: None,
            counters: Default::default(),
        };
        current.follow_clock(now, now);
        Control {
            tally: Tally { applied, exceeded, since: counting_since },
            ..Control::new(current, now)
        }
    }
}

/// A part of a snapshot. Each but the header is a run of records, each of which lies behind its length.
#[allow(missing_docs)]
pub enum Format2Part<'a> {
    /// What the payments need of it.
    Header {
        /// How far the time is ahead of the [steady](crate::Controls::steady) one.
        shift: i64,
        /// What arrived up to this steady time is forgotten.
        forgotten_through: Millis,
    },
    Payments(&'a [u8]),
    DeniedIds(&'a [u8]),
    Denials(&'a [u8]),
}

#[derive(Deserialize)]
struct StoredScalars {
    secret: [u8; 16],
    /// The snapshot's own header has these settings too.
    _config: (Span, u64, u64),
    id_lifetime: Span,
    now: Millis,
    shift: i64,
    forgotten_through: Millis,
    revision: u64,
    last_serial: u32,
    _resets: u32,
}

pub(super) fn read_header(bytes: &[u8]) -> Result<(Scalars, Vec<Control>), UnreadableSnapshot> {
    let (stored, last_denial, controls): (StoredScalars, u64, Vec<StoredControl>) =
        postcard::from_bytes(bytes)?;
    let StoredScalars { now, shift, revision, .. } = stored;
    require(is_in_range(now) && is_in_range(shift))?;
    let controls = controls.into_iter().map(|stored| stored.read(now, shift)).collect();
    let scalars = Scalars {
        secret: stored.secret,
        receipt_lifetime: stored.id_lifetime,
        now,
        shift,
        forgotten_through: stored.forgotten_through,
        revision,
        last_serial: stored.last_serial,
        // Format 2 did not store whether it was set up, so every trace of a control or a decision counts.
        set_up_at: (revision > 0 || last_denial > 0).then_some(now - shift),
    };
    Ok((scalars, controls))
}
