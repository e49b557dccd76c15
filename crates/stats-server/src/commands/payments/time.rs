//! Reads a time as people and spreadsheets write it.

use super::fault::Fault;
use super::flags::{FileFlags, Repeat};
use super::zone::{is_abbreviation, is_zone, offset_called, split_zone};
use anyhow::{Result, ensure};
use controls::Zone;
use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::strtime::{self, BrokenDownTime};
use jiff::fmt::temporal::{Pieces, TimeZoneAnnotationKind};
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};
use std::borrow::Cow;
use window::Millis;

/// From September 2001 to 2286. A number in another unit, or a date without its dashes, lies outside.
const EPOCH_MILLIS: std::ops::Range<Millis> = 1_000_000_000_000..10_000_000_000_000;

const DATE_FORMATS: [&str; 12] = [
    "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%m-%Y", "%m-%d-%Y", "%Y/%m/%d", "%Y-%m-%d", "%d/%m/%y",
    "%m/%d/%y", "%d.%m.%y", "%d %b %Y", "%d-%b-%y",
];
const COMPACT_FORMATS: [&str; 3] = ["%Y%m%d%H%M%S", "%Y%m%d%H%M", "%y%m%d%H%M%S"];
const CLOCK_FORMATS: [&str; 5] = ["", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p"];

const CLOCK_STARTS: [&str; 8] = ["%H", "%-H", "%I", "%-I", "%k", "%l", "%R", "%T"];

pub struct Times {
    format: Option<String>,
    zone: Option<TimeZone>,
    repeat: Option<Repeat>,
}

/// A time, and how its cell gave it.
#[derive(Clone, Copy)]
pub struct Moment {
    pub millis: Millis,
    /// `None` for a count since the epoch.
    pub local: Option<(Date, Option<Time>)>,
    pub is_by_format: bool,
}

/// What a cell says.
struct Written<'a> {
    date: Date,
    time: Option<Time>,
    offset: Option<Offset>,
    /// An IANA name, or an abbreviation such as `CEST`.
    zone: Option<&'a str>,
    is_by_format: bool,
}

impl Times {
    pub fn new(flags: &FileFlags) -> Result<Self> {
        let format = flags.time_format.as_deref().unwrap_or_default();
        let has = |any: &[&str]| any.iter().any(|each| format.contains(each));
        ensure!(
            flags.time_format.is_none() || has(&["%"]),
            "--time-format takes strftime's notation, such as '%d.%m.%Y %H:%M'"
        );
        ensure!(
            !has(&["%I", "%-I", "%l"]) || has(&["%p", "%P"]),
            "--time-format has %I, the hour of a 12-hour clock, without %p for AM or PM: add %p, or use %H"
        );
        for directive in ["%m", "%M"] {
            ensure!(
                format.matches(directive).count() < 2,
                "--time-format has {directive} twice: %m is the month, and %M the minute"
            );
        }
        let zone = flags.time_zone.as_ref().map(Zone::time_zone).transpose()?;
        Ok(Self { format: flags.time_format.clone(), zone, repeat: flags.repeated_time })
    }

    /// A workbook's date cell is in ISO 8601 under any `--time-format`, though the text that is joined to it may not be.
    /// Likewise for a cell with a time of day.
    pub fn read(
        &self,
        cell: &str,
        is_date_cell: bool,
        has_clock_cell: bool,
    ) -> Result<Moment, Fault> {
        let as_standard = (self.format.is_none() || is_date_cell).then(|| self.by_standard(cell));
        let moment = match (as_standard.flatten(), &self.format) {
            (Some(moment), _) => moment?,
            (None, Some(format)) if has_clock_cell => {
                let clock = CLOCK_STARTS.iter().filter_map(|start| format.find(start)).min();
                let date = format[..clock.unwrap_or(format.len())].trim_end();
                self.by_format(cell, &format!("{date} %T%.f"))?
            }
            // Some locales put a space that does not break before AM.
            (None, Some(format)) if !cell.is_ascii() => {
                self.by_format(&cell.replace(char::is_whitespace, " "), format)?
            }
            (None, Some(format)) => self.by_format(cell, format)?,
            (None, None) => return Err(unknown_form(cell)),
        };
        let too_early = "is before 1970. A year of two digits needs %y in --time-format";
        if moment.millis >= 0 { Ok(moment) } else { Err(Fault::Unreadable(too_early.into())) }
    }

