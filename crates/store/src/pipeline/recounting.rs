//! Feeds the controls that are being counted from history, with one slice of the ledger in each round.

use super::Pipeline;
use crate::command::Command;
use crate::ledger::Ledger;
use crate::log::{Kind, Log};
use crate::{StorageError, Unavailable};
use payments::{Archive, Number, Page};
use std::time::Duration;

/// A round takes a page of history for so many of its writes, which leaves those over half of the time.
const WRITES_PER_PAGE: usize = 32;

/// Where writes do not pass through rounds, they get the lock for this long between two slices.
const PAUSE: Duration = Duration::from_millis(1);

/// New counters stop at this share of the memory limit, so that payments go on.
const MAX_PERCENT: u64 = 90;

/// What the archive has for [`slice_before`](payments::Book::slice_before).
pub(super) fn archived_before<'a>(
    ledger: Option<&'a dyn Ledger>,
    archive: &Archive,
    end: Number,
    pages: usize,
) -> impl Future<Output = Result<Vec<Page>, StorageError>> + use<'a> {
    let ledger = ledger.filter(|_| archive.may_hold_any());
    let reading = ledger.map(|own| own.pages_before(Page::index_of(end - 1) + 1, pages));
    async move {
        let Some(reading) = reading else { return Ok(Vec::new()) };
        reading.await
    }
}

impl<L: Log> Pipeline<L> {
    /// Whether a round is due for the sake of a recount alone.
    pub(super) fn is_recounting(&self) -> bool {
        !self.is_recount_paused && self.shared.lock().machine.book.controls.has_drafts()
    }

    /// The slice for a round of so many writes, unless none is due or it has been applied already.
    pub(super) async fn next_slice(&mut self, writes: usize) -> Option<Command> {
        let (shared, most) = (self.shared.clone(), self.shared.tuning.slice_pages);
        // Under load, too, some rounds have no writes. So slices grow only while none come.
        self.idle_rounds = if writes == 0 { self.idle_rounds.saturating_add(1) } else { 0 };
        let pages = match writes {
            _ if shared.kind == Kind::Volatile => most.div_ceil(4),
            0 => self.idle_rounds.min(most),
            _ => writes.div_ceil(WRITES_PER_PAGE).min(most),
        };
        let (end, reading) = {
            let machine = &shared.lock().machine;
            let end = machine.book.controls.recount_cursor().filter(|_| !self.is_recount_paused)?;
            // A tick lifts this, or else a slice that is appended.
            self.is_recount_paused = true;
            let is_full =
                machine.book.bytes() > machine.settings.config.memory_limit / 100 * MAX_PERCENT;
            if is_full && !std::mem::replace(&mut self.has_warned_of_recount, true) {
                tracing::warn!(
                    "counting a control from history waits for memory, and its earlier version stays in force: raise --memory-limit, or take the change back"
                );
            }
            (!is_full).then(|| {
                (
                    end,
                    archived_before(
                        shared.ledger.as_deref(),
                        &machine.archive_for_log(machine.book.recount_depth()),
                        end,
                        pages,
                    ),
                )
            })?
        };
        self.has_warned_of_recount = false;
        let archived: Result<_, Unavailable> =
            reading.await.map_err(|error| shared.unreadable(&error));
        let slice = {
            let machine = &shared.lock().machine;
            let archive = machine.archive_for_log(machine.book.recount_depth());
            Command::Recount(machine.book.slice_before(end, &archive, archived.ok()?, pages).into())
        };
        if shared.kind != Kind::Volatile {
            return Some(slice);
        }
        shared.lock().machine.change(&slice, false);
        self.is_recount_paused = false;
        tokio::time::sleep(PAUSE).await;
        None
    }
}
