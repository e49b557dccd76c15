//! Which ids and keys each page of denials may have.
//!
//! Where few payments are denied, each denial has a page to itself, and reading them all for one card would wait for
//! memory a hundred thousand times. An index by key would not stand a flood of one key. So each page has a small Bloom
//! filter, and those lie together.

use crate::{Page, Payment};
use controls::Digester;
use std::collections::BTreeMap;
use window::Name;

#[derive(Default)]
pub(crate) struct Tags(BTreeMap<u64, u128>);

fn bits_of(text: &str, digester: &Digester) -> u128 {
    digester.digest(text)[..3].iter().fold(0, |bits, byte| bits | 1 << (byte % 128))
}

impl Tags {
    pub fn add(&mut self, denial: &Payment, digester: &Digester) {
        let bits = self.0.entry(Page::index_of(denial.number())).or_default();
        denial.texts().for_each(|text| *bits |= bits_of(text, digester));
    }

    /// Forgets the pages before this one, or all.
    pub fn drop_before(&mut self, first: Option<u64>) {
        while let Some(oldest) =
            self.0.first_entry().filter(|oldest| first.is_none_or(|first| *oldest.key() < first))
        {
            oldest.remove();
        }
    }

    /// The pages up to `last` that may have all these texts, newest first.
    pub fn pages_with<'a>(
        &self,
        texts: impl Iterator<Item = &'a Name>,
        last: u64,
        digester: &Digester,
    ) -> impl Iterator<Item = u64> {
        let wanted = texts.fold(0, |bits, text| bits | bits_of(text, digester));
        self.0
            .range(..=last)
            .rev()
            .filter(move |(_, bits)| *bits & wanted == wanted)
            .map(|(index, _)| *index)
    }
}
