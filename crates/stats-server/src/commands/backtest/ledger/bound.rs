//! The value of `--from` or `--to`.

use anyhow::Result;
use controls::Zone;
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use std::str::FromStr;
use window::Millis;

#[derive(Clone)]
pub enum Bound {
    Instant(Timestamp),
    Midnight(Date),
}

impl FromStr for Bound {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        // A date would also be read from a time without an offset, or from eight digits.
        let date = || text.parse().ok().filter(|_| text.len() == "2027-01-06".len());
        let millis = || text.parse().ok().filter(|_| text.len() == 13);
        let instant = text.parse().ok().or_else(|| Timestamp::from_millisecond(millis()?).ok());
        instant.map(Self::Instant).or_else(|| date().map(Self::Midnight)).ok_or(
            "give a date such as 2027-01-06, a time with an offset such as 2027-01-06T05:00:00Z, or epoch milliseconds",
        )
    }
}

impl Bound {
    /// A date is one of `zone`.
    pub fn millis(&self, zone: &Zone) -> Result<Millis> {
        let instant = match self {
            Self::Instant(instant) => *instant,
            Self::Midnight(date) => {
                zone.time_zone().unwrap_or(TimeZone::UTC).to_timestamp((*date).into())?
            }
        };
        Ok(instant.as_millisecond())
    }
}
