//! A call to DynamoDB that failed.

use aws_sdk_dynamodb::Error;
use aws_sdk_dynamodb::error::{DisplayErrorContext, ProvideErrorMetadata, SdkError};
use std::fmt;

#[derive(Debug, thiserror::Error)]
#[error("{cause}")]
pub struct Fault {
    /// DynamoDB's name for it. Empty if DynamoDB did not answer.
    pub code: String,
    /// For a cancelled transaction, one per change, in their order.
    reasons: Vec<String>,
    cause: String,
}

impl Fault {
    /// A code of our own.
    pub const MALFORMED: &str = "Malformed";

    /// Whether the condition of the change at this position did not hold. A lone write is at 0.
    pub fn is_unmet(&self, position: usize) -> bool {
        (self.code == "ConditionalCheckFailedException" && position == 0)
            || self.reasons.get(position).is_some_and(|reason| reason == "ConditionalCheckFailed")
    }

    pub fn is_any_unmet(&self) -> bool {
        (0..self.reasons.len().max(1)).any(|position| self.is_unmet(position))
    }

    /// Whether it only ran into other traffic, and so changed nothing.
    pub fn is_contention(&self) -> bool {
        let is_passing = |reason: &String| {
            ["None", "TransactionConflict", "ThrottlingError", "ProvisionedThroughputExceeded"]
                .contains(&reason.as_str())
        };
        [
            "TransactionConflictException",
            "ThrottlingException",
            "ProvisionedThroughputExceededException",
            "RequestLimitExceeded",
        ]
        .contains(&self.code.as_str())
            || (!self.reasons.is_empty() && self.reasons.iter().all(is_passing))
    }

    pub fn is_missing_table(&self) -> bool {
        self.code == "ResourceNotFoundException"
    }

    /// What was stored cannot be read, or what is to be stored cannot be written.
    pub fn malformed(cause: impl fmt::Display) -> Self {
        Self { code: Self::MALFORMED.into(), reasons: Vec::new(), cause: cause.to_string() }
    }
}

impl<E: ProvideErrorMetadata> From<SdkError<E>> for Fault
where
    Error: From<SdkError<E>>,
{
    fn from(error: SdkError<E>) -> Self {
        let code = error.code().unwrap_or_default().to_owned();
        let error = Error::from(error);
        let reasons = match &error {
            Error::TransactionCanceledException(cancelled) => cancelled.cancellation_reasons(),
            _ => &[],
        };
        let reasons =
            reasons.iter().map(|reason| reason.code().unwrap_or("None").to_owned()).collect();
        Self { code, reasons, cause: DisplayErrorContext(&error).to_string() }
    }
}
