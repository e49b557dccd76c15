//! The audit trail: who has changed which control, override, block or setting, and when.
//!
//! It is part of the state, so every storage, snapshot and backup has it. Its entries are packed into chunks behind
//! `Arc`s, which snapshots and readers share. This is a stored format.

use super::{Actor, FeedEvent, FeedQuery, Kind, Kinds, Position, Subject};
use controls::{
    Block, Definition, KeyList, Layers, Listed, Override, is_in_range, put, take, to_bytes,
};
use itertools::Itertools;
use memchr::memmem::Finder;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::sync::Arc;
use window::{Millis, Name};

/// A chunk takes no further entry once it has this much.
const CHUNK_BYTES: usize = 16 * 1024;
/// It stands for a key that has been erased.
const ERASED: &str = "(erased)";

/// A flag's name and its value.
pub type Setting = (Name, Name);

/// `before` is `None` for what is new, and `after` for what is deleted. A `key` is `None` once it has been erased.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
#[allow(clippy::large_enum_variant, reason = "it is stored packed, and read into a box")]
pub enum Change {
    Control {
        before: Option<Listed>,
        after: Option<Listed>,
    },
    Override {
        control: Name,
        key: Option<Name>,
        before: Option<Layers<Override>>,
        after: Option<Layers<Override>>,
    },
    Block {
        key: Option<Name>,
        before: Option<Layers<Block>>,
        after: Option<Layers<Block>>,
    },
    Settings {
        before: Vec<Setting>,
        after: Vec<Setting>,
    },
    KeyReset {
        key: Option<Name>,
    },
    KeyErased,
    Cleared,
    BackupTaken,
}

/// Changes of keys are kept apart from the others, so that no flood of the former pushes out one of a control.
#[derive(Default)]
pub(crate) struct Trail {
    pub lists: [List; 2],
    /// The last entry that has been dropped, and how many chunks have.
    pub lost: (Position, u64),
    last: Position,
}

#[derive(Default)]
pub(crate) struct List {
    /// Oldest first.
    pub chunks: VecDeque<Arc<Chunk>>,
    bytes: u64,
}

#[derive(Clone, Default)]
pub(crate) struct Chunk {
    pub first: Position,
    pub last: Position,
    /// The steady time of the latest entry.
    latest: Millis,
    kinds: Kinds,
    /// Each entry's [`Header`], and then its actor and its change as one string of bytes.
    pub bytes: Vec<u8>,
}

/// What can be read of an entry without decoding its change.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Header {
    pub position: Position,
    /// It is steady.
    at: Millis,
    kind: Kind,
}

impl Change {
    /// `None` if it is about none, or that has been erased.
    pub fn key(&self) -> Option<&Name> {
        match self {
            Self::Override { key, .. } | Self::Block { key, .. } | Self::KeyReset { key } => {
                key.as_ref()
            }
            _ => None,
        }
    }

    /// The name of the one that it is about.
    pub fn control(&self) -> Option<&Name> {
        match self {
            Self::Control { before, after } => {
                after.as_ref().or(before.as_ref()).map(|own| &own.definition.name)
            }
            Self::Override { control, .. } => Some(control),
            _ => None,
        }
    }

    fn kind(&self) -> Kind {
        match self {
            Self::Control { after: None, .. } => Kind::ControlDeleted,
            Self::Control { .. } => Kind::ControlChanged,
            Self::Override { after: None, .. } => Kind::OverrideDeleted,
            Self::Override { .. } => Kind::OverrideChanged,
            Self::Block { after: None, .. } => Kind::BlockDeleted,
            Self::Block { .. } => Kind::BlockChanged,
            Self::Settings { .. } => Kind::SettingsChanged,
            Self::KeyReset { .. } => Kind::KeyReset,
            Self::KeyErased => Kind::KeyErased,
            Self::Cleared => Kind::Cleared,
            Self::BackupTaken => Kind::BackupTaken,
        }
    }

    /// About the bytes that it takes in an answer.
    pub(super) fn bytes(&self) -> usize {
        let stored = postcard::experimental::serialized_size(self).unwrap_or(0);
        300 + stored + stored / 2
    }

