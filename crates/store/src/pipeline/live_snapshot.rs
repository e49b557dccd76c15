//! Writes a snapshot of the machine that requests are using, letting them pass between its steps.

use super::Shared;
use crate::snapshot::{Frames, Writer};
use std::sync::Arc;
use tokio::sync::OwnedMutexGuard;
use tokio::task::yield_now;
use window::Millis;

pub(crate) struct LiveSnapshot {
    shared: Arc<Shared>,
    writer: Writer,
    /// The machine's time when it began.
    pub time: Millis,
    _turn: OwnedMutexGuard<()>,
}

/// The machine's content was replaced, or changed too far ahead of the snapshot.
pub(crate) struct Interrupted;

impl LiveSnapshot {
    /// `turn` is that of [`Shared::snapshot_lock`].
    pub fn begin(shared: Arc<Shared>, state: &mut super::State, turn: OwnedMutexGuard<()>) -> Self {
        let writer = Writer::begin(&mut state.machine, shared.tuning.part_bytes);
        Self { shared, writer, time: state.machine.book.now(), _turn: turn }
    }

    /// Call it before the first bytes. A backup then goes on with [`Self::frames`].
    pub fn leave_open(&mut self) {
        self.writer.is_open_ended = true;
    }

    pub fn frames(&self) -> Frames {
        self.writer.frames
    }

    /// The next bytes. `None` after the last.
    pub async fn next(&mut self) -> Result<Option<Vec<u8>>, Interrupted> {
        while !self.writer.is_done() {
            let step =
                self.writer.step(&mut self.shared.lock().machine, self.shared.tuning.step_items);
            let chunk = step.ok_or(Interrupted)?;
            yield_now().await;
            if !chunk.is_empty() {
                return Ok(Some(chunk));
            }
        }
        Ok(None)
    }
}

impl Drop for LiveSnapshot {
    fn drop(&mut self) {
        self.shared.lock().machine.book.abandon_snapshot();
    }
}
