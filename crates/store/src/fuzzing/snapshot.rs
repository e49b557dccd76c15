//! The reader of snapshots and backups.

use super::{SEPARATOR, apply, payloads, put_to_use, samples};
use crate::command::Command;
use crate::frame::{self, Frame};
use crate::machine::Machine;
use crate::snapshot::{Change, Fault, Provisional, Reader, Writer};
use window::{Exceeded, Millis};

/// Reads the input as it is, and as the first line and the payloads of a snapshot.
pub fn read(input: &[u8]) {
    for mut machine in [load(input), load(&framed(input))].into_iter().flatten() {
        put_to_use(&mut machine);
    }
}

/// Each history as a state, and as a provisional part.
pub fn seeds() -> Vec<Vec<u8>> {
    let mut snapshots = Vec::new();
    for history in samples::histories() {
        let (mut machine, mut changes) = (samples::empty_machine(), Vec::new());
        for (time, command) in (samples::START..).zip(history) {
            changes.push(change(time, &command));
            apply(&mut machine, time, command);
        }
        let (time, settings) = (machine.book.now(), machine.settings.into());
        snapshots.push(write(&mut machine, None));
        snapshots.push(write(
            &mut samples::empty_machine(),
            Some(Provisional { changes, time, settings }),
        ));
    }
    let mut seeds: Vec<_> = snapshots.iter().map(|snapshot| unframed(snapshot)).collect();
    assert!(seeds.iter().all(|seed| load(&framed(seed)).is_ok()), "a seed does not load");
    seeds.push(snapshots.swap_remove(0));
    seeds
}

fn change(time: Millis, command: &Command) -> Change {
    let Command::Record(transactions) = command else { return Change::of_command(time, command) };
    Change::new(time, 0, transactions.clone(), Exceeded::default())
}

pub(super) fn load(bytes: &[u8]) -> Result<Machine, Fault> {
    let mut reader = Reader::default();
    bytes.chunks(100).try_for_each(|chunk| reader.feed(chunk))?;
    reader.finish()
}

pub(super) fn write(machine: &mut Machine, provisional: Option<Provisional>) -> Vec<u8> {
    let mut writer = Writer::begin(machine, 1_024).ending_with(provisional);
    std::iter::from_fn(|| writer.step(machine, 1_000)).flatten().collect()
}

/// The header starts with the number that the later frames are counted on from.
fn sequence_after(sequence: Option<u64>, payload: &[u8]) -> Option<u64> {
    let last = sequence.or_else(|| postcard::from_bytes(payload).ok())?;
    Some(last.wrapping_add(1))
}

fn framed(input: &[u8]) -> Vec<u8> {
    let mut payloads = payloads(input);
    let (mut bytes, mut sequence) = (payloads.next().unwrap().to_vec(), None);
    for payload in payloads {
        frame::append(sequence.unwrap_or(0), &[payload], &mut bytes);
        sequence = sequence_after(sequence, payload);
    }
    bytes
}

fn unframed(snapshot: &[u8]) -> Vec<u8> {
    let first_line = snapshot.split_inclusive(|byte| *byte == b'\n').next().unwrap();
    let (mut pieces, mut rest, mut sequence) =
        (vec![first_line], &snapshot[first_line.len()..], None);
    while let Frame::Whole(payload) = frame::read(sequence.unwrap_or(0), rest) {
        pieces.push(payload);
        rest = &rest[frame::HEADER_BYTES + payload.len()..];
        sequence = sequence_after(sequence, payload);
    }
    pieces.join(SEPARATOR)
}
