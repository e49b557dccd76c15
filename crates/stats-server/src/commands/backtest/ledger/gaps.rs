//! What the ledger could not tell, and so may make the figures inexact.

use super::super::findings::Changes;
use super::live;
use super::reader::Page;
use crate::commands::figures::{counted, printable};
use controls::{Counts, Definition};
use jiff::Timestamp;
use payments::PastPayment;
use window::Millis;

#[derive(Default)]
pub struct Gaps {
    pub without_history: u64,
    pub has_forgotten_hits: bool,
    without_keys: u64,
    has_resets: bool,
    /// The first and the latest of the entries so far.
    arrivals: Option<(Millis, Millis)>,
    /// From when the ledger was whole, as its first page was read.
    since: Option<Millis>,
    denials_since: Option<Millis>,
}

impl Gaps {
    /// Call it before the page's entries are noted.
    pub fn note_page(&mut self, page: &Page) {
        self.since.get_or_insert(page.since.0);
        // Denials that are dropped once they have been read are no loss.
        let is_ahead = |since: &Millis| self.arrivals.is_none_or(|(_, latest)| *since > latest);
        self.denials_since =
            page.denials_since.map(|own| own.0).filter(is_ahead).or(self.denials_since);
    }

    pub fn note_entry(&mut self, past: &PastPayment, lacks_keys: bool) {
        let (_, latest) = self.arrivals.get_or_insert((past.arrival, past.arrival));
        *latest = past.arrival.max(*latest);
        self.without_keys += u64::from(lacks_keys);
        self.has_resets |= !past.resets.is_empty();
    }

    /// `from` is the start of the report.
    pub fn warnings(
        &self,
        definitions: &[Definition],
        live: &[live::Control],
        from: Millis,
        changes: &Changes,
    ) -> Vec<String> {
        let mut all = Vec::new();
        let has_attempts = definitions.iter().any(|own| own.counts == Counts::Attempts);
        if let Some(since) = self.denials_since.filter(|since| has_attempts || *since > from) {
            all.push(format!(
                "the service no longer keeps all denials before {} (--denials-kept). Those are in no figure, and count as no attempt",
                time(since)
            ));
        }
        if self.without_keys > 0 {
            all.push(format!(
                "{} had a key that has been erased, and only counted under the other keys",
                counted(self.without_keys, "payment")
            ));
        }
        if self.without_history > 0 {
            all.push(format!(
                "left out {} that release 0.0.1 stored without a history",
                counted(self.without_history, "payment")
            ));
        }
        if self.has_forgotten_hits {
            all.push("so many keys were stopped that those hit most may have had more hits".into());
        }
        if changes.newly_denied.count + changes.newly_allowed.count > 0 {
            all.extend(self.other_causes(definitions, live));
        }
        all
    }

    /// Why a decision may differ, other than by a change of the controls.
    fn other_causes(&self, definitions: &[Definition], live: &[live::Control]) -> Vec<String> {
        let mut all = Vec::new();
        let is_tried =
            |name| definitions.iter().any(|own| own.name == name && own.window.is_some());
        let tried = live.iter().filter(|own| is_tried(&own.name));
        let starts = tried.filter_map(|own| Some((own.counting_since?.0, &own.name)));
        if let Some(since) = self.since.filter(|since| starts.clone().any(|own| own.0 < *since)) {
            all.push(format!(
                "the ledger begins at {}, and the service's counters earlier: set --from to one window after that",
                time(since)
            ));
        }
        if let Some((start, name)) = starts.max()
            && self.arrivals.is_some_and(|(first, _)| start > first)
        {
            all.push(format!(
                "the service counts {} only since {}, and the backtest also counts what came before",
                printable(name),
                time(start)
            ));
        }
        if self.has_resets {
            all.push(
                "the ledger has only the latest reset of each key, so decisions may differ for a key that was reset more than once".into(),
            );
        }
        all
    }
}

fn time(millis: Millis) -> Timestamp {
    Timestamp::from_millisecond(millis).unwrap_or_default()
}
