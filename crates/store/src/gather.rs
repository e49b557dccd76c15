//! Lets requests share a commit, without a timer.

const MAX_TURNS: usize = 16;

/// Gives other tasks a turn for as long as that adds to `waiting`. A lone request is delayed by one idle turn.
pub(crate) async fn gather(waiting: impl Fn() -> usize) {
    for _ in 0..MAX_TURNS {
        let before = waiting();
        tokio::task::yield_now().await;
        if waiting() == before {
            return;
        }
    }
}
