//! Reads a service's lists.

use super::entry::Entry;
use crate::commands::figures::printable;
use crate::commands::service::{Role, Service};
use anyhow::{Result, anyhow, ensure};
use indicatif::ProgressBar;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use stats_api::models::{Amount, Cursor, Time};
use std::sync::mpsc::sync_channel;
use window::Span;

const READER: Role = Role {
    name: "read",
    variables: &[
        "RTS_TOKEN",
        "RTS_READ_TOKEN",
        "RTS_ADMIN_TOKEN",
        "RTS_WRITE_TOKEN",
        "RTS_OPERATOR_TOKEN",
    ],
};

/// The longest page that the service gives.
const LIMIT: (&str, &str) = ("limit", "1000");

/// How long a request is tried while the service answers 503.
const PATIENCE: Span = Span::from_secs(300);

pub struct Reader {
    service: Service,
    bar: ProgressBar,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Page {
    pub transactions: Vec<Entry>,
    pub since: Time,
    pub denials_since: Option<Time>,
    next: Option<Cursor>,
    end: Cursor,
}

impl Reader {
    pub fn new(url: &str, bar: ProgressBar) -> Result<Self> {
        Ok(Self { service: Service::new(url, &READER, PATIENCE)?, bar })
    }

    pub fn get<T: DeserializeOwned>(&self, path: &str, query: &[(&str, &str)]) -> Result<T> {
        let answer = self.service.get(path, query, &self.bar)?;
        ensure!(answer.status == 200, self.service.refusal(&answer));
        let parsed = match str::from_utf8(&answer.body) {
            Ok(text) => serde_json::from_str(text).map_err(|error| error.to_string()),
            Err(error) => Err(error.to_string()),
        };
        parsed.map_err(|why| anyhow!("{} ({})", answer.strangeness(), printable(&why)))
    }

    /// Gives `take` each item in the field `list` of every page, for a list that is ordered by key.
    pub fn each_item(
        &self,
        path: &str,
        list: &str,
        mut take: impl FnMut(Value) -> Result<()>,
    ) -> Result<()> {
        let mut page: Value = self.get(path, &[LIMIT])?;
        loop {
            let items = page.get_mut(list).and_then(Value::as_array_mut).map(std::mem::take);
            let items = items.ok_or_else(|| anyhow!("{path} has no {list}: check --url"))?;
            items.into_iter().try_for_each(&mut take)?;
            let Some(next) = page["next"].as_str() else { return Ok(()) };
            page = self.get(path, &[LIMIT, ("after", next)])?;
        }
    }

    /// Gives `take` the ledger as it is now, oldest first, for as long as it returns true. Another thread reads ahead.
    pub fn each_page(&self, mut take: impl FnMut(Page) -> Result<bool>) -> Result<()> {
        std::thread::scope(|scope| {
            let (sender, pages) = sync_channel(1);
            let reading = scope.spawn(move || self.read_pages(|page| sender.send(page).is_ok()));
            for page in pages {
                if !take(page)? {
                    return Ok(());
                }
            }
            reading.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    fn read_pages(&self, mut give: impl FnMut(Page) -> bool) -> Result<()> {
        let mut page: Page = self.get("/transactions", &[LIMIT, ("after", "0")])?;
        // A later decision might follow from the void of a payment that has been read without it.
        let (end, start) = (page.end.0, page.next.map_or(0, |next| next.0));
        self.bar.set_length(end.saturating_sub(start));
        let mut last = 0;
        loop {
            let next = page.next;
            let (true, Some(next)) = (give(page), next) else { return Ok(()) };
            ensure!(next.0 > last, "the pages of /transactions do not go forwards: check --url");
            last = next.0;
            self.bar.set_position(last - start);
            let [after, before] = [last, end].map(|number| number.to_string());
            page = self.get("/transactions", &[LIMIT, ("after", &after), ("before", &before)])?;
        }
    }

    /// What a payment counts for now. Zero if the ledger lacks it.
    pub fn counted(&self, id: &str) -> Result<window::Amount> {
        #[derive(Deserialize)]
        struct Found {
            transactions: Vec<Payment>,
        }
        #[derive(Deserialize)]
        struct Payment {
            counted: Amount,
        }
        let found: Found = self.get("/transactions", &[("id", id)])?;
        Ok(found.transactions.first().map(|own| own.counted.0).unwrap_or_default())
    }
}
