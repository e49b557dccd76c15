//! Writes the state of one moment as bytes while it goes on changing, and loads such bytes.
//!
//! This is a stored format. A new kind of [`Part`] goes at the end; any other change needs a migration.

use super::format_2::{self, Format2Override, Format2Part};
use super::{Block, Controls, Scalars};
use crate::bounds::is_in_range;
use crate::control::{Control, Version};
use crate::counter::Counter;
use crate::table::{Expiring, LayeredMap, Revised};
use crate::to_bytes;
use crate::{Digester, KeyDigest, Leaps, Override, Zone};
use hashbrown::HashMap;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use window::{END_OF_TIME, Millis, Name, UnreadableSnapshot, require};

/// Each part starts with one of these. A control is known by its position in the list.
#[derive(Clone, Copy, Serialize, Deserialize)]
enum Part {
    Format2Header,
    Format2Counters(usize),
    /// The items of this and the next have no revision.
    Format2Overrides(usize),
    Format2Blocks,
    Format2Payments,
    Format2DeniedIds,
    Format2Denials,
    /// The first, with the scalars and the controls.
    Header,
    Counters(usize),
    Overrides(usize),
    Blocks,
    Receipts(usize),
    DraftCounters(usize),
}

/// The scalars, how many layers have been stored, the controls, the zones and the leaps.
type Header = (Scalars, u64, Vec<Control>, BTreeMap<Name, Zone>, Leaps);

/// The parts of a snapshot, which must be loaded in this order. Each frees what only the snapshot still held.
pub type Snapshot = Box<dyn Iterator<Item = Vec<u8>> + Send + Sync>;

fn map_parts<T: Expiring + Serialize>(
    part: Part,
    map: LayeredMap<T>,
) -> impl Iterator<Item = Vec<u8>> {
    map.into_parts().map(move |shard| to_bytes(&(part, shard), Vec::new()))
}

impl Controls {
    /// A snapshot of the present state. This call is quick, and later changes do not reach it.
    pub fn snapshot(&mut self) -> Snapshot {
        self.drop_old_leaps();
        let freeze = |(position, control): (usize, &mut Control)| {
            let tags = [Part::Counters(position), Part::DraftCounters(position)]
                .map(|own| to_bytes(&own, Vec::new()));
            let counters: Vec<_> = tags
                .into_iter()
                .zip(control.versions_mut().map(|own| own.counters.freeze()))
                .collect();
            (position, counters, control.overrides.clone())
        };
        let tables: Vec<_> = self.controls.iter_mut().enumerate().map(freeze).collect();
        let header = (
            Part::Header,
            self.scalars,
            self.layers_stored,
            &self.controls,
            &self.zones,
            &self.leaps,
        );
        // Counters come first, since they change most and are held twice until they have been written.
        let of_controls = tables.into_iter().flat_map(|(position, counters, overrides)| {
            let counters = counters.into_iter().flat_map(|(tag, parts)| {
                parts.into_iter().map(move |part| part.encode(|bytes| [&tag, bytes].concat()))
            });
            counters.chain(map_parts(Part::Overrides(position), overrides))
        });
        let receipts = [0, 1]
            .map(|pool| self.receipts[pool].parts(to_bytes(&Part::Receipts(pool), Vec::new())));
        let parts = std::iter::once(to_bytes(&header, Vec::new()))
            .chain(of_controls)
            .chain(receipts.into_iter().flatten())
            .chain(map_parts(Part::Blocks, self.blocks.clone()));
        Box::new(parts)
    }
}

/// Controls that are being loaded from the parts of a [`Snapshot`].
#[derive(Default)]
pub struct Loader {
    state: Option<Controls>,
    /// By control and key, how many keys had been reset when a counter of format 2 was made, unless that is zero.
    born: HashMap<(usize, KeyDigest), u32>,
}

impl Scalars {
    fn is_sound(&self) -> bool {
        (0..=END_OF_TIME).contains(&self.now)
            && is_in_range(self.shift)
            && is_in_range(self.revision)
            && self.set_up_at.is_none_or(is_in_range)
            && (self.forgotten_through == Millis::MIN || is_in_range(self.forgotten_through))
    }
}

fn is_sound(control: &Control) -> bool {
    let is_sound = |Version { listed, periods, since, history, .. }: &Version| {
        is_in_range(listed.version)
            && (*since == Millis::MIN || is_in_range(*since))
            && periods.is_sound()
            && periods.present().is_some() == listed.definition.calendar().is_some()
            && history.iter().all(|own| is_in_range(own.span.0) && is_in_range(own.span.1))
    };
    [control.tally.applied, control.tally.exceeded].into_iter().all(is_in_range)
        && control.versions().all(is_sound)
}

