//! Writes a snapshot of the machine that requests are using, letting them pass between its steps.

use super::Shared;
use super::time_share::TimeShare;
use crate::snapshot::{Frames, Writer};
use std::sync::Arc;
use tokio::sync::OwnedMutexGuard;
use tokio::time::Instant;
use window::Millis;

pub(crate) struct LiveSnapshot {
    shared: Arc<Shared>,
    writer: Writer,
    share: TimeShare,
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
        let (share, time) = (TimeShare::default(), state.machine.book.now());
        Self { shared, writer, share, time, _turn: turn }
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
        let (Self { shared, writer, share, .. }, mut chunk) = (self, Vec::new());
        while !writer.is_done() && chunk.is_empty() {
            let (log_bytes, is_behind) = {
                let state = shared.lock();
                let backlog = state.machine.book.snapshot_backlog();
                (state.tail.bytes(), backlog > state.max_snapshot_backlog() / 2)
            };
            if is_behind {
                share.hurry().await
            } else {
                share.begin_turn(log_bytes).await
            }
            loop {
                let begun_at = Instant::now();
                let step = writer.step(&mut shared.lock().machine, shared.tuning.step_items);
                chunk.extend(step.ok_or(Interrupted)?);
                if !share.has_time_after(begun_at) || writer.is_done() {
                    break;
                }
            }
        }
        Ok((!chunk.is_empty()).then_some(chunk))
    }
}

impl Drop for LiveSnapshot {
    fn drop(&mut self) {
        self.shared.lock().machine.book.abandon_snapshot();
    }
}
