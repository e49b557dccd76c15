//! Finds the largest keys, in one scan for all the callers that wait.

use super::Store;
use crate::{TopError, Unavailable};
use payments::Book;
use std::convert::Infallible;
use tokio::sync::{Semaphore, oneshot};
use tokio::task::yield_now;
use window::{SharedTopScan, Summary, TopQuery};

const MAX_CALLERS: usize = 256;

/// Within its first steps a scan starts again for newcomers, so that a burst of callers needs only one.
const GATHERING_STEPS: usize = 256;

type Top = Result<Vec<(String, Summary)>, TopError>;

pub(super) struct Scans {
    places: Semaphore,
    /// Those who asked after the running scan began.
    waiting: parking_lot::Mutex<Vec<(TopQuery, oneshot::Sender<Top>)>>,
    /// One caller at a time works on it, so writers wait for one step at most. If that one hangs up, the next goes on.
    running: tokio::sync::Mutex<Option<Scan>>,
}

struct Scan {
    queries: Vec<TopQuery>,
    answers: Vec<oneshot::Sender<Top>>,
    walk: SharedTopScan,
    /// The machine's, at the last step.
    generation: Option<u64>,
    /// Those before a new start count too.
    steps: usize,
}

impl Default for Scans {
    fn default() -> Self {
        let places = Semaphore::new(MAX_CALLERS);
        Self { places, waiting: Default::default(), running: Default::default() }
    }
}

impl Scans {
    fn join(&self, query: TopQuery) -> oneshot::Receiver<Top> {
        let ((answer, top), mut waiting) = (oneshot::channel(), self.waiting.lock());
        waiting.retain(|(_, answer)| !answer.is_closed());
        waiting.push((query, answer));
        top
    }

    /// Starts the scan again with those who wait, if it is not too late for that. It also starts again once most of
    /// its callers have hung up, since each of their windows costs a read of every key.
    fn gather(&self, scan: &mut Scan) {
        let is_gathering = scan.steps < GATHERING_STEPS;
        let newcomers =
            if is_gathering { std::mem::take(&mut *self.waiting.lock()) } else { Vec::new() };
        let hung_up = scan.answers.iter().filter(|answer| answer.is_closed()).count();
        if !newcomers.is_empty() || hung_up > scan.answers.len() / 2 {
            let callers = scan.queries.drain(..).zip(scan.answers.drain(..)).chain(newcomers);
            (scan.queries, scan.answers) =
                callers.filter(|(_, answer)| !answer.is_closed()).unzip();
            scan.walk = SharedTopScan::new(&scan.queries);
        }
    }
}

impl Scan {
    fn new() -> Self {
        let walk = SharedTopScan::new(&[]);
        Self { queries: Vec::new(), answers: Vec::new(), walk, generation: None, steps: 0 }
    }

    fn is_awaited(&self) -> bool {
        self.answers.iter().any(|answer| !answer.is_closed())
    }

    fn answer(self, ended: Result<(), Unavailable>) {
        for (answer, top) in self.answers.into_iter().zip(self.walk.finish()) {
            let _ = answer.send(ended.map_err(TopError::from).and_then(|()| Ok(top?)));
        }
    }
}

impl Store {
    /// The largest keys, by a scan that begins after this call. The lock is given up after every thousand keys or so.
    pub async fn top(&self, query: TopQuery) -> Result<Vec<(String, Summary)>, TopError> {
        let _place = self.scans.places.try_acquire().map_err(|_| TopError::Busy)?;
        drop(self.caught_up(Book::next_hold_expiry).await?);
        tokio::select! {
            biased;
            top = self.scans.join(query) => top.unwrap_or(Err(Unavailable::Unreachable.into())),
            never = self.scan_for_all() => match never {},
        }
    }

    async fn scan_for_all(&self) -> Infallible {
        let mut running = self.scans.running.lock().await;
        loop {
            let mut scan = running.take().filter(Scan::is_awaited).unwrap_or_else(Scan::new);
            self.scans.gather(&mut scan);
            match self.scan_step(&mut scan) {
                Ok(true) => *running = Some(scan),
                ended => scan.answer(ended.map(drop)),
            }
            yield_now().await;
        }
    }