    /// `None` if it is in neither standard form.
    fn by_standard(&self, cell: &str) -> Option<Result<Moment, Fault>> {
        if let Some(millis) = cell.parse().ok().filter(|millis| EPOCH_MILLIS.contains(millis)) {
            return Some(Ok(Moment { millis, local: None, is_by_format: false }));
        }
        let (text, zone) = split_zone(cell).map_or((cell, None), |(text, zone)| (text, Some(zone)));
        // Databases write the offset after a space.
        let offset = text
            .rsplit_once(' ')
            .map(|(text, last)| (text, last.trim_start_matches("UTC").trim_start_matches("GMT")));
        let text: Cow<'_, str> = match offset {
            Some((text, offset)) if offset.starts_with(['+', '-']) => {
                [text, offset].concat().into()
            }
            _ => text.into(),
        };
        let pieces = Pieces::parse(&*text).ok()?;
        let named = pieces.time_zone_annotation().and_then(|annotation| match annotation.kind() {
            TimeZoneAnnotationKind::Named(name) => Some(name.as_str()),
            _ => None,
        });
        Some(self.resolve(Written {
            date: pieces.date(),
            time: pieces.time(),
            offset: pieces.to_numeric_offset(),
            zone: named.or(zone),
            is_by_format: false,
        }))
    }

    fn by_format(&self, cell: &str, format: &str) -> Result<Moment, Fault> {
        let unfit = |why: jiff::Error| {
            Fault::Unreadable(format!("does not fit --time-format {format:?} ({why})"))
        };
        let (parsed, zone) = parse(format, cell).map_err(|why| {
            // Then the rows that do fit may be misread, so this one must not be skipped.
            let swapped = format.replace("%d", "\0").replace("%m", "%d").replace('\0', "%m");
            match parse(&swapped, cell) {
                Ok(_) => Fault::Ambiguous(format!(
                    "has its day and month the other way round: try --time-format '{swapped}'"
                )),
                Err(_) => unfit(why),
            }
        })?;
        if let Some(timestamp) = parsed.timestamp() {
            return Ok(Moment {
                millis: timestamp.as_millisecond(),
                local: None,
                is_by_format: true,
            });
        }
        let has_clock = parsed.hour().is_some() || parsed.minute().is_some();
        let time = has_clock.then(|| parsed.to_time()).transpose().map_err(unfit)?;
        self.resolve(Written {
            date: parsed.to_date().map_err(unfit)?,
            time,
            offset: parsed.offset(),
            zone: parsed.iana_time_zone().or(zone),
            is_by_format: true,
        })
    }

    fn resolve(&self, written: Written<'_>) -> Result<Moment, Fault> {
        let Written { date, time, offset, zone, is_by_format } = written;
        let local = DateTime::from_parts(date, time.unwrap_or_default());
        let offset = match (offset, zone, &self.zone) {
            (Some(offset), ..) => offset,
            (None, Some("UTC" | "GMT" | "Z"), _) => Offset::UTC,
            (None, Some(letters), own) if is_abbreviation(letters) => {
                offset_called(letters, own.as_ref(), local)?
            }
            (None, Some(name), _) => {
                let zone = Zone::named(name).and_then(|zone| zone.time_zone());
                let zone =
                    zone.map_err(|fault| Fault::Unreadable(format!("has a zone that {fault}")))?;
                self.offset_in(&zone, local, time.is_some())?
            }
            (None, None, Some(zone)) => self.offset_in(zone, local, time.is_some())?,
            (None, None, None) => {
                let why = "has no offset: say where it was with --time-zone, such as America/New_York or UTC";
                return Err(Fault::Ambiguous(why.into()));
            }
        };
        let timestamp =
            offset.to_timestamp(local).map_err(|_| Fault::Unreadable("is out of range".into()))?;
        Ok(Moment { millis: timestamp.as_millisecond(), local: Some((date, time)), is_by_format })
    }

    /// A date alone is the start of its day, even where that midnight is skipped or repeated.
    fn offset_in(
        &self,
        zone: &TimeZone,
        local: DateTime,
        has_clock: bool,
    ) -> Result<Offset, Fault> {
        let name = || zone.iana_name().unwrap_or_default();
        match (zone.to_ambiguous_timestamp(local).offset(), self.repeat) {
            (AmbiguousOffset::Unambiguous { offset }, _) => Ok(offset),
            (AmbiguousOffset::Gap { before, .. } | AmbiguousOffset::Fold { before, .. }, _)
                if !has_clock =>
            {
                Ok(before)
            }
            (AmbiguousOffset::Fold { before, .. }, Some(Repeat::Earlier)) => Ok(before),
            (AmbiguousOffset::Fold { after, .. }, Some(Repeat::Later)) => Ok(after),
            (AmbiguousOffset::Fold { .. }, None) => Err(Fault::Ambiguous(format!(
                "came twice in {}, as the clocks went back: add --repeated-time earlier or later",
                name()
            ))),
            (AmbiguousOffset::Gap { .. }, _) => Err(Fault::Unreadable(format!(
                "never happened in {}, as the clocks went forward: check --time-zone",
                name()
            ))),
        }
    }
}

