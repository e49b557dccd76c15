//! Decides whether a write fits within the memory limit.

use crate::series::Series;
use crate::timeline::Tick;
use crate::{Engine, Fact, Record, Refusal, Scope, cost};
use std::collections::HashMap;

impl Engine {
    /// The fact that records these now, if there are any and they fit.
    pub(crate) fn fact_within_room(&self, records: Vec<Record>) -> Result<Option<Fact>, Refusal> {
        let room = self.config.memory_limit.saturating_sub(self.ledger.used());
        // The close estimate looks up every series, so it is made only near the limit.
        if records.iter().map(largest_growth).sum::<u64>() > room
            && self.room_needed(&records) > room
        {
            return Err(Refusal::OutOfRoom);
        }
        Ok((!records.is_empty()).then(|| Fact::Recorded { at: self.now(), records }))
    }

    fn room_needed(&self, records: &[Record]) -> u64 {
        let mut added: HashMap<Scope<'_>, Vec<Tick>> = HashMap::new();
        for record in records {
            let tick = self.timeline.tick(record.time(self.now()));
            record
                .transaction
                .scopes()
                .for_each(|scope| added.entry(scope).or_default().push(tick));
        }
        let absent = Series::default();
        let for_series = added.into_iter().map(|(scope, mut ticks)| {
            ticks.sort_unstable();
            self.series(scope).unwrap_or(&absent).room_needed(
                &ticks,
                scope.key.map_or(0, str::len),
                &self.timeline,
            )
        });
        let ids = records.iter().filter(|record| record.transaction.id.is_some()).count() as u64;
        for_series.sum::<u64>() + ids * cost::ID
    }
}

fn largest_growth(record: &Record) -> u64 {
    let for_keys: u64 =
        record.transaction.keys.iter().map(|key| cost::LARGEST_GROWTH + key.len() as u64).sum();
    cost::LARGEST_GROWTH + for_keys + cost::ID
}
