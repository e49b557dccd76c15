//! Writes.

use super::{Handlers, errors};
use contract::ApiError;
use stats_api::apis::transactions::{
    DeleteTransactionsResponse, RecordTransactionResponse, Transactions,
};
use stats_api::models;
use window::Transaction;

impl Transactions for Handlers {
    async fn record_transaction(
        &self,
        body: models::Transaction,
    ) -> Result<RecordTransactionResponse, ApiError> {
        let tally = self
            .store
            .record(vec![transaction(body)])
            .map_err(|refusal| errors::refused(refusal.reason, ""))?;
        Ok(if tally.accepted > 0 {
            RecordTransactionResponse::Recorded
        } else {
            RecordTransactionResponse::Expired
        })
    }

    async fn delete_transactions(&self) -> Result<DeleteTransactionsResponse, ApiError> {
        self.store.clear();
        Ok(DeleteTransactionsResponse::Forgotten)
    }
}

fn transaction(model: models::Transaction) -> Transaction {
    Transaction { amount: model.amount.0, timestamp: model.timestamp.map(|timestamp| timestamp.0) }
}
