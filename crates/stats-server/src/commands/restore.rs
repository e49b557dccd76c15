//! Loads a backup into an empty storage, or only checks it.

use anyhow::{Result, anyhow};
use chrono::DateTime;
use realtime_statistic::settings::{Settings, as_flags};
use serde_json::Value;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use store::{Restored, Storage, StorageError};

/// More than any error that the service answers `GET /backup` with.
const SAMPLE_BYTES: u64 = 4_096;

pub async fn run(file: &Path, settings: &Settings) -> Result<()> {
    #[cfg(unix)]
    crate::os_limits::survive_file_size_limit()?;
    let restored =
        store::restore(file, &settings.storage).await.map_err(|error| {
            match matches!(error, StorageError::Backup { .. }).then(|| mistaken_for_backup(file)) {
                Some(Some(cause)) => anyhow!("{} cannot be restored: {cause}", file.display()),
                _ => error.into(),
            }
        })?;
    let (file, contents) = (file.display(), contents(&restored));
    match &settings.storage {
        Storage::Memory => tracing::info!(
            "checked {file}, and stored nothing because the storage is memory. It is a whole backup of {contents}"
        ),
        storage => tracing::info!("restored {file} into {storage}: {contents}"),
    }
    let unapplied = settings.given_unlike(&restored.settings);
    if !unapplied.is_empty() {
        tracing::warn!(
            "a restore keeps the backup's settings, so it did not apply {}. To change them, start the service with them, on PostgreSQL or Valkey with --change-settings",
            unapplied.join(" ")
        );
    }
    Ok(())
}

fn contents(Restored { time, transactions, archived, usage, settings }: &Restored) -> String {
    let time = DateTime::from_timestamp_millis(*time)
        .map_or_else(|| time.to_string(), |time| format!("{time:?}"));
    let of_ledger = if *archived > 0 {
        format!(", and {archived} payments from the ledger,")
    } else {
        String::new()
    };
    format!(
        "{transactions} transactions, {} keys and {} ids{of_ledger} as of {time}, with {}",
        usage.keys,
        usage.ids,
        as_flags(settings).join(" ")
    )
}

/// What the file is, if it is one of the things that end up in place of a backup.
fn mistaken_for_backup(file: &Path) -> Option<String> {
    let mut start = Vec::new();
    // A pipe cannot be read from its start again.
    let regular = file.is_file().then(|| File::open(file).ok())??;
    regular.take(SAMPLE_BYTES).read_to_end(&mut start).ok()?;
    if let Ok(json) = serde_json::from_slice::<Value>(&start)
        && let Some(message) = json["error"]["message"].as_str()
    {
        return Some(format!(
            "it holds an error that was sent in place of the backup ({message:?}): download it again, with curl --fail"
        ));
    }
    let cause = match start.as_slice() {
        [] => "it is empty",
        [0x1f, 0x8b, ..] => "it is packed with gzip: unpack it first",
        [0x28, 0xb5, 0x2f, 0xfd, ..] => "it is packed with zstd: unpack it first",
        [0xfd, b'7', b'z', b'X', b'Z', ..] => "it is packed with xz: unpack it first",
        [b'B', b'Z', b'h', ..] => "it is packed with bzip2: unpack it first",
        [b'P', b'K', 3, 4, ..] => "it is a zip archive: unpack it first",
        [0xff, 0xfe, ..] | [0xef, 0xbb, 0xbf, ..] => {
            "it was saved as text, as PowerShell's > does: download it again, with curl --output"
        }
        [b'H', b'T', b'T', b'P', b'/', ..] => {
            "it starts with the response's headers: download it again, without curl --include"
        }
        [b'<', ..] => {
            "it is a web page, such as a proxy's error: download it again, with curl --fail"
        }
        _ => return None,
    };
    Some(cause.to_owned())
}
