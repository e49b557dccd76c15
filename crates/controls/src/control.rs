//! A control: the version in force, one that is being counted from history, and its overrides.

use crate::counter::{Counter, Frame};
use crate::history::History;
use crate::periods::{Cycle, Period, Periods};
use crate::ruling::CounterValue;
use crate::table::{Counters, Expiring, LayeredMap};
use crate::{
    Ceilings, ControlUsage, Counts, Definition, KeyDigest, Override, OwnCalendar, Reasons, Window,
};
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
    /// How far back its counters reach: to their last start from zero, or as far as the ledger did.
    pub counting_since: Millis,
    /// It is still being counted from history. The version before it, if any, is in force meanwhile.
    pub is_counting: bool,
}

/// The new decisions that a control has seen. Each counts once, whatever its keys.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    /// Those that it applied to, allowed or denied.
    pub applied: u64,
    /// Those of them that exceeded it, in either mode.
    pub exceeded: u64,
    /// When it got the counters that it has.
    pub since: Millis,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Control {
    /// For a new control that is still being counted, this has the version zero and applies to nothing.
    pub current: Version,
    /// It takes the place of the current one once it has been counted.
    pub draft: Option<Box<Version>>,
    pub tally: Tally,
    /// An override has had a calendar, so the counters do not all end together.
    pub has_own_calendars: bool,
    /// An override has had a list of keys.
    pub has_own_lists: bool,
    #[serde(skip)]
    pub overrides: LayeredMap<Override>,
}

/// A definition, and what has been counted under it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Version {
    pub listed: Listed,
    /// See [`Contribution::serial`](crate::Contribution::serial).
    pub serial: u32,
    /// [`Listed::counting_since`] as a steady time.
    pub since: Millis,
    /// It started from zero after the event with this number. Zero if it has all that the ledger had.
    pub after: u64,
    /// What came up to this event, and counts before this steady time, was lost to a wrong clock for good.
    pub lost: (u64, Millis),
    pub periods: Periods,
    pub history: Option<Arc<History>>,
    #[serde(skip)]
    pub counters: Counters,
}

impl Expiring for Override {
    fn until(&self) -> Option<Millis> {
        self.until
    }

    fn heap_bytes(&self) -> usize {
        let of_lists: usize = self.lists().map(|(_, list)| list.bytes()).sum();
        of_lists + self.calendar.as_ref().map_or(0, |_| size_of::<OwnCalendar>())
    }
}

impl Control {
    pub fn new(current: Version, now: Millis) -> Self {
        let (tally, overrides) = (Tally { since: now, ..Tally::default() }, LayeredMap::default());
        Self {
            current,
            draft: None,
            tally,
            has_own_calendars: false,
            has_own_lists: false,
            overrides,
        }
    }

    /// That of the version in force.
    pub fn definition(&self) -> &Definition {
        self.current.definition()
    }

    pub fn is_in_force(&self) -> bool {
        self.current.listed.version > 0
    }

    /// The version that was stored last.
    pub fn latest(&self) -> &Version {
        self.draft.as_deref().unwrap_or(&self.current)
    }

    pub fn versions(&self) -> impl Iterator<Item = &Version> {
        [&self.current].into_iter().chain(self.draft.as_deref())
    }

    pub fn versions_mut(&mut self) -> impl Iterator<Item = &mut Version> {
        [&mut self.current].into_iter().chain(self.draft.as_deref_mut())
    }

    pub fn usage(
        &self,
        key: Option<Name>,
        ceilings: Ceilings,
        figures: CounterValue,
        reasons: Reasons,
        resets_at: Option<Millis>,
    ) -> ControlUsage {
        let definition = self.definition();
        ControlUsage {
            control: definition.name.clone(),
            version: self.current.listed.version,
            mode: definition.mode,
            currency: definition.currency,
            key,
            ceilings,
            reasons,
            resets_at,
            clears_at: None,
            warn_at: definition.warn_at,
            figures,
        }
    }

