//! What an override says.

use super::{Ceilings, KeyList};
use serde::{Deserialize, Serialize};
use window::{Millis, Name};

/// Other limits for one key. What it leaves out is as the next override has it, or else the control.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Override {
    /// The control must have those that are given.
    pub ceilings: Ceilings,
    /// The first instant when it no longer holds.
    pub until: Option<Millis>,
    /// See [`Definition::allow_only`](crate::Definition::allow_only).
    pub allow_only: Option<KeyList>,
    /// See [`Definition::deny_any`](crate::Definition::deny_any).
    pub deny_any: Option<KeyList>,
    /// Only a standing override can have one.
    pub calendar: Option<Box<OwnCalendar>>,
}

/// How a key's periods differ from the control's.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct OwnCalendar {
    /// See [`Calendar::start_day`](crate::Calendar::start_day).
    pub start_day: Option<u8>,
    /// The [name](crate::Zone::name) of a zone, whose rules must have been [stored](crate::Controls::zones_needed_by).
    pub time_zone: Option<Name>,
    /// A counter whose period had ended by this [steady](crate::Controls::steady) time stays ended. Storing it sets this.
    pub since: Millis,
}

impl Override {
    pub(crate) fn lists(&self) -> impl Iterator<Item = (&'static str, &KeyList)> {
        let all = [("allowOnly", &self.allow_only), ("denyAny", &self.deny_any)];
        all.into_iter().filter_map(|(field, list)| Some((field, list.as_ref()?)))
    }

    pub(crate) fn start_day(&self) -> Option<u8> {
        self.calendar.as_ref()?.start_day
    }

    pub(crate) fn time_zone(&self) -> Option<&Name> {
        self.calendar.as_ref()?.time_zone.as_ref()
    }
}
