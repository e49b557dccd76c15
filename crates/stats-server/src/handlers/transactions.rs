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
        Ok(match self.record(vec![transaction(body)], |_| String::new()).await? {
            Tally { accepted: 1, .. } => RecordTransactionResponse::Recorded,
            Tally { duplicates: 1, .. } => RecordTransactionResponse::Duplicate,
            Tally { .. } => RecordTransactionResponse::Expired,
        })
    }

    async fn record_batch(&self, body: models::Batch) -> Result<RecordBatchResponse, ApiError> {
        let tally = self
            .record(body.into_iter().map(transaction).collect(), |index| format!("/{index}"))
            .await?;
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
        let checked = self.store.check(check).await.inspect_err(|_| self.metrics.count_failed(1));
        let verdict =
            checked.map_err(|error| errors::not_written(error, |_| "/transaction".into()))?;
        self.metrics.count_verdict(&verdict);
        let limits = verdict.limits.iter().map(limit_result).collect();
        Ok(CheckTransactionResponse::Ok(models::CheckResult { allowed: verdict.allowed, limits }))
    }

    async fn delete_transactions(&self) -> Result<DeleteTransactionsResponse, ApiError> {
        self.store.clear().await.map_err(|error| errors::not_written(error, |_| String::new()))?;
        Ok(DeleteTransactionsResponse::Forgotten)
    }
}

impl Handlers {
    async fn record(
        &self,
        transactions: Vec<Transaction>,
        pointer: fn(usize) -> String,
    ) -> Result<Tally, ApiError> {
        let count = transactions.len();
        let recorded =
            self.store.record(transactions).await.inspect_err(|_| self.metrics.count_failed(count));
        recorded
            .inspect(|tally| self.metrics.count_tally(tally))
            .map_err(|error| errors::not_written(error, pointer))
    }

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
