//! Writes.

use super::{Handlers, errors, figures};
use contract::ApiError;
use stats_api::apis::transactions::{
    CheckTransactionResponse, DeleteTransactionsResponse, RecordBatchResponse,
    RecordTransactionResponse, Transactions,
};
use stats_api::models;
use window::{Check, Limit, LimitState, Tally, Transaction};

impl Transactions for Handlers {
    async fn record_transaction(
        &self,
        body: models::Transaction,
    ) -> Result<RecordTransactionResponse, ApiError> {
        let recorded = self.store.record(vec![transaction(body)]);
        Ok(match recorded.map_err(|error| errors::refused(error, |_| String::new()))? {
            Tally { accepted: 1, .. } => RecordTransactionResponse::Recorded,
            Tally { duplicates: 1, .. } => RecordTransactionResponse::Duplicate,
            Tally { .. } => RecordTransactionResponse::Expired,
        })
    }

    async fn record_batch(&self, body: models::Batch) -> Result<RecordBatchResponse, ApiError> {
        let recorded = self.store.record(body.into_iter().map(transaction).collect());
        let tally =
            recorded.map_err(|error| errors::refused(error, |index| format!("/{index}")))?;
        Ok(RecordBatchResponse::Ok(models::BatchResult {
            accepted: tally.accepted.into(),
            duplicates: tally.duplicates.into(),
            expired: tally.expired.into(),
        }))
    }

    async fn check_transaction(
        &self,
        body: models::Check,
    ) -> Result<CheckTransactionResponse, ApiError> {
        let models::CheckedTransaction { amount, currency, keys, id } = body.transaction;
        let check = Check {
            transaction: transaction(models::Transaction {
                amount,
                timestamp: None,
                currency,
                keys,
                id,
            }),
            limits: body.limits.into_iter().map(|limit| self.limit(limit)).collect(),
            record_denied: body.record_denied.unwrap_or(false),
        };
        let verdict = self
            .store
            .check(check)
            .map_err(|error| errors::refused(error, |_| "/transaction".into()))?;
        let limits = verdict.limits.iter().map(limit_result).collect();
        Ok(CheckTransactionResponse::Ok(models::CheckResult { allowed: verdict.allowed, limits }))
    }

    async fn delete_transactions(&self) -> Result<DeleteTransactionsResponse, ApiError> {
        self.store.clear();
        Ok(DeleteTransactionsResponse::Forgotten)
    }
}

impl Handlers {
    fn limit(&self, model: models::Limit) -> Limit {
        Limit {
            key: model.key,
            window: self.window_or_default(model.window),
            max_sum: model.max_sum.map(|sum| sum.0),
            max_count: model.max_count.map(|count| count.0),
        }
    }
}

fn transaction(model: models::Transaction) -> Transaction {
    Transaction {
        amount: model.amount.0,
        timestamp: model.timestamp.map(|timestamp| timestamp.0),
        currency: model.currency.map(|currency| currency.0),
        keys: model.keys.unwrap_or_default(),
        id: model.id,
    }
}

fn limit_result(state: &LimitState) -> models::LimitResult {
    models::LimitResult {
        exceeded: state.exceeded,
        statistics: figures::as_numbers(&state.summary),
    }
}
