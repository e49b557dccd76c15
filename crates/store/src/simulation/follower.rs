//! A reader of the feed that stores `next`, asks any replica, and is sometimes killed before it has stored a page.

use super::model::Model;
use super::one_of;
use crate::command::Command;
use crate::{FeedPage, Store};
use controls::{Layers, Listed};
use parking_lot::Mutex;
use payments::{
    Actor, Change, Cursor, FeedEvent, FeedQuery, Kind, Kinds, Position, Query, Status, Subject,
};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::{Instant, sleep, timeout_at};
use window::{Amount, Name};

pub(super) type Events = Vec<(Cursor, FeedEvent)>;

#[derive(Clone)]
pub(super) struct Follower {
    kinds: Kinds,
    pub stored: Arc<Mutex<Stored>>,
}

#[derive(Default)]
pub(super) struct Stored {
    next: Option<Cursor>,
    pub events: Events,
    /// It has missed nothing after this. `None` until it has caught up after a miss.
    whole_after: Option<Position>,
    pub rewinds: u64,
}

/// Each kind of command has its own sender, so that an event shows whether it has the right one.
pub(super) fn actor_of(command: &Command) -> Actor {
    match command.without_conditions() {
        Command::Record(_) | Command::Check(_) => None,
        Command::Decide(_) => Some("acquirer".into()),
        Command::Correct(_) => Some("clerk".into()),
        _ => Some("admin".into()),
    }
}

fn assert_right_actor(FeedEvent { kind, actor, subject, .. }: &FeedEvent) {
    let right = match (kind, subject) {
        (Kind::LimitApproached, _) => return,
        (Kind::Expired | Kind::Reinstated | Kind::SettingsChanged, _) => Some("system"),
        (Kind::Captured | Kind::Voided | Kind::KeyReset, _) => Some("clerk"),
        (Kind::Incremented, _) => Some("acquirer"),
        (_, Subject::Payment(payment)) => payment.is_decision.then_some("acquirer"),
        _ => Some("admin"),
    };
    assert_eq!(actor.as_deref(), right, "{kind:?} has the wrong actor");
}

/// What neither an erasure nor a clock that is put right changes.
fn gist((cursor, event): &(Cursor, FeedEvent)) -> (Cursor, Kind, Option<(Status, Amount, usize)>) {
    let Subject::Payment(payment) = &event.subject else { return (*cursor, event.kind, None) };
    (*cursor, event.kind, Some((payment.status, payment.counted, payment.history.len())))
}

impl Follower {
    pub fn new(kinds: Kinds) -> Self {
        Self { kinds, stored: Arc::default() }
    }

    fn query(&self) -> FeedQuery {
        let limit = one_of(&[3, 50, 1_000]);
        FeedQuery { kinds: self.kinds, key: None, control: None, is_backwards: false, limit }
    }

    /// Returns whether it has come to the end.
    pub async fn read(&self, store: &Store, patience: Duration) -> bool {
        let after = self.stored.lock().next;
        let (query, deadline) = (self.query(), Instant::now() + patience);
        let Ok(mut reader) = store.follow_events(&query, after).await else { return false };
        while reader.page.is_blank() && timeout_at(deadline, reader.news()).await.is_ok() {
            if reader.read_on().await.is_err() {
                return false;
            }
        }
        let page = reader.page;
        let stored = &mut *self.stored.lock();
        if stored.next != after || fastrand::u8(..8) == 0 {
            return false;
        }
        let FeedPage { events, next, has_more, has_missed, rewound_to } = page;
        if let Some(last) = rewound_to {
            stored.events.retain(|(cursor, _)| cursor.position <= last.position);
            stored.whole_after = stored.whole_after.min(Some(last.position));
            stored.rewinds += 1;
        }
        for (cursor, event) in events {
            let last = stored.events.last().map(|(last, _)| last.position);
            assert!(last < Some(cursor.position), "{cursor} comes twice or out of order");
            assert_right_actor(&event);
            stored.events.push((cursor, event));
        }
        stored.whole_after.take_if(|_| has_missed);
        stored.whole_after = stored.whole_after.or((!has_more).then_some(next.position));
        stored.next = Some(next);
        !has_more
    }

    /// The service must be without faults.
    pub async fn catch_up(&self, store: &Store) {
        for _ in 0..10_000 {
            if self.read(store, Duration::ZERO).await {
                return;
            }
            sleep(Duration::from_millis(1)).await;
        }
        panic!("the feed has no end");
    }

