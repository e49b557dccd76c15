//! Protected mode: a service without credentials gives remote callers only what its contract marks with `x-remote`.

use super::locality::why_remote;
use super::unauthorized;
use crate::request::names_in_query;
use crate::{ApiError, Policy};
use axum::http::{HeaderMap, HeaderValue, Uri};
use std::fmt::Display;

/// Protected mode for one operation.
pub(crate) struct Protection {
    /// The query parameters that a remote caller may not use. `None` closes the whole operation.
    local_parameters: Option<Vec<String>>,
    cors_origins: Vec<HeaderValue>,
    how_to_unlock: String,
}

impl Protection {
    /// `role` is the one that the operation would ask of a token.
    pub fn new(policy: &Policy, role: &str, local_parameters: Option<Vec<String>>) -> Self {
        let advice = policy.access.how_to_unlock.map(|advise| format!(". {}", advise(role)));
        Self {
            local_parameters,
            cors_origins: policy.cors_origins.clone(),
            how_to_unlock: advice.unwrap_or_default(),
        }
    }

    /// Gives the reason why the caller counts as remote, if it does.
    pub fn admit(&self, uri: &Uri, headers: &HeaderMap) -> Result<Option<&'static str>, ApiError> {
        let Some(reason) = why_remote(uri, headers, &self.cors_origins) else {
            return Ok(None);
        };
        let Some(local_parameters) = &self.local_parameters else {
            return Err(self.refusal("call this operation", reason));
        };
        let mut names = names_in_query(uri.query().unwrap_or_default());
        match names.find(|name| local_parameters.contains(name)) {
            Some(name) => Err(self.refusal(format_args!("use the parameter {name}"), reason)),
            None => Ok(Some(reason)),
        }
    }

    /// The dashboard tells this refusal from that of a token by its first words.
    pub(super) fn refusal(&self, action: impl Display, reason: &str) -> ApiError {
        unauthorized(format_args!(
            "protected mode: only a caller on the server's own machine may {action}, and this request {reason}{}",
            self.how_to_unlock
        ))
    }
}
