//! Writes an engine's state of one moment as bytes while it goes on changing, and loads such bytes.
//!
//! A walk writes the series a few at a time. Whatever is about to change before the walk has reached it is
//! written first, so the parts add up to the state at [`Engine::begin_snapshot`].

mod format;
mod format_2;
mod load;
mod pending;
mod progress;

pub use format::{UnreadableSnapshot, require};
pub use format_2::Format2Id;
pub use load::{Loaded, Loader};
pub(crate) use pending::PendingSnapshot;

use crate::engine::placement::Layout;
use crate::timeline::Timeline;
use crate::{Config, Engine};

const CONVERSION_PART_BYTES: usize = 256 * 1024;
const CONVERSION_STEP_ITEMS: usize = 4_096;

/// What one step of a snapshot gave.
#[derive(Debug, Default)]
pub struct SnapshotStep {
    /// The parts that are complete. Each can be loaded without the others.
    pub parts: Vec<Vec<u8>>,
    /// No further part follows.
    pub is_last: bool,
}

impl Engine {
    /// Starts a snapshot of the present state, in parts of about `part_bytes`, and gives its header. It abandons
    /// any snapshot under way.
    pub fn begin_snapshot(&mut self, part_bytes: usize) -> Vec<u8> {
        self.abandon_snapshot();
        self.keys.mark_all_unsaved();
        self.timeline.frozen_at = Some(self.now());
        self.snapshot = Some(Box::new(PendingSnapshot::new(self, part_bytes)));
        format::Header::write(self)
    }

    /// Writes about `items` more cells. `None` if there is no snapshot under way.
    pub fn continue_snapshot(&mut self, items: usize) -> Option<SnapshotStep> {
        let mut snapshot = self.snapshot.take()?;
        let is_last = snapshot.walk(self, items);
        let parts = snapshot.take_parts(is_last);
        self.snapshot = (!is_last).then_some(snapshot);
        self.timeline.frozen_at.take_if(|_| is_last);
        Some(SnapshotStep { parts, is_last })
    }

    /// The bytes that changes have written ahead of the walk, and that [`Self::continue_snapshot`] has yet to hand out.
    pub fn snapshot_backlog(&self) -> usize {
        self.snapshot.as_ref().map_or(0, |snapshot| snapshot.waiting_bytes())
    }

    /// Gives up the snapshot under way, if any.
    pub fn abandon_snapshot(&mut self) {
        if self.snapshot.take().is_some() {
            self.keys.mark_all_saved();
            self.timeline.frozen_at = None;
        }
    }

    /// The same content under other settings, with every time moved by `shift` milliseconds.
    pub fn converted(mut self, config: Config, shift: i64) -> Result<Self, UnreadableSnapshot> {
        if shift == 0 && Layout::of(&config, 0) == Layout::of(&self.config, 0) {
            let frozen_at = self.timeline.frozen_at;
            (self.config, self.timeline) = (config, Timeline::at(self.now(), &config));
            self.timeline.frozen_at = frozen_at;
            return Ok(self);
        }
        let header = self.begin_snapshot(CONVERSION_PART_BYTES);
        let steps = std::iter::from_fn(|| self.continue_snapshot(CONVERSION_STEP_ITEMS));
        let parts: Vec<Vec<u8>> = steps.flat_map(|step| step.parts).collect();
        // The bytes are far smaller than a second engine would be.
        drop(self);
        let mut loader = Loader::new(&header, config, shift)?.keeping_handles();
        parts.into_iter().try_for_each(|part| loader.load(&part))?;
        Ok(loader.finish().engine)
    }
}