/// The library reads no `%Z`, so each word that could be the zone is tried in its place. A zone may also follow the format.
fn parse<'a>(
    format: &str,
    cell: &'a str,
) -> Result<(BrokenDownTime, Option<&'a str>), jiff::Error> {
    let with_zone = |format: &str, text, zone| Ok((strtime::parse(format, text)?, zone));
    if format.contains("%Z") {
        let words = cell.rsplit([' ', '(', ')', ',']).filter(|word| is_zone(word));
        let mut tries =
            words.take(3).map(|zone| with_zone(&format.replace("%Z", zone), cell, Some(zone)));
        let first = tries
            .next()
            .unwrap_or_else(|| with_zone(&format.replace("%Z", "UTC"), cell, Some("UTC")));
        return first.or_else(|why| tries.find(Result::is_ok).unwrap_or(Err(why)));
    }
    with_zone(format, cell, None).or_else(|why| match split_zone(cell) {
        Some((text, zone)) => with_zone(format, text, Some(zone)),
        None => Err(why),
    })
}

/// Names the formats that would read it.
fn unknown_form(cell: &str) -> Fault {
    let all =
        DATE_FORMATS.iter().flat_map(|date| CLOCK_FORMATS.map(|clock| format!("{date}{clock}")));
    let all = all.chain(COMPACT_FORMATS.map(String::from).into_iter().filter(|_| cell.len() >= 12));
    let fits = |format: &String| {
        parse(format, cell)
            .and_then(|(parsed, _)| parsed.to_date())
            .is_ok_and(|date| date.year() >= 1970)
    };
    let fitting: Vec<String> =
        all.filter(fits).map(|format| format!("--time-format '{format}'")).collect();
    let is_number = cell.replace(',', ".").parse::<f64>().is_ok()
        && cell.starts_with(|first: char| first.is_ascii_digit());
    match cell.len() {
        0 => Fault::Unreadable("is no time".into()),
        _ if !fitting.is_empty() => Fault::Ambiguous(format!("is not ISO 8601: add {}", fitting.join(" or "))),
        9 | 10 if cell.parse::<u64>().is_ok() => Fault::Ambiguous("is not epoch milliseconds: for seconds, add --time-format %s".into()),
        _ if is_number => Fault::Unreadable(
            "is not epoch milliseconds. In a spreadsheet, format the column as dates. For other digits, add --time-format".into(),
        ),
        _ => Fault::Unreadable("is neither ISO 8601 nor epoch milliseconds. If it is a time, give its form with --time-format".into()),
    }
}
