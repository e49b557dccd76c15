//! Builds a machine from the bytes of a snapshot, which may come in chunks of any size.

use super::{
    CONTROLS_PART, END, ENGINE_PART, Header, LEDGER_PART, MAGIC, PAYMENTS_PART, PROVISIONAL,
    Provisional, VERSION_VECTOR,
};
use crate::Settings;
use crate::format::VERSION;
use crate::frame::{self, Frame};
use crate::machine::{Machine, Probation};
use crate::version_vector::VersionVector;
use payments::{Loader, Page, RULES};
use window::UnreadableSnapshot;

/// The first line is no longer than this.
const MAX_LINE_BYTES: usize = MAGIC.len() + 11;

/// Why some bytes give no machine.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Fault {
    #[error("it does not start as a snapshot or a backup does")]
    Foreign,
    #[error("a later release wrote it")]
    Newer,
    #[error("it is cut off")]
    CutOff,
    #[error("the part at byte {0} is not as it was written")]
    Damaged(u64),
}

#[derive(Default)]
pub(crate) struct Reader {
    unread: Vec<u8>,
    bytes_read: u64,
    format: u32,
    sequence: u64,
    version: Option<VersionVector>,
    loading: Option<Loading>,
    /// The state is whole from a backup's first part of the ledger on.
    machine: Option<Machine>,
    has_ledger: bool,
    /// The ledger's pages that have been read, for the caller to take.
    pub pages: Vec<Page>,
    provisional: Option<Provisional>,
    has_ended: bool,
}

struct Loading {
    loader: Loader,

    settings: Settings,
    probation: Option<Probation>,
    era: u64,
}

impl From<UnreadableSnapshot> for Fault {
    /// The checksum was right, so this is how it was written.
    fn from(_: UnreadableSnapshot) -> Self {
        Self::Newer
    }
}

impl Reader {
    pub fn feed(&mut self, chunk: &[u8]) -> Result<(), Fault> {
        let mut unread = std::mem::take(&mut self.unread);
        unread.extend_from_slice(chunk);
        let mut taken = 0;
        while let Some(length) = self.take_next(&unread[taken..])? {
            taken += length;
            self.bytes_read += length as u64;
        }
        unread.drain(..taken);
        self.unread = unread;
        Ok(())
    }

    /// Nothing is handed out unless all of it was there and right.
    pub fn finish(mut self) -> Result<Machine, Fault> {
        if self.has_ended { self.take_machine() } else { Err(Fault::CutOff) }
    }

    /// The state alone, which in a backup is whole before the end.
    pub fn take_machine(&mut self) -> Result<Machine, Fault> {
        match self.machine.take() {
            Some(machine) => Ok(machine),
            None if self.has_ended => self.finish_state(),
            None => Err(Fault::CutOff),
        }
    }

    /// Whether it has come to a backup's pages of the ledger.
    pub fn has_ledger(&self) -> bool {
        self.has_ledger
    }

    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    fn finish_state(&mut self) -> Result<Machine, Fault> {
        let Loading { loader, settings, probation, era } =
            self.loading.take().ok_or(Fault::CutOff)?;
        let book = loader.finish().ok_or(Fault::CutOff)?;
        let version = self.version.clone().unwrap_or_default();
        let mut machine = Machine { probation, era, version, ..Machine::of(book, settings) };
        self.provisional.take().map_or(Ok(()), |provisional| provisional.apply_to(&mut machine))?;
        Ok(machine)
    }

    fn take_ledger_part(&mut self, mut part: &[u8]) -> Result<(), Fault> {
        if !std::mem::replace(&mut self.has_ledger, true) {
            self.machine = Some(self.finish_state()?);
        }
        while !part.is_empty() {
            self.pages.push(Page::read(&mut part).filter(Page::is_sound).ok_or(Fault::Newer)?);
        }
        Ok(())
    }

    pub fn format(&self) -> u32 {
        self.format
    }

    /// It comes before the state, so it can be had without loading that.
    pub fn version(&self) -> Option<&VersionVector> {
        self.version.as_ref()
    }

    /// Keeps [`Self::finish`] from applying it.
    pub fn take_provisional(&mut self) -> Option<Provisional> {
        self.provisional.take()
    }

    /// Takes the first line or one frame, and gives its length. `None` if more bytes are needed.
    fn take_next(&mut self, bytes: &[u8]) -> Result<Option<usize>, Fault> {
        let damaged = Fault::Damaged(self.bytes_read);
        if self.bytes_read == 0 {
            let line = first_line(bytes)?.inspect(|(format, _)| self.format = *format);
            return Ok(line.map(|(_, length)| length));
        }
        if self.has_ended && !bytes.is_empty() {
            return Err(damaged);
        }
        let payload = match frame::read(self.sequence, bytes) {
            Frame::Whole(payload) => payload,
            Frame::Incomplete(_) => return Ok(None),
            Frame::Damaged => return Err(damaged),
        };
        match (&mut self.loading, payload) {
            (None, header) if !self.has_ledger => self.take_header(header)?,
            (Some(loading), [ENGINE_PART, part @ ..]) => loading.loader.load_engine(part)?,
            (Some(loading), [CONTROLS_PART, part @ ..]) => loading.loader.load_controls(part)?,
            (Some(loading), [PAYMENTS_PART, part @ ..]) => loading.loader.load_payments(part)?,
            (_, [LEDGER_PART, part @ ..]) => self.take_ledger_part(part)?,
            (Some(_), [PROVISIONAL, part @ ..]) => {
                self.provisional = Some(postcard::from_bytes(part).map_err(|_| Fault::Newer)?);
            }
            (Some(_), [VERSION_VECTOR, part @ ..]) => {
                self.version = Some(postcard::from_bytes(part).map_err(|_| Fault::Newer)?);
            }
            (_, [END]) => self.has_ended = true,
            _ => return Err(Fault::Newer),
        }
        self.sequence = self.sequence.wrapping_add(1);
        Ok(Some(frame::HEADER_BYTES + payload.len()))
    }

    fn take_header(&mut self, bytes: &[u8]) -> Result<(), Fault> {
        let header: Header<'_> = postcard::from_bytes(bytes).map_err(|_| Fault::Newer)?;
        let settings = Settings::from(header.settings);
        if settings.payments.rules > RULES {
            return Err(Fault::Newer);
        }
        self.sequence = header.sequence;
        self.loading = Some(Loading {
            loader: Loader::new(header.engine, settings.config, settings.payments)?,

            settings,
            probation: header.probation.map(|(since, until)| Probation { since, until }),
            era: header.era,
        });
        Ok(())
    }
}

/// The format, and the length of the line.
fn first_line(bytes: &[u8]) -> Result<Option<(u32, usize)>, Fault> {
    let start = &bytes[..bytes.len().min(MAX_LINE_BYTES)];
    let Some(end) = start.iter().position(|byte| *byte == b'\n') else {
        let may_follow =
            start.len() < MAX_LINE_BYTES && start.iter().zip(MAGIC.bytes()).all(|(a, b)| *a == b);
        return if may_follow { Ok(None) } else { Err(Fault::Foreign) };
    };
    let line = String::from_utf8_lossy(&start[..end]);
    match line.strip_prefix(MAGIC).and_then(|version| version.parse::<u32>().ok()) {
        Some(format @ 2..=VERSION) => Ok(Some((format, end + 1))),
        Some(version) if version > VERSION => Err(Fault::Newer),
        _ => Err(Fault::Foreign),
    }
}
