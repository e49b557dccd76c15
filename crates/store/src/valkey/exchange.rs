//! The arguments and the reply of `exchange.lua`.

use super::Valkey;
use super::encoding::VERSION;
use redis::{Cmd, ParsingError, Value, from_redis_value};
use std::fmt;
use window::{Config, Millis};

const SCRIPT: &str = include_str!("exchange.lua");

/// How far a replica has followed the log. The default is nowhere yet.
#[derive(Clone, Default)]
pub(super) struct Cursor {
    epoch: String,
    id: EntryId,
    mark: String,
    /// The log's time when this was reached.
    pub time: Millis,
    /// The number of the last entry whose decisions are in the log, so that nobody need make them again.
    pub settled: u64,
}

#[derive(Clone, Copy, Default)]
pub(super) struct EntryId {
    pub at: Millis,
    pub number: u64,
}

pub(super) struct Entry {
    pub id: EntryId,
    pub format: u32,
    /// Tells the replica that appended it that it is its own.
    pub token: String,
    pub commands: Vec<u8>,
    /// What they led to, if the entry is settled and that was not simply what they asked for.
    pub facts: Option<Vec<u8>>,
}

/// Trying again with the same token appends once.
pub(super) struct Append<'a> {
    pub token: &'a str,
    /// Empty if there is nothing to append.
    pub commands: &'a [u8],
    /// It makes room, so a full server must take it too.
    pub clears: bool,
}

/// Settles all up to the cursor, and trims.
pub(super) struct Settlement<'a> {
    pub facts: &'a [(EntryId, Vec<u8>)],
    pub trim_before: Millis,
}

pub(super) enum Reply {
    Page {
        progress: Progress,
        cursor: Cursor,
        entries: Vec<Entry>,
    },
    /// The cursor is not on the log: that was trimmed past it, flushed, or lost its tail.
    Astray,
    /// This replica must not use the log, for this reason.
    Incompatible(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Progress {
    /// More entries follow, so nothing was appended.
    Behind,
    Current,
    /// Current, but the server had no memory for the commands.
    Full,
}

/// What is the same in every exchange of one replica.
pub(super) struct Terms {
    keys: [String; 3],
    settings: String,
    retention: i64,
}

impl Terms {
    pub fn new(valkey: &Valkey, config: &Config) -> Self {
        let Config { retention, resolution, id_retention, max_skew, memory_limit, .. } = config;
        let settings = format!(
            "--window={} --retention={retention} --resolution={resolution} --id-retention={id_retention} \
             --max-skew={max_skew} --memory-limit={memory_limit}",
            valkey.window
        );
        Self {
            keys: ["log", "facts", "meta"].map(|name| valkey.key(name)),
            settings,
            retention: retention.millis(),
        }
    }

    /// `now` takes the place of the server's clock.
    pub fn request(
        &self,
        cursor: &Cursor,
        now: Option<Millis>,
        Append { token, commands, clears }: Append<'_>,
        settlement: Option<Settlement<'_>>,
    ) -> Cmd {
        let or_empty =
            |number: Option<Millis>| number.map(|number| number.to_string()).unwrap_or_default();
        let mut request = redis::cmd("EVAL");
        request.arg(SCRIPT).arg(self.keys.len()).arg(&self.keys);
        request.arg((
            VERSION,
            &self.settings,
            self.retention,
            or_empty(now),
            token,
            commands,
            clears,
        ));
        request.arg((
            &cursor.epoch,
            cursor.id.to_string(),
            &cursor.mark,
            cursor.time,
            cursor.settled,
        ));
        request.arg(or_empty(settlement.as_ref().map(|settlement| settlement.trim_before.max(0))));
        for (id, facts) in settlement.iter().flat_map(|settlement| settlement.facts) {
            request.arg(id.to_string()).arg(facts);
        }
        request
    }

    pub fn read(&self, reply: Value) -> Result<Reply, ParsingError> {
        let (status, rest): (String, Value) = from_redis_value(reply)?;
        let progress = match status.as_str() {
            "format" => return Ok(Reply::Incompatible(other_format(from_redis_value(rest)?))),
            "settings" => {
                return Ok(Reply::Incompatible(
                    self.difference(&from_redis_value::<String>(rest)?),
                ));
            }
            "behind" => Progress::Behind,
            "current" => Progress::Current,
            "full" => Progress::Full,
            _ => return Ok(Reply::Astray),
        };
        let (epoch, id, mark, time, settled, entries): (_, _, _, _, _, Vec<Value>) =
            from_redis_value(rest)?;
        let entry = |entry| {
            let (id, format, token, commands, facts) = from_redis_value(entry)?;
            Ok(Entry { id: EntryId::parse(id)?, format, token, commands, facts })
        };
        let entries = entries.into_iter().map(entry).collect::<Result<_, ParsingError>>()?;
        Ok(Reply::Page {
            progress,
            cursor: Cursor { epoch, id: EntryId::parse(id)?, mark, time, settled },
            entries,
        })
    }

    fn difference(&self, stored: &str) -> String {
        let only_in = |one: &str, other: &str| {
            one.split(' ')
                .filter(|flag| !other.split(' ').any(|same| same == *flag))
                .collect::<Vec<_>>()
                .join(" ")
        };
        format!(
            "this replica has {}, and the log was made with {}. To change that, stop every replica and run `HDEL {} settings`",
            only_in(&self.settings, stored),
            only_in(stored, &self.settings),
            self.keys[2]
        )
    }
}

pub(super) fn other_format(found: u32) -> String {
    format!("it has storage format {found}, and this release reads {VERSION}: run a newer release")
}

impl EntryId {
    fn parse(text: String) -> Result<Self, ParsingError> {
        let id = text.split_once('-').and_then(|(at, number)| {
            Some(Self { at: at.parse().ok()?, number: number.parse().ok()? })
        });
        id.ok_or_else(|| format!("{text} is no entry id").into())
    }
}

impl fmt::Display for EntryId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.at, self.number)
    }
}