    /// A block's reason goes with its key, since it tends to say whose that is.
    fn erase(&mut self, erased: &Name) {
        let in_list = |list: &mut KeyList| {
            *list = list
                .iter()
                .map(|key| if key == erased { ERASED.into() } else { key.clone() })
                .collect()
        };
        match self {
            Self::Control { before, after } => {
                for listed in before.iter_mut().chain(after) {
                    let Definition {
                        description,
                        when,
                        unless,
                        reset_when,
                        allow_only,
                        deny_any,
                        ..
                    } = Arc::make_mut(&mut listed.definition);
                    erase_in(description, erased);
                    let optional = allow_only.iter_mut().chain(deny_any);
                    optional.chain([when, unless, reset_when]).for_each(in_list);
                }
            }
            Self::Override { key, before, after, .. } => {
                key.take_if(|key| key == erased);
                for Override { allow_only, deny_any, .. } in layers_of(before, after) {
                    allow_only.iter_mut().chain(deny_any).for_each(in_list);
                }
            }
            Self::Block { key, before, after } if key.as_ref() == Some(erased) => {
                *key = None;
                layers_of(before, after).for_each(|block| block.reason = None);
            }
            Self::Block { before, after, .. } => {
                layers_of(before, after).for_each(|block| erase_in(&mut block.reason, erased))
            }
            Self::KeyReset { key } => drop(key.take_if(|key| key == erased)),
            _ => {}
        }
    }
}

/// Where it stands as a word, so that `card:8` leaves `card:81` alone.
fn erase_in(prose: &mut Option<String>, key: &str) {
    let Some(text) = prose else { return };
    let places = text.match_indices(key).map(|(at, _)| at..at + key.len()).filter(|place| {
        !text[..place.start].ends_with(char::is_alphanumeric)
            && !text[place.end..].starts_with(char::is_alphanumeric)
    });
    for place in places.collect_vec().into_iter().rev() {
        text.replace_range(place, ERASED);
    }
}

fn layers_of<'a, T>(
    before: &'a mut Option<Layers<T>>,
    after: &'a mut Option<Layers<T>>,
) -> impl Iterator<Item = &'a mut T> {
    let both = before.iter_mut().chain(after);
    both.flat_map(|Layers { top, beneath, .. }| beneath.iter_mut().chain([top]))
}

/// Finds the entries that may have this text whole, which is stored behind its length.
pub(super) fn finder_of(text: &Name) -> Finder<'static> {
    Finder::new(&to_bytes(text, Vec::new())).into_owned()
}

impl Chunk {
    /// `None` unless the bytes are entries in order, whose numbers are safe to compute with.
    pub fn read(mut bytes: &[u8]) -> Option<Self> {
        let mut chunk = Self::default();
        while !bytes.is_empty() {
            let (header @ Header { position, at, .. }, body): (Header, &[u8]) = take(&mut bytes)?;
            let is_sound = position > chunk.last
                && is_in_range(at)
                && [position.number, position.step].into_iter().all(is_in_range);
            is_sound.then(|| chunk.push(header, body))?;
        }
        (!chunk.bytes.is_empty()).then_some(chunk)
    }

    fn push(&mut self, header: Header, body: &[u8]) {
        if self.bytes.is_empty() {
            (self.first, self.latest) = (header.position, header.at);
        }
        (self.last, self.latest) = (header.position, self.latest.max(header.at));
        self.kinds = self.kinds | header.kind.into();
        put(&(header, body), &mut self.bytes);
    }

    /// Oldest first.
    pub(super) fn entries(&self) -> impl Iterator<Item = (Header, &[u8])> {
        let mut bytes = &self.bytes[..];
        std::iter::from_fn(move || take(&mut bytes))
    }

    pub(super) fn may_match(&self, query: &FeedQuery) -> bool {
        self.kinds.meets(query.kinds)
    }

    /// What `change` makes of each entry's header and body.
    fn rewritten(&self, change: impl Fn(&mut Header, &mut Vec<u8>)) -> Self {
        let mut new = Self::default();
        for (mut header, body) in self.entries() {
            let mut body = body.to_vec();
            change(&mut header, &mut body);
            new.push(header, &body);
        }
        new.bytes.shrink_to_fit();
        new
    }
}

impl Header {
    pub fn may_match(&self, query: &FeedQuery) -> bool {
        query.kinds.has(self.kind)
    }

    /// `shift` is how far the book's time is ahead of the steady one.
    pub fn event(self, mut body: &[u8], shift: i64) -> Option<FeedEvent> {
        let (actor, change): (Actor, Change) = take(&mut body)?;
        let subject = Subject::Change(change.into());
        Some(FeedEvent::new(self.position, self.at + shift, self.kind, actor, subject))
    }
}

