//! Short digests that stand in for the senders' text.

use siphasher::sip128::{Hasher128, SipHasher13};
use std::hash::Hasher;

/// No UTF-8 text has this byte.
const END_OF_TEXT: &[u8] = &[0xff];

/// Among a billion, the chance that a new one has the 96 bits of any other is 10^-20.
pub type Digest = [u8; 12];

/// Counters hold this instead of a key's text. Among 100 million keys, the chance that any two share their 80 bits is
/// 4 in a billion.
pub type KeyDigest = [u8; 10];

/// Its digests are keyed with a secret, so that nobody can aim for a collision.
///
/// They are stored, so the bytes that are hashed here must never change.
#[derive(Debug, Clone, Copy)]
pub struct Digester(SipHasher13);

impl Digester {
    /// Whoever knows `secret` can make digests collide.
    pub fn new(secret: &[u8; 16]) -> Self {
        Self(SipHasher13::new_with_key(secret))
    }

    /// The digest of a text.
    pub fn digest(&self, text: &str) -> Digest {
        self.digest_and_hasher(text).0
    }

    /// The digest of a key.
    pub fn key(&self, key: &str) -> KeyDigest {
        let [digest @ .., _, _] = self.digest(key);
        digest
    }

    /// The digest of anything else.
    pub fn digest_bytes(&self, bytes: &[u8]) -> Digest {
        let [digest @ .., _, _, _, _] = self.0.hash(bytes).as_bytes();
        digest
    }

    /// The digest of `first`, and a shorter one of that together with `bytes` and `texts`.
    pub fn digest_both<'a>(
        &self,
        first: &str,
        bytes: &[u8],
        texts: impl Iterator<Item = &'a str>,
    ) -> (Digest, [u8; 6]) {
        let (digest, mut hasher) = self.digest_and_hasher(first);
        hasher.write(bytes);
        for text in texts {
            hasher.write(text.as_bytes());
            hasher.write(END_OF_TEXT);
        }
        let [both @ .., _, _] = hasher.finish().to_le_bytes();
        (digest, both)
    }

    fn digest_and_hasher(&self, text: &str) -> (Digest, SipHasher13) {
        let mut hasher = self.0;
        hasher.write(text.as_bytes());
        hasher.write(END_OF_TEXT);
        let [digest @ .., _, _, _, _] = hasher.finish128().as_bytes();
        (digest, hasher)
    }
}
