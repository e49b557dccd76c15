//! A control in force: its definition, its counters and its overrides.

use crate::counter::Frame;
use crate::ruling::CounterValue;
use crate::table::{Counters, Expiring, LayeredMap, Layers};
use crate::{Ceilings, ControlUsage, Counts, Definition, Reasons, Window};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use window::{Millis, Name};

/// A control as it is listed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Listed {
    /// What it says.
    pub definition: Arc<Definition>,
    /// Counts its changes, from 1.
    pub version: u64,
    /// That of the list when it last changed. Unlike a version, it does not recur if the name is used again.
    pub revision: u64,
    /// When it was made or its counters were last emptied.
    pub counting_since: Millis,
}

/// The new decisions that a control has seen since [`Listed::counting_since`]. Each counts once, whatever its keys.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    /// Those that it applied to, allowed or denied.
    pub applied: u64,
    /// Those of them that exceeded it, in either mode.
    pub exceeded: u64,
}

/// Other ceilings for one key.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Override {
    /// Those that are `None` stay as the standing override has them, or else the control.
    pub ceilings: Ceilings,
    /// The first instant when it no longer holds.
    pub until: Option<Millis>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Control {
    pub listed: Listed,
    /// See [`Contribution::serial`](crate::Contribution::serial).
    pub serial: u32,
    pub period: Option<Period>,
    pub tally: Tally,
    #[serde(skip)]
    pub counters: Counters,
    #[serde(skip)]
    pub overrides: LayeredMap<Override>,
}

/// The current period of a calendar.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Period {
    /// What arrived from this [steady](crate::Controls::steady) time on is in its counters.
    pub steady_start: Millis,
    /// By the calendar, which differs once the clock has stepped. It is worked out again on loading.
    #[serde(skip)]
    pub start: Millis,
    pub end: Millis,
}

impl Expiring for Override {
    fn until(&self) -> Option<Millis> {
        self.until
    }

    fn heap_bytes(&self) -> usize {
        0
    }
}

impl Control {
    pub fn definition(&self) -> &Definition {
        &self.listed.definition
    }

    /// `None` if it keeps no counters.
    pub fn frame(&self, steady_now: Millis) -> Option<Frame> {
        match self.definition().counted_window()? {
            Window::Sliding(span) => {
                Some(Frame { horizon: steady_now - span.millis() + 1, sliding: Some(*span) })
            }
            Window::Calendar(_) => Some(Frame { horizon: Millis::MIN, sliding: None }),
        }
    }

    /// Begins the calendar's period of `now`. `shift` is how far that time is ahead of the steady one.
    pub fn begin_period(&mut self, now: Millis, shift: i64) {
        let period = self.definition().calendar().map(|calendar| calendar.period_at(now));
        self.period = period.map(|period| Period {
            steady_start: period.start - shift,
            start: period.start,
            end: period.end,
        });
    }

    /// After a change of the clock or of the zone's rules. What has been counted stays, which errs towards denying.
    pub fn move_period_end(&mut self, now: Millis) {
        if let (Some(period), Some(calendar)) =
            (&mut self.period, self.listed.definition.calendar())
        {
            let present = calendar.period_at(now);
            (period.start, period.end) = (present.start, present.end);
        }
    }

    pub fn ceilings_under(&self, overrides: Option<Layers<&Override>>) -> Ceilings {
        let Some(Layers { top, beneath, .. }) = overrides else {
            return self.definition().ceilings;
        };
        self.ceilings_with(beneath).overridden_by(&top.ceilings)
    }

    pub fn ceilings_with(&self, replaced: Option<&Override>) -> Ceilings {
        let own = &self.definition().ceilings;
        replaced.map_or(*own, |replaced| own.overridden_by(&replaced.ceilings))
    }

    pub fn usage(
        &self,
        key: Option<Name>,
        ceilings: Ceilings,
        figures: CounterValue,
        reasons: Reasons,
    ) -> ControlUsage {
        let definition = self.definition();
        ControlUsage {
            control: definition.name.clone(),
            version: self.listed.version,
            mode: definition.mode,
            currency: definition.currency,
            key,
            ceilings,
            reasons,
            resets_at: self.period.map(|period| period.end),
            clears_at: None,
            figures,
        }
    }

    /// Those of its counters, if it counts attempts.
    pub fn attempt_bytes(&self) -> u64 {
        if self.definition().counts == Counts::Attempts { self.counters.bytes() } else { 0 }
    }

    /// With its place in the index.
    pub fn definition_bytes(&self) -> u64 {
        let Definition { description, when, unless, .. } = self.definition();
        let of_keys: usize =
            when.iter().chain(unless).map(|key| 2 * (size_of::<Name>() + key.len())).sum();
        (size_of::<(Self, Definition)>() + description.as_ref().map_or(0, String::len) + of_keys)
            as u64
    }
}