impl Trail {
    #[inline]
    pub fn last(&self) -> Position {
        self.last
    }

    #[inline]
    pub fn bytes(&self) -> u64 {
        self.lists[0].bytes + self.lists[1].bytes
    }

    /// `at` is the steady time.
    pub fn add(&mut self, position: Position, at: Millis, actor: &Actor, change: &Change) {
        let (body, kind) = (to_bytes(&(actor, change), Vec::new()), change.kind());
        let List { chunks, bytes } = self.list_for(kind.into());
        if chunks.back().is_none_or(|last| last.bytes.len() >= CHUNK_BYTES) {
            chunks
                .back_mut()
                .and_then(Arc::get_mut)
                .into_iter()
                .for_each(|full| full.bytes.shrink_to_fit());
            chunks.push_back(Arc::default());
        }
        if let Some(chunk) = chunks.back_mut().map(Arc::make_mut) {
            let before = chunk.bytes.len();
            chunk.push(Header { position, at, kind }, &body);
            *bytes += (chunk.bytes.len() - before) as u64;
        }
        self.last = position;
    }

    /// For a snapshot that is being loaded. Returns false unless it is later than the others of its list.
    pub fn add_chunk(&mut self, chunk: Chunk) -> bool {
        self.last = self.last.max(chunk.last);
        let List { chunks, bytes } = self.list_for(chunk.kinds);
        let is_later = chunks.back().is_none_or(|before| before.last < chunk.first);
        *bytes += chunk.bytes.len() as u64;
        chunks.push_back(chunk.into());
        is_later
    }

    fn list_for(&mut self, kinds: Kinds) -> &mut List {
        use Kind::{
            BlockChanged, BlockDeleted, KeyErased, KeyReset, OverrideChanged, OverrideDeleted,
        };
        let of_keys =
            [OverrideChanged, OverrideDeleted, BlockChanged, BlockDeleted, KeyReset, KeyErased];
        &mut self.lists[usize::from(of_keys.into_iter().any(|kind| kinds.has(kind)))]
    }

    /// Drops the chunks that end before the steady time `expired`, and then the oldest of the larger list until the rest
    /// fits `max_bytes`. The latest entry stays, since positions go on from it.
    pub fn trim(&mut self, expired: Millis, max_bytes: u64) {
        loop {
            let (is_full, last) = (self.bytes() > max_bytes, self.last);
            let larger = usize::from(self.lists[1].bytes > self.lists[0].bytes);
            let mut lists = self.lists.iter_mut().enumerate();
            let dropped = lists.find_map(|(place, List { chunks, bytes })| {
                let oldest = chunks.pop_front_if(|oldest| {
                    oldest.last < last && (oldest.latest < expired || (is_full && place == larger))
                })?;
                *bytes -= oldest.bytes.len() as u64;
                Some(oldest.last)
            });
            let Some(dropped) = dropped else { return };
            self.lost = (self.lost.0.max(dropped), self.lost.1 + 1);
        }
    }

    pub fn erase(&mut self, key: &Name) {
        let finder = Finder::new(key);
        let has_key = |bytes: &[u8]| finder.find(bytes).is_some();
        self.rewrite(has_key, |_, body| {
            if let Some((actor, mut change)) =
                has_key(body).then(|| take::<(Actor, Change)>(&mut &body[..])).flatten()
            {
                change.erase(key);
                body.clear();
                put(&(actor, change), body);
            }
        });
    }

    pub fn retime(&mut self, moved: impl Fn(Millis) -> Millis) {
        self.rewrite(|_| true, |header, _| header.at = moved(header.at));
    }

    fn rewrite(
        &mut self,
        is_due: impl Fn(&[u8]) -> bool,
        change: impl Fn(&mut Header, &mut Vec<u8>),
    ) {
        for List { chunks, bytes } in &mut self.lists {
            for chunk in chunks.iter_mut().filter(|chunk| is_due(&chunk.bytes)) {
                let new = chunk.rewritten(&change);
                *bytes = *bytes + new.bytes.len() as u64 - chunk.bytes.len() as u64;
                *chunk = new.into();
            }
        }
    }

    /// Each list's, oldest first.
    pub fn chunks(&self) -> Vec<Arc<Chunk>> {
        self.lists.iter().flat_map(|list| &list.chunks).cloned().collect_vec()
    }
}