    /// Returns whether any keys are left.
    fn scan_step(&self, scan: &mut Scan) -> Result<bool, Unavailable> {
        let mut state = self.shared.lock();
        let generation = state.machine.generation;
        // The keys seen so far have been deleted, or have moved.
        if scan.generation.replace(generation).is_some_and(|scanned| scanned != generation) {
            scan.walk = SharedTopScan::new(&scan.queries);
        }
        scan.steps += 1;
        state.look(|engine| scan.walk.step(engine))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{ManualClock, Storage};
    use std::pin::{Pin, pin};
    use std::sync::Arc;
    use std::task::{Context, Poll, Waker};
    use window::{Amount, Config, Ranking, Span, Transaction};

    const MINUTE: Span = Span::from_secs(60);

    fn in_memory() -> Store {
        Store::open(&Storage::Memory, Config::new(MINUTE), Arc::new(ManualClock::new(0))).unwrap()
    }

    fn query(limit: usize) -> TopQuery {
        TopQuery { currency: None, prefix: String::new(), window: MINUTE, by: Ranking::Sum, limit }
    }

    fn poll<F: Future>(future: Pin<&mut F>) -> Poll<F::Output> {
        future.poll(&mut Context::from_waker(Waker::noop()))
    }

    /// Each in a write of its own, so that none waits for a slice.
    async fn record_keys(store: &Store, prefix: &str, nanos: i128) {
        for number in 0..3_000 {
            let keys = vec![format!("{prefix}{number}").into()].into();
            let amount = Amount::from_nanos(nanos).unwrap();
            store
                .record(vec![Transaction { keys, ..Transaction::new(amount) }], None, None)
                .await
                .unwrap();
        }
    }

    #[tokio::test]
    async fn top_keys_are_never_a_mix_from_before_and_after_a_clear() {
        let store = in_memory();
        record_keys(&store, "old", 2).await;
        let mut top = pin!(store.top(query(100)));
        assert!(poll(top.as_mut()).is_pending());
        store.clear(Default::default(), None).await.unwrap();
        record_keys(&store, "new", 1).await;
        let top = top.await.unwrap();
        assert!(top.iter().all(|(key, _)| key.starts_with("new")));
        assert_eq!((top.len(), top), (100, store.top(query(100)).await.unwrap()));
    }

    #[tokio::test]
    async fn callers_share_a_scan_that_sees_what_was_written_before_they_came() {
        join_a_scan_after(1, "key7").await;
        join_a_scan_after(GATHERING_STEPS, "key0").await;
    }

    async fn join_a_scan_after(steps: usize, leader_for_first: &str) {
        let store = in_memory();
        record_keys(&store, "key", 1).await;
        let mut first = pin!(store.top(query(1)));
        for _ in 0..steps {
            // A newcomer has it start again, so it does not end.
            let _newcomer = store.scans.join(query(1));
            assert!(poll(first.as_mut()).is_pending());
            yield_now().await;
        }
        // The running scan has passed this key.
        let keys = vec!["key7".into()].into();
        let raise = Transaction { keys, ..Transaction::new(Amount::from_nanos(5).unwrap()) };
        store.record(vec![raise], None, None).await.unwrap();
        let mut later: Vec<_> = (1..=100).map(|limit| Box::pin(store.top(query(limit)))).collect();
        let mut too_long = pin!(store.top(TopQuery { window: Span::from_secs(61), ..query(1) }));
        assert!(later.iter_mut().all(|top| poll(top.as_mut()).is_pending()));
        yield_now().await;
        assert!(poll(too_long.as_mut()).is_pending());
        assert_eq!(first.await.unwrap()[0].0, leader_for_first);

        assert_eq!(later.remove(0).await.unwrap()[0].0, "key7");
        for (limit, mut top) in (2..).zip(later) {
            let Poll::Ready(Ok(top)) = poll(top.as_mut()) else { panic!("{limit} still waits") };
            assert_eq!((top.len(), top[0].0.as_str()), (limit, "key7"));
        }
        assert!(matches!(poll(too_long), Poll::Ready(Err(TopError::Window(_)))));
    }

    #[tokio::test]
    async fn a_scan_goes_on_when_the_caller_that_works_on_it_hangs_up() {
        let store = in_memory();
        record_keys(&store, "key", 1).await;
        let [mut gone, mut leader, mut follower] =
            [1, 2, 3].map(|limit| Box::pin(store.top(query(limit))));
        for top in [&mut gone, &mut leader, &mut follower] {
            assert!(poll(top.as_mut()).is_pending());
        }
        drop(gone);
        assert!(poll(leader.as_mut()).is_pending());
        drop(leader);
        assert_eq!(follower.await.unwrap(), store.top(query(3)).await.unwrap());
    }

    #[test]
    fn a_scan_drops_the_windows_of_callers_that_have_hung_up() {
        let (scans, mut scan) = (Scans::default(), Scan::new());
        let ask = |seconds| scans.join(TopQuery { window: Span::from_secs(seconds), ..query(1) });
        let mut callers: Vec<_> = (1..=10).map(ask).collect();
        scans.gather(&mut scan);
        callers.pop();
        callers.push(ask(11));
        scans.gather(&mut scan);
        assert_eq!(scan.queries.len(), 10);
        scan.steps = GATHERING_STEPS;
        callers.truncate(1);
        scans.gather(&mut scan);
        let windows: Vec<_> = scan.queries.iter().map(|query| query.window).collect();
        assert_eq!(windows, [Span::from_secs(1)]);
    }

    #[tokio::test]
    async fn a_caller_past_the_limit_is_refused_until_another_leaves() {
        let store = in_memory();
        record_keys(&store, "key", 1).await;
        let mut callers: Vec<_> = (0..MAX_CALLERS).map(|_| Box::pin(store.top(query(1)))).collect();
        assert!(callers.iter_mut().all(|top| poll(top.as_mut()).is_pending()));
        assert_eq!(store.top(query(1)).await, Err(TopError::Busy));
        callers.pop();
        assert!(poll(pin!(store.top(query(1)))).is_pending());
    }
}
