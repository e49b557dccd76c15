//! Format 2 has the same snapshots and commands, less some kinds of each, and no version vector.

use crate::log::Position;
use crate::machine::Machine;
use crate::version_vector::VersionVector;

/// Gives a state that was loaded up to `end` its first version. An older dump of the same log gets an earlier one.
pub(crate) fn begin_version(machine: &mut Machine, end: Position) {
    machine.version = VersionVector::default();
    let count = end.number.min(u32::MAX.into());
    machine.version.note(machine.era << 32 | count, machine.book.now());
}
