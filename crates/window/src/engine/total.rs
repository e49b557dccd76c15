//! All the transactions of one currency.

use crate::budget::Booking;
use crate::percentiles::Sketches;
use crate::series::{Entry, Owner, Series};
use crate::timeline::Timeline;

/// The cells of this many are loaded together.
const ENTRIES_PER_ROUND: usize = 128;

pub(crate) struct Total {
    pub series: Series,
    pub sketches: Sketches,
}

impl Total {
    pub fn new(timeline: &Timeline) -> Self {
        Self { series: Series::default(), sketches: Sketches::new(timeline) }
    }

    /// Adds live entries. It is quicker if they are in order of time.
    pub fn insert_all(&mut self, entries: &[Entry], booking: &mut Booking<'_>) {
        let timeline = booking.timeline;
        for same in
            entries.chunk_by(|one, next| timeline.slice(one.tick) == timeline.slice(next.tick))
        {
            let amounts = same.iter().map(|entry| entry.amount);
            self.sketches.insert_all(timeline.slice(same[0].tick), amounts, booking);
        }
        for round in entries.chunks(ENTRIES_PER_ROUND) {
            let ticks = round.chunk_by(|one, next| one.tick == next.tick).map(|same| same[0].tick);
            Series::prefetch(ticks.map(|tick| (&self.series, tick)));
            for entry in round {
                self.series.insert(*entry, Owner::Total, booking);
            }
        }
    }

    /// Frees what has expired, and merges what has aged. Returns whether anything is left.
    pub fn tidy(&mut self, booking: &mut Booking<'_>) -> bool {
        self.series.tidy(booking);
        self.sketches.tidy(booking);
        self.series.newest().is_some() || !self.sketches.is_empty()
    }
}
