//! A transaction's keys, and the digests that stand in for them.

use crate::definition::kind_of;
use crate::{Digester, KeyDigest};
use smallvec::SmallVec;
use std::cell::OnceCell;
use window::Name;

/// The key of a control's one counter for all.
pub const EVERYONE: KeyDigest = [0; 10];

/// Hashes each key at most once, and only if something asks for it.
pub(crate) struct RequestKeys<'a> {
    pub names: &'a [Name],
    kinds: SmallVec<[Option<&'a str>; 8]>,
    digests: SmallVec<[OnceCell<KeyDigest>; 8]>,
    digester: Digester,
}

impl<'a> RequestKeys<'a> {
    pub fn new(names: &'a [Name], digester: Digester) -> Self {
        let kinds = names.iter().map(|name| kind_of(name)).collect();
        Self { names, kinds, digests: names.iter().map(|_| OnceCell::new()).collect(), digester }
    }

    pub fn digest(&self, position: usize) -> KeyDigest {
        *self.digests[position].get_or_init(|| self.digester.key(&self.names[position]))
    }

    pub fn kinds(&self) -> impl Iterator<Item = &'a str> {
        self.kinds.iter().copied().flatten()
    }

    pub fn positions_of(&self, kind: &str) -> impl Iterator<Item = usize> {
        (0..self.kinds.len()).filter(move |position| self.kinds[*position] == Some(kind))
    }
}
