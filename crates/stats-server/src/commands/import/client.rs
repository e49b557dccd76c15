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

impl std::ops::AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.accepted += other.accepted;
        self.duplicates += other.duplicates;
        self.expired += other.expired;
    }
}

/// Every row has an id, so a batch whose outcome is unknown can be sent again.
pub fn send(service: &Service, batch: &Batch, bar: &ProgressBar) -> Result<Tally> {
    let answer = service.post("/transactions/batch", &batch.body, bar)?;
    match answer.status {
        StatusCode::OK => {
            let tally = Tally::deserialize(&answer.json()).unwrap_or_default();
            ensure!(tally.rows() == batch.lines.len() as u64, answer.strangeness());
            Ok(tally)
        }
        // Each control that counts a row adds to the work, which the service bounds.
        StatusCode::PAYLOAD_TOO_LARGE if let Some([first, second]) = batch.halves() => {
            let mut tally = send(service, &first, bar)?;
            tally += send(service, &second, bar)?;
            Ok(tally)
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
