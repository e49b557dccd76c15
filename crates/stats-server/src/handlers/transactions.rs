//! Records, lists and deletes transactions.

use super::conditions::fill_id;
use super::{Handlers, actor, conditions, control_errors, errors, figures, ledger, page_limit};
use contract::{ApiError, Caller, Charge};
use controls::Conditions;
use payments::{Actor, Refusal, WriteCounts};
use stats_api::apis::transactions::{
    CheckTransactionResponse, DeleteTransactionsResponse, ListTransactionsResponse,
    RecordBatchResponse, RecordTransactionResponse, Transactions,
};
use stats_api::models;
use stats_api::models::Parsed;
use store::WriteError;
use window::{Check, Limit, LimitState, Transaction};

impl Transactions for Handlers {
    async fn record_transaction(
        &self,
        headers: models::RecordTransactionHeaders,
        mut body: models::Transaction,
        caller: Caller<'_>,
    ) -> Result<RecordTransactionResponse, ApiError> {
        forbid_remote(&caller, &self.store, std::slice::from_ref(&body))?;
        let is_keyed = fill_id(&mut body.id, headers.idempotency_key);
        let recorded = self.record(vec![transaction(body)], None, actor(&caller)).await;
        let tally =
            recorded.map_err(|error| errors::not_recorded(error, is_keyed, |_| String::new()))?;
        Ok(match tally {
            WriteCounts { accepted: 1, .. } => RecordTransactionResponse::Recorded,
            WriteCounts { duplicates: 1, .. } => RecordTransactionResponse::Duplicate,
            WriteCounts { .. } => RecordTransactionResponse::Expired,
        })
    }

    async fn record_batch(
        &self,
        headers: models::RecordBatchHeaders,
        body: models::Batch,
        charge: Charge,
        caller: Caller<'_>,
    ) -> Result<RecordBatchResponse, ApiError> {
        forbid_remote(&caller, &self.store, &body)?;
        let transactions = body.into_iter().map(transaction).collect();
        // The store keeps a batch whose request is dropped, so the charge lives in a task that outlasts the request.
        let (handlers, actor) = (self.clone(), actor(&caller));
        let recorded = tokio::spawn(async move {
            let _charge = charge;
            let key = headers.idempotency_key.as_ref().map(|key| &*key.0);
            handlers.record(transactions, key, actor).await
        });
        let recorded = recorded.await.map_err(ApiError::internal)?;
        let tally =
            recorded.map_err(|error| errors::not_recorded(error, false, |at| format!("/{at}")))?;
        Ok(RecordBatchResponse::Ok(models::BatchResult {
            accepted: tally.accepted.into(),
            duplicates: tally.duplicates.into(),
            expired: tally.expired.into(),
        }))
    }

    async fn check_transaction(
        &self,
        headers: models::CheckTransactionHeaders,
        body: models::Check,
        caller: Caller<'_>,
    ) -> Result<CheckTransactionResponse, ApiError> {
        let models::CheckedTransaction { amount, currency, keys, mut id } = body.transaction;
        let is_keyed = fill_id(&mut id, headers.idempotency_key);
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
        let checked = self
            .store
            .check(check, actor(&caller))
            .await
            .inspect_err(|_| self.metrics.count_failed(1));
        let verdict = checked
            .map_err(|error| errors::not_recorded(error, is_keyed, |_| "/transaction".into()))?;
        self.metrics.count_decided(verdict.is_retry, verdict.allowed);
        let limits = verdict.limits.iter().map(limit_result).collect();
        Ok(CheckTransactionResponse::Ok(models::CheckResult { allowed: verdict.allowed, limits }))
    }

    async fn list_transactions(
        &self,
        query: models::ListTransactionsQuery,
    ) -> Result<ListTransactionsResponse, ApiError> {
        let ((from, to), after) = (ledger::period(query.from, query.to)?, query.after);
        let query = payments::Query {
            only_denials: false,
            id: query.id,
            key: query.key,
            control: query.control,
            status: query.status.map(ledger::status),
            from,
            to,
            before: query.before.map(|cursor| cursor.0),
            limit: page_limit(query.limit),
        };
        if let Some(after) = after {
            return self.entries(&query, after.0).await.map(ListTransactionsResponse::Ok);
        }
        let page = self.search(query).await?;
        let transactions = page.items.into_iter().map(ledger::payment).collect();
        Ok(ListTransactionsResponse::Ok(models::PaymentPage {
            transactions,
            next: page.next.map(Parsed),
            end: None,
            since: None,
            denials_since: None,
        }))
    }

    async fn delete_transactions(
        &self,
        query: models::DeleteTransactionsQuery,
        headers: models::DeleteTransactionsHeaders,
        caller: Caller<'_>,
    ) -> Result<DeleteTransactionsResponse, ApiError> {
        let needs_no_controls = !query.reset.unwrap_or(false);
        let conditions = Conditions {
            if_absent: needs_no_controls,
            ..conditions::keyed(headers.idempotency_key)
        };
        self.store.clear(conditions, actor(&caller)).await.map_err(control_errors::not_cleared)?;
        Ok(DeleteTransactionsResponse::Forgotten)
    }
}

impl Handlers {
    async fn record(
        &self,
        transactions: Vec<Transaction>,
        key: Option<&str>,
        actor: Actor,
    ) -> Result<WriteCounts, WriteError<Refusal>> {
        let count = transactions.len();
        let tally = self
            .store
            .record(transactions, key, actor)
            .await
            .inspect_err(|_| self.metrics.count_failed(count))?;
        self.metrics.count_tally(&tally);
        Ok(tally)
    }

    fn limit(&self, model: models::Limit) -> Limit {
        Limit {
            key: model.key.map(Into::into),
            window: self.window_or_default(model.window),
            max_sum: model.max_sum.map(|sum| sum.0),
            max_count: model.max_count.map(|count| count.0),
        }
    }
}

fn forbid_remote(
    caller: &Caller<'_>,
    store: &store::Store,
    body: &[models::Transaction],
) -> Result<(), ApiError> {
    // Even without keys, it could use up a control that counts all payments, or take a payment's id.
    caller
        .forbid_remote("record a transaction where payments are decided", || store.is_deciding())?;
    // Every field is named, so that a new one is not opened to remote callers by oversight.
    let has_keys =
        |models::Transaction { keys, amount: _, timestamp: _, currency: _, id: _ }: &_| {
            keys.as_ref().is_some_and(|keys| !keys.is_empty())
        };
    caller.forbid_remote("record a transaction with keys", || body.iter().any(has_keys))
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
