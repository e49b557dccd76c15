//! Sends batches.

use super::batch::Batch;
use crate::commands::figures::printable;
use crate::commands::service::{Answer, Role, Service};
use anyhow::{Result, anyhow, ensure};
use indicatif::ProgressBar;
use serde::Deserialize;
use ureq::http::StatusCode;

pub const WRITER: Role = Role {
    name: "write",
    variables: &["RTS_TOKEN", "RTS_WRITE_TOKEN", "RTS_ADMIN_TOKEN", "RTS_OPERATOR_TOKEN"],
};

#[derive(Clone, Copy, Default, Deserialize)]
pub struct Tally {
    pub accepted: u64,
    pub duplicates: u64,
    pub expired: u64,
}

impl Tally {
    pub fn rows(&self) -> u64 {
        self.accepted.saturating_add(self.duplicates).saturating_add(self.expired)
    }
}

/// Adds to `total` what the service has taken, also before an error. Every row has an id, so a batch whose outcome is
/// unknown can be sent again.
pub fn send(service: &Service, batch: &Batch, bar: &ProgressBar, total: &mut Tally) -> Result<()> {
    let answer = service.post("/transactions/batch", &batch.body, bar)?;
    match answer.status {
        StatusCode::OK => {
            let tally = Tally::deserialize(&answer.json()).unwrap_or_default();
            ensure!(tally.rows() == batch.lines.len() as u64, answer.strangeness());
            total.accepted += tally.accepted;
            total.duplicates += tally.duplicates;
            total.expired += tally.expired;
            Ok(())
        }
        // Each control that counts a row adds to the work, which the service bounds.
        StatusCode::PAYLOAD_TOO_LARGE if let Some(halves) = batch.halves() => {
            halves.iter().try_for_each(|half| send(service, half, bar, total))
        }
        _ => {
            Err(about_row(&answer, batch)
                .map_or_else(|| service.refusal(&answer), |own| anyhow!(own)))
        }
    }
}

/// Names the line, where the service points at an item of the batch.
fn about_row(answer: &Answer, batch: &Batch) -> Option<String> {
    let detail = &answer.json()["error"]["details"][0];
    let (position, field) = detail["path"].as_str()?.strip_prefix('/')?.split_once('/')?;
    let line = batch.lines.get(position.parse::<usize>().ok()?)?;
    Some(printable(&format!(
        "the service refused line {line}, whose {field} {}",
        detail["message"].as_str()?
    )))
}
