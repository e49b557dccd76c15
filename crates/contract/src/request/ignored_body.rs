//! Refuses a body on an operation that takes none, since its sender expects it to have an effect.

use super::Intake;
use super::coding::{self, Coding};
use crate::error::pointer;
use crate::{ApiError, Detail};
use axum::extract::Request;
use serde::Deserialize;

/// The extension `x-ignored-body`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct IgnoredBody {
    max_bytes: usize,
    /// PHP sends `[]` for no fields, but it may also be a selection of nothing.
    #[serde(default)]
    refuses_empty_list: bool,
    refusal: String,
}

impl IgnoredBody {
    /// Rewords the refusal of a query parameter that is not `declared`. "Leave it out" would advise what the sender
    /// tried to avoid.
    pub fn explain(&self, error: ApiError, declared: &[String]) -> ApiError {
        let is_unknown = |path: &str| declared.iter().all(|name| pointer("", name) != path);
        let details = error.details.into_iter().map(|detail| {
            if is_unknown(&detail.path) { Detail::new(detail.path, &self.refusal) } else { detail }
        });
        ApiError::of_fields(error.status, error.code, details)
    }

    pub async fn inspect(&self, intake: &Intake, request: Request) -> Result<(), ApiError> {
        let (head, body) = request.into_parts();
        let mut received = intake.read(body, self.max_bytes).await?;
        if received.bytes.is_empty() {
            return Ok(());
        }
        if Coding::of(&head.headers)? == Coding::Gzip || coding::is_gzip(&received.bytes) {
            let packed = received.bytes.into();
            (received, _) =
                coding::read(intake, packed, Coding::Gzip, self.max_bytes, |_, _| 0).await?;
        }
        // What HTTP clients send for no data.
        let holds_nothing = match received.bytes.trim_ascii() {
            b"" | b"null" => true,
            [b'{', inside @ .., b'}'] => inside.trim_ascii().is_empty(),
            [b'[', inside @ .., b']'] => !self.refuses_empty_list && inside.trim_ascii().is_empty(),
            _ => false,
        };
        if holds_nothing { Ok(()) } else { Err(ApiError::invalid("", &self.refusal)) }
    }
}
