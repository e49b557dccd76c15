//! What format 2 kept among the controls, and later formats keep with the payments.

use super::Scalars;
use crate::control::Control;
use serde::Deserialize;
use window::{Millis, Span, UnreadableSnapshot};

/// A part of a snapshot. Each but the header is a run of records, each of which lies behind its length.
#[allow(missing_docs)]
pub enum Format2Part<'a> {
    Header(Format2Header),
    Payments(&'a [u8]),
    DeniedIds(&'a [u8]),
    Denials(&'a [u8]),
}

/// What the payments need of the header.
pub struct Format2Header {
    /// How far the time is ahead of the [steady](crate::Controls::steady) one.
    pub shift: i64,
    /// What arrived up to this steady time is forgotten.
    pub forgotten_through: Millis,
    /// How many denials there have been.
    pub last_denial: u64,
}

#[derive(Deserialize)]
struct StoredScalars {
    secret: [u8; 16],
    /// The snapshot's own header has these settings too.
    _config: (Span, u64, u64),
    id_lifetime: Span,
    now: Millis,
    shift: i64,
    forgotten_through: Millis,
    revision: u64,
    last_serial: u32,
    _resets: u32,
}

pub(super) fn read_header(
    bytes: &[u8],
) -> Result<(Scalars, Vec<Control>, Format2Header), UnreadableSnapshot> {
    let (stored, last_denial, controls): (StoredScalars, u64, _) = postcard::from_bytes(bytes)?;
    let StoredScalars {
        secret,
        id_lifetime,
        now,
        shift,
        forgotten_through,
        revision,
        last_serial,
        ..
    } = stored;
    let scalars = Scalars {
        secret,
        receipt_lifetime: id_lifetime,
        now,
        shift,
        forgotten_through,
        revision,
        last_serial,
    };
    Ok((scalars, controls, Format2Header { shift, forgotten_through, last_denial }))
}
