//! The kinds of keys that the controls go by, to tell a misspelt kind from one that no control is about.

use crate::definition::kind_of;
use crate::{Definition, Mode};
use hashbrown::{HashMap, HashSet};
use window::Name;

#[derive(Default)]
pub(crate) struct Kinds {
    exact: HashSet<Name>,
    by_folded: HashMap<Name, Name>,
}

/// Without letter case and spaces. Going through upper case first makes "ß" and "SS" alike.
fn folded(kind: &str) -> Name {
    let letters = kind.chars().filter(|letter| !letter.is_whitespace());
    if kind.is_ascii() {
        return letters.map(|letter| letter.to_ascii_lowercase()).collect();
    }
    letters.flat_map(char::to_uppercase).flat_map(char::to_lowercase).collect()
}

impl Kinds {
    /// Shadow controls are left out, so that a typo in one cannot stop payments.
    pub fn of<'a>(definitions: impl Iterator<Item = &'a Definition>) -> Self {
        let mut kinds = Self::default();
        for definition in definitions.filter(|each| each.mode == Mode::Enforce) {
            let Definition { per, distinct_of, inherit_from, .. } = definition;
            let of_keys =
                definition.lists().flat_map(|(_, list)| list.iter()).filter_map(|key| kind_of(key));
            for kind in
                per.iter().chain(distinct_of).chain(inherit_from).map(Name::as_str).chain(of_keys)
            {
                if kinds.exact.insert(kind.into()) {
                    kinds.by_folded.entry(folded(kind)).or_insert_with(|| kind.into());
                }
            }
        }
        kinds
    }

    /// The kind that this one differs from only in letter case or spaces, unless a control has it as it is.
    pub fn mistaken_for(&self, kind: &str) -> Option<&Name> {
        if self.exact.contains(kind) { None } else { self.by_folded.get(&folded(kind)) }
    }
}
