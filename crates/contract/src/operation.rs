//! One operation's way from a request to typed arguments.

use crate::ApiError;
use crate::body::BodyRules;
use crate::query::QueryRules;
use axum::extract::Request;
use axum::http::Uri;
use serde::de::{DeserializeOwned, IgnoredAny};

/// The compiled rules of one operation of a [`Contract`](crate::Contract).
pub struct Operation {
    pub(crate) query: QueryRules,
    pub(crate) body: Option<BodyRules>,
}

impl Operation {
    /// The query parameters, validated.
    pub fn query<T: DeserializeOwned>(&self, uri: &Uri) -> Result<T, ApiError> {
        self.query.decode(uri.query().unwrap_or_default())
    }

    /// Refuses any query parameter, for an operation that has none.
    pub fn no_query(&self, uri: &Uri) -> Result<(), ApiError> {
        uri.query().map_or(Ok(()), |query| self.query.decode(query).map(|IgnoredAny| ()))
    }

    /// The body, read and validated.
    pub async fn body<T: DeserializeOwned + Send + 'static>(
        &self,
        request: Request,
    ) -> Result<T, ApiError> {
        let rules = self
            .body
            .as_ref()
            .ok_or_else(|| ApiError::internal("the contract gives this operation no body"))?;
        rules.decode(request).await
    }
}
