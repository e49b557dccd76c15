//! Holds a long job to a share of the time while writes come.
//!
//! Letting requests pass between its steps is not enough. Beside small requests the thread would never sleep, and on one
//! core each sync of the log would wait for a time slice. Beside large batches the job would get one step for each, and
//! never end. So it works in turns, each a fixed part of the pause before it.

use std::time::Duration;
use tokio::task::yield_now;
use tokio::time::{Instant, sleep};

/// A pause is this many times as long as the turn that it earns.
const PAUSE_PER_TURN: u32 = 5;
const MIN_PAUSE: Duration = Duration::from_millis(1);
const MAX_TURN: Duration = Duration::from_millis(5);

/// Without a write for this long, the job goes on at full speed.
const QUIET: Duration = Duration::from_millis(20);

/// A step counts for at least this long, so that a turn also ends under a simulated clock.
const MIN_STEP: Duration = Duration::from_micros(50);

#[derive(Default)]
pub(super) struct TimeShare {
    /// What is left of the turn, and by how much its last step has overrun it.
    left: Duration,
    overrun: Duration,
    /// The latest figure of the writes, and when it was first seen.
    writes: Option<(u64, Instant)>,
}

impl TimeShare {
    /// `writes` is any figure that each write changes.
    pub async fn begin_turn(&mut self, writes: u64) {
        let (paused_at, overrun) = (Instant::now(), std::mem::take(&mut self.overrun));
        self.writes.take_if(|(earlier, _)| *earlier != writes);
        if self.writes.get_or_insert((writes, paused_at)).1.elapsed() >= QUIET {
            return yield_now().await;
        }
        sleep(MIN_PAUSE.max(PAUSE_PER_TURN * overrun.min(MAX_TURN))).await;
        self.left = MAX_TURN.min((paused_at.elapsed() / PAUSE_PER_TURN).saturating_sub(overrun));
    }

    /// Begins the longest turn, without a pause.
    pub async fn hurry(&mut self) {
        yield_now().await;
        self.left = MAX_TURN;
    }

    /// Notes a step that has just ended.
    pub fn has_time_after(&mut self, step_begun_at: Instant) -> bool {
        let spent = step_begun_at.elapsed().max(MIN_STEP);
        (self.left, self.overrun) =
            (self.left.saturating_sub(spent), spent.saturating_sub(self.left));
        !self.left.is_zero()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use tokio::time::advance;

    const STEP: Duration = Duration::from_millis(1);

    /// How many steps it takes in six seconds, if other work fills this much of each pause.
    async fn steps(others: Duration, writes_per_turn: u64) -> u32 {
        let (start, mut share, mut steps) = (Instant::now(), TimeShare::default(), 0);
        for turn in (0..).take_while(|_| start.elapsed() < Duration::from_secs(6)) {
            tokio::join!(share.begin_turn(turn * writes_per_turn), advance(others));
            let mut has_time = true;
            while has_time {
                let begun_at = Instant::now();
                advance(STEP).await;
                (steps, has_time) = (steps + 1, share.has_time_after(begun_at));
            }
        }
        steps
    }

    #[tokio::test(start_paused = true)]
    async fn a_job_gets_a_sixth_of_the_time_beside_small_and_large_writes_and_else_all() {
        for millis in [0, 20] {
            let steps = steps(Duration::from_millis(millis), 1).await;
            assert!((995..=1_005).contains(&steps), "{steps} beside {millis} ms");
        }
        assert!(steps(Duration::ZERO, 0).await > 5_950);
    }
}
