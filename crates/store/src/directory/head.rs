//! Notes how far the log reaches, outside the log.
//!
//! SQLite takes any damage to its write-ahead file for a torn last write, and silently drops all that follows.
//! Only a second witness can tell the two apart.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;

pub(super) struct Head {
    file: File,
    boot: String,
    /// The last commit known to be on disk.
    pub synced: i64,
}

/// What became of the end of the log.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Ending {
    Whole,
    /// This many commits are missing, and a kill or a power cut explains it.
    Torn(i64),
    /// This many are missing, and nothing excuses it.
    Lost(i64),
}

impl Head {
    pub fn open(path: &Path) -> io::Result<Self> {
        let file =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        // Without it, every start counts as one after a power cut.
        let boot = std::fs::read_to_string("/proc/sys/kernel/random/boot_id")
            .unwrap_or_default()
            .trim()
            .to_owned();
        Ok(Self { file, boot, synced: 0 })
    }

    /// Notes that this commit is about to be written. The line has a fixed length, so it never needs new space.
    pub fn note(&mut self, started: i64) -> io::Result<()> {
        self.file.rewind()?;
        self.file
            .write_all(format!("{started:020} {:020} {:36}\n", self.synced, self.boot).as_bytes())
    }

    /// Compares the note with the last commit that the log really has.
    pub fn judge(&mut self, found: i64) -> io::Result<Ending> {
        let mut note = Vec::new();
        self.file.rewind()?;
        self.file.read_to_end(&mut note)?;
        Ok(judge(&String::from_utf8_lossy(&note), &self.boot, found))
    }
}

fn judge(note: &str, boot: &str, found: i64) -> Ending {
    let mut words = note.split_whitespace();
    let mut number = || words.next().and_then(|word| word.parse::<i64>().ok());
    // The note itself is never synced, so a power cut may have emptied it.
    let (Some(started), Some(synced)) = (number(), number()) else { return Ending::Whole };
    let may_have_lost_power = words.next() != Some(boot);
    match started.saturating_sub(found) {
        ..=0 => Ending::Whole,
        missing if found >= synced && (missing == 1 || may_have_lost_power) => {
            Ending::Torn(missing)
        }
        missing => Ending::Lost(missing),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_power_cut_excuses_more_than_the_last_commit_and_only_back_to_the_last_sync() {
        let note = "100 90 first-boot\n";
        assert_eq!(judge(note, "first-boot", 100), Ending::Whole);
        assert_eq!(judge(note, "first-boot", 99), Ending::Torn(1));
        assert_eq!(judge(note, "first-boot", 98), Ending::Lost(2));
        assert_eq!(judge(note, "second-boot", 90), Ending::Torn(10));
        assert_eq!(judge(note, "second-boot", 89), Ending::Lost(11));
        assert_eq!(judge("100 100 first-boot\n", "first-boot", 99), Ending::Lost(1));
        assert_eq!(judge("\0\0\0", "second-boot", 5), Ending::Whole);
    }
}
