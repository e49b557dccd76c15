//! Turns a machine into the bytes of a snapshot, a step at a time.

use super::{
    CONTROLS_PART, END, ENGINE_PART, Header, LEDGER_PART, MAGIC, PAYMENTS_PART, PROVISIONAL,
    Provisional, VERSION_VECTOR,
};
use crate::format::{self, VERSION};
use crate::frame;
use crate::machine::Machine;
use payments::Page;

/// The controls and the payments write this much in about the time that the engine takes for one cell.
const BYTES_PER_ITEM: usize = 128;

/// Numbers the frames of one snapshot.
#[derive(Clone, Copy)]
pub(crate) struct Frames(u64);

impl Frames {
    fn append(&mut self, payload: &[&[u8]], bytes: &mut Vec<u8>) {
        self.0 = self.0.wrapping_add(1);
        frame::append(self.0, payload, bytes);
    }

    /// Goes on with a backup, after the last step of its [open-ended](Writer::is_open_ended) writer.
    pub fn ledger_part(&mut self, pages: impl Iterator<Item = Page>) -> Vec<u8> {
        let (mut part, mut bytes) = (Vec::new(), Vec::new());
        pages.for_each(|page| page.write(&mut part));
        self.append(&[&[LEDGER_PART], &part], &mut bytes);
        bytes
    }

    pub fn end(mut self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.append(&[&[END]], &mut bytes);
        bytes
    }
}

pub(crate) struct Writer {
    pub frames: Frames,
    /// What the next step hands out first.
    header: Vec<u8>,
    is_engine_done: bool,
    controls: controls::Snapshot,
    payments: payments::Snapshot,
    /// It ends with an empty part of the ledger, for [`Frames`] to go on from.
    pub is_open_ended: bool,
    /// The machine's generation when the engine was last written, and how many snapshots it had abandoned then.
    generation: (u64, u64),
    provisional: Option<Provisional>,
    is_done: bool,
}

impl Writer {
    /// The snapshot is of the machine as it is now, however it changes between the steps.
    pub fn begin(machine: &mut Machine, part_bytes: usize) -> Self {
        let sequence = fastrand::u64(..);
        let header = Header {
            sequence,
            settings: machine.settings.into(),
            probation: machine.probation.map(|probation| (probation.since, probation.until)),
            era: machine.era,
            engine: &machine.book.engine.begin_snapshot(part_bytes),
        };
        let mut bytes = format!("{MAGIC}{VERSION}\n").into_bytes();
        frame::append(0, &[&format::to_bytes(&header)], &mut bytes);
        let mut frames = Frames(sequence);
        frames.append(&[&[VERSION_VECTOR], &format::to_bytes(&machine.version)], &mut bytes);
        Self {
            frames,
            payments: machine.book.snapshot_of_payments(),
            is_open_ended: false,
            header: bytes,
            is_engine_done: false,
            controls: machine.book.controls.snapshot(),
            generation: generation_of(machine),
            provisional: None,
            is_done: false,
        }
    }

    pub fn ending_with(self, provisional: Option<Provisional>) -> Self {
        Self { provisional, ..self }
    }

    pub fn is_done(&self) -> bool {
        self.is_done
    }

    /// Writes about `items` more cells, and gives the bytes that are complete, which may be none. `None` if
    /// the machine's content has been replaced meanwhile.
    pub fn step(&mut self, machine: &mut Machine, items: usize) -> Option<Vec<u8>> {
        let mut bytes = std::mem::take(&mut self.header);
        if !self.is_engine_done {
            let step = machine.book.engine.continue_snapshot(items)?;
            step.parts
                .iter()
                .for_each(|part| self.frames.append(&[&[ENGINE_PART], part], &mut bytes));
            (self.is_engine_done, self.generation) = (step.is_last, generation_of(machine));
        }
        while self.is_engine_done && bytes.len() < items * BYTES_PER_ITEM {
            if self.is_done || self.generation != generation_of(machine) {
                return None;
            }
            let of_controls = self.controls.next().map(|part| (CONTROLS_PART, part));
            if let Some((kind, part)) =
                of_controls.or_else(|| Some((PAYMENTS_PART, self.payments.next()?)))
            {
                self.frames.append(&[&[kind], &part], &mut bytes);
                continue;
            }
            if let Some(provisional) = self.provisional.take() {
                self.frames.append(&[&[PROVISIONAL], &format::to_bytes(&provisional)], &mut bytes);
            }
            self.frames
                .append(&[&[if self.is_open_ended { LEDGER_PART } else { END }]], &mut bytes);
            self.is_done = true;
            break;
        }
        Some(bytes)
    }
}

fn generation_of(machine: &Machine) -> (u64, u64) {
    (machine.generation, machine.book.snapshots_abandoned)
}
