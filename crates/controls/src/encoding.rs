//! Appends and takes values in postcard's encoding.

use postcard::ser_flavors::Flavor;
use serde::{Deserialize, Serialize};

struct Appending<'a>(&'a mut Vec<u8>);

impl Flavor for Appending<'_> {
    type Output = ();

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0.push(byte);
        Ok(())
    }

    /// Most pieces are numbers of a few bytes, for which a call to copy them costs more than the loop.
    #[inline]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        if bytes.len() > 10 {
            self.0.extend_from_slice(bytes);
        } else {
            bytes.iter().for_each(|byte| self.0.push(*byte));
        }
        Ok(())
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}

/// Appends a value.
#[inline]
pub fn put(value: &impl Serialize, bytes: &mut Vec<u8>) {
    let is_written = postcard::serialize_with_flavor(value, Appending(bytes)).is_ok();
    debug_assert!(is_written, "a vector takes any bytes");
}

/// Like [`put`], with a vector that it gives back.
pub fn to_bytes(value: &impl Serialize, mut bytes: Vec<u8>) -> Vec<u8> {
    put(value, &mut bytes);
    bytes
}

/// Takes a value from the start of `bytes`.
#[inline]
pub fn take<'a, T: Deserialize<'a>>(bytes: &mut &'a [u8]) -> Option<T> {
    let (value, rest) = postcard::take_from_bytes(bytes).ok()?;
    *bytes = rest;
    Some(value)
}