    /// Those of its counters and overrides.
    pub fn table_bytes(&self) -> u64 {
        let of_draft = self.draft.as_ref().map_or(0, |draft| draft.counters.bytes());
        self.current.counters.bytes() + of_draft + self.overrides.bytes()
    }

    /// Those of its counters, if it counts attempts.
    pub fn attempt_bytes(&self) -> u64 {
        if self.definition().counts == Counts::Attempts { self.current.counters.bytes() } else { 0 }
    }

    /// With its place in the index.
    pub fn definition_bytes(&self) -> u64 {
        let of_version = |version: &Version| {
            let definition = version.definition();
            let of_lists: usize = definition.lists().map(|(_, list)| 2 * list.bytes()).sum();
            let of_text = definition.description.as_ref().map_or(0, String::len);
            (size_of::<(Self, Definition)>() + of_text + of_lists) as u64
                + version.history.as_ref().map_or(0, |history| history.bytes())
        };
        self.versions().map(of_version).sum()
    }
}

impl Version {
    pub fn definition(&self) -> &Definition {
        &self.listed.definition
    }

    /// `None` if it keeps no counters.
    pub fn frame(&self, steady_now: Millis) -> Option<Frame> {
        Some(match self.definition().counted_window()? {
            Window::Sliding(span) => {
                Frame { horizon: steady_now - span.millis() + 1, sliding: Some(*span) }
            }
            Window::Calendar(_) | Window::Lifetime => Frame { horizon: Millis::MIN, sliding: None },
        })
    }

    /// The period of its calendar at `now`. `shift` is how far that time is ahead of the steady one.
    pub fn period_at(&self, now: Millis, shift: i64) -> Option<Period> {
        self.definition().calendar().map(|calendar| Period::of(calendar.period_at(now), shift))
    }

    /// A counter whose period had ended by this time is spent, under any calendar.
    pub fn spent_at(&self, now: Millis) -> Millis {
        self.definition().calendar().map_or(Millis::MIN, |own| now - own.unit.longest())
    }

    /// After the clock has gone from `before` to `now`, or the zone's rules have changed.
    pub fn follow_clock(&mut self, before: Millis, now: Millis) {
        if let Some(calendar) = self.listed.definition.calendar() {
            self.periods.follow_clock(calendar.period_at(now), now, self.spent_at(before));
        }
    }

    /// Changes the key's counter. One that begins its own `cycle` anew gets the event `born`.
    #[inline]
    pub fn change_counter(
        &mut self,
        key: KeyDigest,
        frame: Frame,
        own: Option<(Cycle, u64)>,
        change: impl FnOnce(&mut Counter),
    ) {
        let own = own.map(|(cycle, born)| {
            let had = self.counters.get(&key).map(|counter| counter.period);
            let had = had.filter(|id| self.periods.get(*id) == Some(cycle.period));
            (had.unwrap_or_else(|| self.periods.id_of(cycle.period)), cycle.goes_on, born)
        });
        self.counters.change(key, frame, |counter| {
            if let Some((period, goes_on, born)) = own {
                if !goes_on {
                    counter.empty(born, Millis::MIN, frame);
                }
                counter.period = period;
            }
            change(counter);
        });
    }

    /// The earliest steady time that any of its counters can hold. Changes of calendar can stretch a period to three times its length.
    pub fn depth(&self, steady_now: Millis, has_own_calendars: bool) -> Millis {
        match self.definition().calendar().filter(|_| has_own_calendars) {
            Some(calendar) => steady_now - 3 * calendar.unit.longest(),
            None => self.reach(steady_now, false),
        }
    }

    /// The same, unless a period has been stretched. The largest if it has none.
    pub fn reach(&self, steady_now: Millis, has_own_calendars: bool) -> Millis {
        match self.periods.present() {
            Some(_) if has_own_calendars => self.spent_at(steady_now),
            Some(period) => period.steady_start,
            None => self.frame(steady_now).map_or(Millis::MAX, |frame| frame.horizon),
        }
    }
}
