//! The namespace that keeps amounts of different currencies apart.

use serde::{Deserialize, Serialize};
use std::fmt::{self, Write};
use std::str::FromStr;

/// Three letters, parsed in any case and displayed in capitals.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "[u8; 3]")]
pub struct Currency([u8; 3]);

/// A text that is no [`Currency`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("is not a currency: send three letters, such as EUR")]
pub struct CurrencyError;

impl Currency {
    /// Five bits for each letter, and zero for none. Snapshots hold these numbers.
    pub fn number(currency: Option<Self>) -> u16 {
        let letters = currency.map_or([b'@'; 3], |own| own.0);
        letters.iter().fold(0, |number, letter| number << 5 | u16::from(letter - b'@'))
    }

    /// The reverse of [`Self::number`].
    pub fn numbered(number: u16) -> Option<Self> {
        [10, 5, 0].map(|shift| (number >> shift & 31) as u8 + b'@').try_into().ok()
    }
}

impl TryFrom<[u8; 3]> for Currency {
    type Error = CurrencyError;

    fn try_from(letters: [u8; 3]) -> Result<Self, CurrencyError> {
        let capitals = letters.map(|letter| letter.to_ascii_uppercase());
        if capitals.iter().all(u8::is_ascii_uppercase) {
            Ok(Self(capitals))
        } else {
            Err(CurrencyError)
        }
    }
}

impl FromStr for Currency {
    type Err = CurrencyError;

    fn from_str(text: &str) -> Result<Self, CurrencyError> {
        <[u8; 3]>::try_from(text.as_bytes()).map_err(|_| CurrencyError)?.try_into()
    }
}

impl fmt::Display for Currency {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|letter| f.write_char(char::from(*letter)))
    }
}