/// `Old` is how format 2 stored a value.
fn load_map<T, Old>(
    map: &mut LayeredMap<T>,
    part: Part,
    bytes: &[u8],
    digester: &Digester,
) -> Result<(), UnreadableSnapshot>
where
    T: Expiring + for<'a> Deserialize<'a>,
    Old: Into<T> + for<'a> Deserialize<'a>,
{
    let layers: Vec<(Name, Revised<T>)> =
        if let Part::Format2Overrides(_) | Part::Format2Blocks = part {
            let values: Vec<(Name, Old)> = postcard::from_bytes(bytes)?;
            values
                .into_iter()
                .map(|(key, value)| (key, Revised { value: value.into(), number: 0 }))
                .collect()
        } else {
            postcard::from_bytes(bytes)?
        };
    for (key, layer) in layers {
        require(is_in_range(layer.number))?;
        map.insert(&key, &digester.key(&key), layer);
    }
    Ok(())
}

impl Loader {
    /// Adds the next part. What format 2 kept here of payments is handed back.
    pub fn load<'a>(
        &mut self,
        part: &'a [u8],
    ) -> Result<Option<Format2Part<'a>>, UnreadableSnapshot> {
        let (part, bytes) = postcard::take_from_bytes(part)?;
        let Some(state) = &mut self.state else { return self.load_header(part, bytes) };
        match part {
            Part::Header | Part::Format2Header => return Err(UnreadableSnapshot),
            Part::Counters(position)
            | Part::DraftCounters(position)
            | Part::Format2Counters(position) => {
                let control = state.controls.get_mut(position).ok_or(UnreadableSnapshot)?;
                let version =
                    control.versions_mut().nth(matches!(part, Part::DraftCounters(_)).into());
                let counters: Vec<Counter> = if !matches!(part, Part::Format2Counters(_)) {
                    postcard::from_bytes(bytes)?
                } else {
                    let stored = Counter::of_format_2(bytes)?;
                    let after_resets = stored.iter().filter(|(_, born)| *born > 0);
                    self.born.extend(
                        after_resets.map(|(counter, born)| ((position, counter.key), *born)),
                    );
                    stored.into_iter().map(|(counter, _)| counter).collect()
                };
                require(counters.iter().all(Counter::is_in_range))?;
                version.ok_or(UnreadableSnapshot)?.counters.extend(counters);
            }
            Part::Overrides(position) | Part::Format2Overrides(position) => {
                let control = state.controls.get_mut(position).ok_or(UnreadableSnapshot)?;
                load_map::<Override, Format2Override>(
                    &mut control.overrides,
                    part,
                    bytes,
                    &state.digester,
                )?;
            }
            Part::Blocks | Part::Format2Blocks => {
                state.mark_set_up();
                load_map::<Block, Block>(&mut state.blocks, part, bytes, &state.digester)?;
            }
            Part::Receipts(pool) => {
                state.receipts.get_mut(pool).ok_or(UnreadableSnapshot)?.load_part(bytes)?
            }
            Part::Format2Payments => return Ok(Some(Format2Part::Payments(bytes))),
            Part::Format2DeniedIds => return Ok(Some(Format2Part::DeniedIds(bytes))),
            Part::Format2Denials => return Ok(Some(Format2Part::Denials(bytes))),
        }
        Ok(None)
    }

    fn load_header(
        &mut self,
        part: Part,
        bytes: &[u8],
    ) -> Result<Option<Format2Part<'static>>, UnreadableSnapshot> {
        let (header, of_payments): (Header, _) = match part {
            Part::Header => (postcard::from_bytes(bytes)?, None),
            Part::Format2Header => {
                let (scalars, controls) = format_2::read_header(bytes)?;
                let Scalars { shift, forgotten_through, .. } = scalars;
                let of_payments = Format2Part::Header { shift, forgotten_through };
                ((scalars, 0, controls, BTreeMap::new(), Leaps::default()), Some(of_payments))
            }
            _ => return Err(UnreadableSnapshot),
        };
        let (scalars, layers_stored, controls, zones, leaps) = header;
        require(scalars.is_sound() && is_in_range(layers_stored) && leaps.is_sound())?;
        require(controls.iter().all(is_sound))?;
        self.state
            .insert(Controls { controls, layers_stored, zones, leaps, ..Controls::with(scalars) })
            .reindex();
        Ok(of_payments)
    }

    /// Whether a payment of format 2, which came after so many resets of keys, is in the key's counter.
    pub fn holds_format_2_payment(&self, serial: u32, key: KeyDigest, resets: u32) -> bool {
        let Some(state) = &self.state else { return false };
        state.index.position_of(serial).is_some_and(|position| {
            state.controls[position].current.counters.get(&key).is_some()
                && self.born.get(&(position, key)).is_none_or(|born| *born <= resets)
        })
    }

    /// `None` if it was given no part.
    pub fn finish(self) -> Option<Controls> {
        let mut state = self.state?;
        state.add_up();
        Some(state)
    }
}