    /// Holds what it has stored to what a new reader gets, in either direction. Gives that.
    pub async fn assert_has_each_once(&self, store: &Store) -> Events {
        let is_backwards = fastrand::bool();
        let (query, mut all, mut next) =
            (FeedQuery { is_backwards, limit: 200, ..self.query() }, Vec::new(), None);
        while let page = store.events(&query, next).await.expect("a ready replica does not answer")
            && let () = all.extend(page.events)
            && page.has_more
        {
            next = Some(page.next);
        }
        if is_backwards {
            all.reverse();
        }
        self.catch_up(store).await;
        let (lost, _) = store.shared.lock().machine.book.losses(&query);
        let stored = self.stored.lock();
        let whole = stored.whole_after.unwrap().max(lost).next()
            ..=all.last().map_or(lost, |own| own.0.position);
        let gists = |events: &Events| {
            let is_sure = |(cursor, event): &&(Cursor, FeedEvent)| match &event.subject {
                _ if !whole.contains(&cursor.position) => false,
                Subject::Change(_) => true,
                Subject::Payment(payment) => Position::first_of(payment.number) > lost,
                Subject::Warning(_) => lost == Position::default(),
            };
            Vec::from_iter(events.iter().filter(is_sure).map(gist))
        };
        assert_eq!(gists(&stored.events), gists(&all), "the reader's events are not the history");
        all
    }
}

/// The events alone must give the model's controls, standing overrides and blocks, and what each payment counts for.
/// The ledger has forgotten none after `lost`.
pub(super) fn assert_replay_gives(model: &Model, events: &Events, lost: Position) {
    fn standing<T: Clone>(layers: &Layers<T>, is_temporary: bool) -> Option<T> {
        if is_temporary { layers.beneath.clone() } else { Some(layers.top.clone()) }
    }
    fn set<K: Ord, V>(map: &mut BTreeMap<K, V>, key: K, value: Option<V>) {
        map.remove(&key);
        map.extend(value.map(|value| (key, value)));
    }
    let of_override = |own: &Layers<controls::Override>| standing(own, own.top.until.is_some());
    let of_block = |own: &Layers<controls::Block>| standing(own, own.top.until.is_some());
    let of_control = |own: &Listed| (own.definition.clone(), own.version);
    let (mut controls, mut overrides, mut blocks, mut counted) =
        (BTreeMap::new(), BTreeMap::<(Name, Name), _>::new(), BTreeMap::new(), BTreeMap::new());
    for (_, event) in events {
        match &event.subject {
            Subject::Payment(own) => drop(counted.insert(own.number, (own.status, own.counted))),
            Subject::Warning(_) => {}
            Subject::Change(change) => {
                match (&**change, change.control().cloned(), change.key().cloned()) {
                    (Change::Control { after, .. }, Some(name), _) => {
                        overrides.retain(|(control, _), _| after.is_some() || *control != name);
                        set(&mut controls, name, after.as_ref().map(of_control));
                    }
                    (Change::Override { after, .. }, Some(name), Some(key)) => {
                        set(&mut overrides, (name, key), after.as_ref().and_then(of_override))
                    }
                    (Change::Block { after, .. }, _, Some(key)) => {
                        set(&mut blocks, key, after.as_ref().and_then(of_block))
                    }
                    _ => {}
                }
            }
        }
    }
    let right = model.controls.everything(&[]);
    let names = right.list.1.iter().map(|own| own.definition.name.clone());
    assert_eq!(controls, names.clone().zip(right.list.1.iter().map(of_control)).collect());
    let all = names.zip(&right.overrides).flat_map(|(name, own)| {
        own.iter()
            .filter_map(move |(key, own)| Some(((name.clone(), key.clone()), of_override(own)?)))
    });
    assert_eq!(overrides, all.collect());
    assert_eq!(
        blocks,
        right.blocks.iter().filter_map(|(key, own)| Some((key.clone(), of_block(own)?))).collect()
    );
    for shown in model.controls.search(&Query::default()).unwrap() {
        let payment = shown.0;
        if Position::first_of(payment.number) > lost {
            assert_eq!(
                counted.get(&payment.number),
                Some(&(payment.status, payment.counted)),
                "{payment:?}"
            );
        }
    }
}
