//! Reads `Content-Encoding`, and unpacks gzip within the limits that a plain body has.

use super::Intake;
use super::budget::Charge;
use super::intake::{Received, SMALL_BYTES, off_thread};
use crate::ApiError;
use crate::error::shorten;
use axum::body::Body;
use axum::http::header::CONTENT_ENCODING;
use axum::http::{HeaderMap, StatusCode};
use flate2::bufread::MultiGzDecoder;
use std::io::{ErrorKind, Read};

pub(super) const UNANNOUNCED_GZIP: &str =
    "the body is gzip: pack it once, and send the header Content-Encoding: gzip";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Coding {
    Identity,
    Gzip,
}

impl Coding {
    pub fn of(headers: &HeaderMap) -> Result<Self, ApiError> {
        let mut coding = Self::Identity;
        let lines = headers.get_all(CONTENT_ENCODING).into_iter();
        for name in lines.flat_map(|line| line.as_bytes().split(|byte| *byte == b',')) {
            let is = |known: &str| name.trim_ascii().eq_ignore_ascii_case(known.as_bytes());
            if (is("gzip") || is("x-gzip")) && coding == Self::Identity {
                coding = Self::Gzip;
            } else if !is("identity") && !is("") {
                let name = shorten(&String::from_utf8_lossy(name.trim_ascii()), 60);
                let place = if coding == Self::Gzip { " on top of gzip" } else { "" };
                return Err(ApiError::unsupported(format_args!(
                    "the Content-Encoding {name:?}{place} is not accepted: send gzip, or an uncompressed body"
                )));
            }
        }
        Ok(coding)
    }
}

/// Whether the bytes start as gzip does.
pub(super) fn is_gzip(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0x1f, 0x8b])
}

/// Reads a body that is at most `max_bytes` once unpacked. `cost` gives the memory that a text of some length needs, with
/// its bytes if they are at hand, and the charge is for that.
pub(super) async fn read(
    intake: &Intake,
    body: Body,
    coding: Coding,
    max_bytes: usize,
    cost: impl Fn(usize, Option<&[u8]>) -> usize,
) -> Result<(Received, Charge), ApiError> {
    let (received, most) = match coding {
        Coding::Identity => (intake.read(body, max_bytes).await?, None),
        // Boxed, so that plain requests do not carry its state.
        Coding::Gzip => Box::pin(read_gzip(intake, body, max_bytes, cost(max_bytes, None))).await?,
    };
    let needed = cost(received.bytes.len(), Some(&received.bytes));
    let Some(mut charge) = most else { return Ok((received, intake.charge(needed).await?)) };
    charge.shrink_to(needed);
    Ok((received, charge))
}

/// A large body's size is not known until it is unpacked, so it waits packed until it can be charged `most_cost`.
async fn read_gzip(
    intake: &Intake,
    body: Body,
    max_bytes: usize,
    most_cost: usize,
) -> Result<(Received, Option<Charge>), ApiError> {
    // Data that does not compress is a little larger in gzip than it is plain.
    let packed = intake.read(body, max_bytes.saturating_add(max_bytes / 8)).await;
    let is_too_large = |error: &ApiError| error.status == StatusCode::PAYLOAD_TOO_LARGE;
    let packed =
        packed.map_err(|error| if is_too_large(&error) { too_large(max_bytes) } else { error })?;
    if packed.bytes.is_empty() {
        return Ok((packed, None));
    }
    if !is_gzip(&packed.bytes) {
        return Err(ApiError::invalid_json(
            "the body is not gzip: pack it, or leave Content-Encoding out",
        ));
    }
    // What is small both packed and unpacked takes microseconds, and must not queue behind large bodies.
    if packed.bytes.len() <= SMALL_BYTES || max_bytes <= SMALL_BYTES {
        match inflate(&packed, max_bytes.min(SMALL_BYTES))? {
            Some(unpacked) => return Ok((unpacked, None)),
            None if max_bytes <= SMALL_BYTES => return Err(too_large(max_bytes)),
            None => {}
        }
    }
    let unpack = move || inflate(&packed, max_bytes)?.ok_or_else(|| too_large(max_bytes));
    let (unpacked, charge) = off_thread(intake.charge(most_cost).await?, unpack).await?;
    Ok((unpacked, Some(charge)))
}

/// Gives `None` as soon as there are more than `max_bytes`.
fn inflate(packed: &Received, max_bytes: usize) -> Result<Option<Received>, ApiError> {
    let (mut decoder, mut bytes) =
        (MultiGzDecoder::new(&*packed.bytes).take(max_bytes as u64 + 1), Vec::new());
    decoder.read_to_end(&mut bytes).map_err(damaged)?;
    Ok((bytes.len() <= max_bytes).then(|| Received::new(bytes)))
}

fn damaged(error: std::io::Error) -> ApiError {
    if error.kind() == ErrorKind::UnexpectedEof {
        ApiError::invalid_json("the body's gzip is cut short, or has stray bytes after its end")
    } else {
        ApiError::invalid_json(format_args!("the body's gzip is corrupt: {error}"))
    }
}

fn too_large(max_bytes: usize) -> ApiError {
    ApiError::too_large(format_args!(
        "the body must be at most {max_bytes} bytes, packed and unpacked"
    ))
}
