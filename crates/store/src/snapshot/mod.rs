//! The file format of snapshots and backups.
//!
//! A line of text names the format. Then come checksummed frames: a header, the version vector, the engine's
//! parts, the controls' parts, the payments' parts, in a rare snapshot a provisional part, in a backup the pages of
//! the ledger's file, and an end mark.

mod provisional;
mod reader;
mod writer;

pub(crate) use provisional::{Change, Provisional};
pub(crate) use reader::{Fault, Reader};
pub(crate) use writer::{Frames, Writer};

use crate::format::StoredSettings;
use serde::{Deserialize, Serialize};
use window::Millis;

/// The version and a line end follow it.
const MAGIC: &str = "realtime-statistic snapshot ";

/// The first byte of each frame after the header.
const ENGINE_PART: u8 = 1;
const PROVISIONAL: u8 = 2;
const CONTROLS_PART: u8 = 3;
const VERSION_VECTOR: u8 = 4;
const PAYMENTS_PART: u8 = 5;
/// The first holds no page, so that a backup of an empty file differs from a snapshot that lacks its file.
const LEDGER_PART: u8 = 6;
const END: u8 = 0;

#[derive(Serialize, Deserialize)]
struct Header<'a> {
    /// The frames after the header are numbered on from this, so that those of two snapshots cannot be mixed.
    sequence: u64,
    settings: StoredSettings,
    probation: Option<(Millis, Millis)>,
    era: u64,
    engine: &'a [u8],
}
