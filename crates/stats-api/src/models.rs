//! Bodies and parameters. Generated: do not edit.

use crate::models;
use serde::{Deserialize, Serialize};
pub use stats_wire::*;

/// The path parameters of `POST /controls/{name}/overrides`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct AddOverridesPath {
    /// The control's name.
    #[serde(rename = "name")]
    pub name: models::ControlName,
}

/// The header parameters of `POST /controls/{name}/overrides`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct AddOverridesHeaders {
    /// Send the same value with a retry, and the change is not made again, whatever has happened since. Each operation has its own keys, which last for the server's `--correction-period`. The server keeps those of the latest 100,000 voids and captures, and of the latest 100,000 other changes.
    #[serde(rename = "Idempotency-Key")]
    pub idempotency_key: Option<models::IdempotencyKey>,
}

/// The path parameters of `PUT /keys/{key}/block`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct BlockKeyPath {
    /// The key as it is, such as `card:81`. Swagger UI and the generated clients encode it for you. In a URL that you write yourself, a `/` in it is `%2F`.
    #[serde(rename = "key")]
    pub key: String,
}

/// The header parameters of `PUT /keys/{key}/block`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct BlockKeyHeaders {
    /// Make the change only if nobody else has made one: the `ETag` that this path gave, several with commas between them, or `*` for any. A tag that a compressing proxy has marked, such as `W/\"7\"`, works too.
    #[serde(rename = "If-Match")]
    pub if_match: Option<String>,
    /// `*` makes the change only if this path has nothing yet: no control, no override or no block.
    #[serde(rename = "If-None-Match")]
    pub if_none_match: Option<String>,
    /// Send the same value with a retry, and the change is not made again, whatever has happened since. Each operation has its own keys, which last for the server's `--correction-period`. The server keeps those of the latest 100,000 voids and captures, and of the latest 100,000 other changes.
    #[serde(rename = "Idempotency-Key")]
    pub idempotency_key: Option<models::IdempotencyKey>,
}

/// The path parameters of `DELETE /controls/{name}`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct DeleteControlPath {
    /// The control's name.
    #[serde(rename = "name")]
    pub name: models::ControlName,
}

/// The header parameters of `DELETE /controls/{name}`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct DeleteControlHeaders {
    /// Make the change only if nobody else has made one: the `ETag` that this path gave, several with commas between them, or `*` for any. A tag that a compressing proxy has marked, such as `W/\"7\"`, works too.
    #[serde(rename = "If-Match")]
    pub if_match: Option<String>,
    /// Send the same value with a retry, and the change is not made again, whatever has happened since. Each operation has its own keys, which last for the server's `--correction-period`. The server keeps those of the latest 100,000 voids and captures, and of the latest 100,000 other changes.
    #[serde(rename = "Idempotency-Key")]
    pub idempotency_key: Option<models::IdempotencyKey>,
}

/// The path parameters of `DELETE /keys/{key}/overrides/{name}`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct DeleteOverridePath {
    /// The key as it is, such as `card:81`. Swagger UI and the generated clients encode it for you. In a URL that you write yourself, a `/` in it is `%2F`.
    #[serde(rename = "key")]
    pub key: String,
    /// The control's name.
    #[serde(rename = "name")]
    pub name: models::ControlName,
}

/// The query parameters of `DELETE /keys/{key}/overrides/{name}`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct DeleteOverrideQuery {
    /// Remove only the one with `until`, and keep the standing one. Absent means false.
    #[serde(rename = "temporary")]
    pub temporary: Option<bool>,
}

/// The header parameters of `DELETE /keys/{key}/overrides/{name}`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct DeleteOverrideHeaders {
    /// Make the change only if nobody else has made one: the `ETag` that this path gave, several with commas between them, or `*` for any. A tag that a compressing proxy has marked, such as `W/\"7\"`, works too.
    #[serde(rename = "If-Match")]
    pub if_match: Option<String>,
    /// Send the same value with a retry, and the change is not made again, whatever has happened since. Each operation has its own keys, which last for the server's `--correction-period`. The server keeps those of the latest 100,000 voids and captures, and of the latest 100,000 other changes.
    #[serde(rename = "Idempotency-Key")]
    pub idempotency_key: Option<models::IdempotencyKey>,
}

/// The path parameters of `GET /keys/{key}/block`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct GetBlockPath {
    /// The key as it is, such as `card:81`. Swagger UI and the generated clients encode it for you. In a URL that you write yourself, a `/` in it is `%2F`.
    #[serde(rename = "key")]
    pub key: String,
}

/// The path parameters of `GET /controls/{name}`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct GetControlPath {
    /// The control's name.
    #[serde(rename = "name")]
    pub name: models::ControlName,
}

/// The path parameters of `GET /keys/{key}`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct GetKeyPath {
    /// The key as it is, such as `card:81`. Swagger UI and the generated clients encode it for you. In a URL that you write yourself, a `/` in it is `%2F`.
    #[serde(rename = "key")]
    pub key: String,
}

/// The query parameters of `GET /keys/{key}`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct GetKeyQuery {
    /// Show what applies to a payment that also has these keys, such as the card's `company:7`. Repeat it for each. A control whose `when` they rule out is left out.
    #[serde(rename = "with")]
    pub with: Option<models::Keys>,
}

/// The path parameters of `GET /keys/{key}/overrides/{name}`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct GetOverridePath {
    /// The key as it is, such as `card:81`. Swagger UI and the generated clients encode it for you. In a URL that you write yourself, a `/` in it is `%2F`.
    #[serde(rename = "key")]
    pub key: String,
    /// The control's name.
    #[serde(rename = "name")]
    pub name: models::ControlName,
}

/// The query parameters of `GET /blocks`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct ListBlocksQuery {
    /// The `next` of the previous page. Absent means the first page.
    #[serde(rename = "after")]
    pub after: Option<models::Key>,
    /// How many at most. Absent means 100.
    #[serde(rename = "limit")]
    pub limit: Option<models::Count>,
}

/// The path parameters of `GET /controls/{name}/overrides`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct ListOverridesPath {
    /// The control's name.
    #[serde(rename = "name")]
    pub name: models::ControlName,
}

/// The query parameters of `GET /controls/{name}/overrides`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct ListOverridesQuery {
    /// The `next` of the previous page. Absent means the first page.
    #[serde(rename = "after")]
    pub after: Option<models::Key>,
    /// How many at most. Absent means 100.
    #[serde(rename = "limit")]
    pub limit: Option<models::Count>,
}

/// The path parameters of `PUT /controls/{name}`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct PutControlPath {
    /// The control's name.
    #[serde(rename = "name")]
    pub name: models::ControlName,
}

/// The query parameters of `PUT /controls/{name}`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct PutControlQuery {
    /// Start new counters from zero instead of counting them from history, and allow dropping a control. Absent means false.
    #[serde(rename = "reset")]
    pub reset: Option<bool>,
}

/// The header parameters of `PUT /controls/{name}`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct PutControlHeaders {
    /// Make the change only if nobody else has made one: the `ETag` that this path gave, several with commas between them, or `*` for any. A tag that a compressing proxy has marked, such as `W/\"7\"`, works too.
    #[serde(rename = "If-Match")]
    pub if_match: Option<String>,
    /// `*` makes the change only if this path has nothing yet: no control, no override or no block.
    #[serde(rename = "If-None-Match")]
    pub if_none_match: Option<String>,
    /// Send the same value with a retry, and the change is not made again, whatever has happened since. Each operation has its own keys, which last for the server's `--correction-period`. The server keeps those of the latest 100,000 voids and captures, and of the latest 100,000 other changes.
    #[serde(rename = "Idempotency-Key")]
    pub idempotency_key: Option<models::IdempotencyKey>,
}

/// The path parameters of `PUT /keys/{key}/overrides/{name}`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct PutOverridePath {
    /// The key as it is, such as `card:81`. Swagger UI and the generated clients encode it for you. In a URL that you write yourself, a `/` in it is `%2F`.
    #[serde(rename = "key")]
    pub key: String,
    /// The control's name.
    #[serde(rename = "name")]
    pub name: models::ControlName,
}

/// The header parameters of `PUT /keys/{key}/overrides/{name}`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct PutOverrideHeaders {
    /// Make the change only if nobody else has made one: the `ETag` that this path gave, several with commas between them, or `*` for any. A tag that a compressing proxy has marked, such as `W/\"7\"`, works too.
    #[serde(rename = "If-Match")]
    pub if_match: Option<String>,
    /// `*` makes the change only if this path has nothing yet: no control, no override or no block.
    #[serde(rename = "If-None-Match")]
    pub if_none_match: Option<String>,
    /// Send the same value with a retry, and the change is not made again, whatever has happened since. Each operation has its own keys, which last for the server's `--correction-period`. The server keeps those of the latest 100,000 voids and captures, and of the latest 100,000 other changes.
    #[serde(rename = "Idempotency-Key")]
    pub idempotency_key: Option<models::IdempotencyKey>,
}

/// The query parameters of `PUT /controls`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct ReplaceControlsQuery {
    /// Start new counters from zero instead of counting them from history, and allow dropping a control. Absent means false.
    #[serde(rename = "reset")]
    pub reset: Option<bool>,
}

/// The header parameters of `PUT /controls`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct ReplaceControlsHeaders {
    /// Make the change only if nobody else has made one: the `ETag` that this path gave, several with commas between them, or `*` for any. A tag that a compressing proxy has marked, such as `W/\"7\"`, works too.
    #[serde(rename = "If-Match")]
    pub if_match: Option<String>,
    /// `*` makes the change only if this path has nothing yet: no control, no override or no block.
    #[serde(rename = "If-None-Match")]
    pub if_none_match: Option<String>,
    /// Send the same value with a retry, and the change is not made again, whatever has happened since. Each operation has its own keys, which last for the server's `--correction-period`. The server keeps those of the latest 100,000 voids and captures, and of the latest 100,000 other changes.
    #[serde(rename = "Idempotency-Key")]
    pub idempotency_key: Option<models::IdempotencyKey>,
}

/// The path parameters of `DELETE /keys/{key}/block`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct UnblockKeyPath {
    /// The key as it is, such as `card:81`. Swagger UI and the generated clients encode it for you. In a URL that you write yourself, a `/` in it is `%2F`.
    #[serde(rename = "key")]
    pub key: String,
}

/// The query parameters of `DELETE /keys/{key}/block`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct UnblockKeyQuery {
    /// Remove only the one with `until`, and keep the standing one. Absent means false.
    #[serde(rename = "temporary")]
    pub temporary: Option<bool>,
}

/// The header parameters of `DELETE /keys/{key}/block`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct UnblockKeyHeaders {
    /// Make the change only if nobody else has made one: the `ETag` that this path gave, several with commas between them, or `*` for any. A tag that a compressing proxy has marked, such as `W/\"7\"`, works too.
    #[serde(rename = "If-Match")]
    pub if_match: Option<String>,
    /// Send the same value with a retry, and the change is not made again, whatever has happened since. Each operation has its own keys, which last for the server's `--correction-period`. The server keeps those of the latest 100,000 voids and captures, and of the latest 100,000 other changes.
    #[serde(rename = "Idempotency-Key")]
    pub idempotency_key: Option<models::IdempotencyKey>,
}

/// The header parameters of `POST /transactions/capture`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct CaptureTransactionHeaders {
    /// Send the same value with a retry, and the change is not made again, whatever has happened since. Each operation has its own keys, which last for the server's `--correction-period`. The server keeps those of the latest 100,000 voids and captures, and of the latest 100,000 other changes.
    #[serde(rename = "Idempotency-Key")]
    pub idempotency_key: Option<models::IdempotencyKey>,
}

/// The path parameters of `DELETE /keys/{key}`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct EraseKeyPath {
    /// The key as it is, such as `card:81`. Swagger UI and the generated clients encode it for you. In a URL that you write yourself, a `/` in it is `%2F`.
    #[serde(rename = "key")]
    pub key: String,
}

/// The header parameters of `DELETE /keys/{key}`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct EraseKeyHeaders {
    /// Send the same value with a retry, and the change is not made again, whatever has happened since. Each operation has its own keys, which last for the server's `--correction-period`. The server keeps those of the latest 100,000 voids and captures, and of the latest 100,000 other changes.
    #[serde(rename = "Idempotency-Key")]
    pub idempotency_key: Option<models::IdempotencyKey>,
}

/// The path parameters of `DELETE /keys/{key}/counters`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct ResetKeyPath {
    /// The key as it is, such as `card:81`. Swagger UI and the generated clients encode it for you. In a URL that you write yourself, a `/` in it is `%2F`.
    #[serde(rename = "key")]
    pub key: String,
}

/// The header parameters of `DELETE /keys/{key}/counters`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct ResetKeyHeaders {
    /// Send the same value with a retry, and the change is not made again, whatever has happened since. Each operation has its own keys, which last for the server's `--correction-period`. The server keeps those of the latest 100,000 voids and captures, and of the latest 100,000 other changes.
    #[serde(rename = "Idempotency-Key")]
    pub idempotency_key: Option<models::IdempotencyKey>,
}

/// The header parameters of `POST /transactions/void`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct VoidTransactionHeaders {
    /// Send the same value with a retry, and the change is not made again, whatever has happened since. Each operation has its own keys, which last for the server's `--correction-period`. The server keeps those of the latest 100,000 voids and captures, and of the latest 100,000 other changes.
    #[serde(rename = "Idempotency-Key")]
    pub idempotency_key: Option<models::IdempotencyKey>,
}

/// The header parameters of `POST /decisions`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct DecideHeaders {
    /// Send the same value with a retry, and the retry is not counted again. It serves as the `id` of each transaction that has none. If every transaction has an `id`, the header has no effect.
    #[serde(rename = "Idempotency-Key")]
    pub idempotency_key: Option<models::IdempotencyKey>,
}

/// The query parameters of `GET /denials`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct ListDenialsQuery {
    /// Only those of the transaction with this id.
    #[serde(rename = "id")]
    pub id: Option<models::Id>,
    /// Only those of transactions with this key.
    #[serde(rename = "key")]
    pub key: Option<models::Key>,
    /// Only those that exceeded this control, or with `@block` those that a block denied.
    #[serde(rename = "control")]
    pub control: Option<models::DeniedBy>,
    /// The `next` of the previous page. Absent means the newest.
    #[serde(rename = "before")]
    pub before: Option<models::Cursor>,
    /// How many at most. Absent means 100.
    #[serde(rename = "limit")]
    pub limit: Option<models::Count>,
    /// Only those whose `time` is this or later.
    #[serde(rename = "from")]
    pub from: Option<models::Time>,
    /// Only those whose `time` is before this.
    #[serde(rename = "to")]
    pub to: Option<models::Time>,
}

/// The query parameters of `GET /events`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct ListEventsQuery {
    /// The `next` of the previous page, or an event's `cursor`. Absent means the oldest event that is kept, or with `order=newest` the newest.
    #[serde(rename = "after")]
    pub after: Option<String>,
    /// Only those of these types or groups, such as `block.changed` or `control`. Repeat it for each.
    #[serde(rename = "type")]
    pub r#type: Option<Vec<models::EventFilter>>,
    /// Only those of this key, and of transactions that have it.
    #[serde(rename = "key")]
    pub key: Option<models::Key>,
    /// Only those whose `control` is this: its changes, those of its overrides, and `limit.approached`. The control need not exist.
    #[serde(rename = "control")]
    pub control: Option<models::ControlName>,
    /// How many at most. Absent means 100.
    #[serde(rename = "limit")]
    pub limit: Option<models::Count>,
    /// If there is no event yet, wait this long for one, at most `60s`. A server that stops answers at once. With `order=newest` it gets 400. Absent means no waiting.
    #[serde(rename = "wait")]
    pub wait: Option<models::Duration>,
    /// Which come first. With `newest`, `after` goes on backwards. Absent means `oldest`.
    #[serde(rename = "order")]
    pub order: Option<models::EventOrder>,
}

/// The query parameters of `GET /statistics/currencies`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct GetCurrenciesQuery {
    /// How far back to look, such as `10s`, up to the retention. Absent means the server's `--window`, by default 60s.
    #[serde(rename = "window")]
    pub window: Option<models::Duration>,
    /// Only the transactions with this key, such as `card:81`. Absent means all transactions.
    #[serde(rename = "key")]
    pub key: Option<String>,
}

/// The query parameters of `GET /statistics/decimal`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct GetDecimalStatisticsQuery {
    /// Only the transactions with this key, such as `card:81`. Absent means all transactions.
    #[serde(rename = "key")]
    pub key: Option<String>,
    /// Only the transactions in this currency, such as `EUR`. Absent means those sent without a currency, not all.
    #[serde(rename = "currency")]
    pub currency: Option<models::Currency>,
    /// How far back to look, such as `10s`, up to the retention. Absent means the server's `--window`, by default 60s.
    #[serde(rename = "window")]
    pub window: Option<models::Duration>,
}

/// The query parameters of `GET /statistics/history`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct GetHistoryQuery {
    /// Only the transactions with this key, such as `card:81`. Absent means all transactions.
    #[serde(rename = "key")]
    pub key: Option<String>,
    /// Only the transactions in this currency, such as `EUR`. Absent means those sent without a currency, not all.
    #[serde(rename = "currency")]
    pub currency: Option<models::Currency>,
    /// How far back to look, such as `10s`, up to the retention. Absent means the server's `--window`, by default 60s.
    #[serde(rename = "window")]
    pub window: Option<models::Duration>,
    /// The length of a point, such as `1s`. Absent means a round one that gives up to 91 points.
    #[serde(rename = "step")]
    pub step: Option<models::Duration>,
}

/// The query parameters of `GET /statistics/percentiles`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct GetPercentilesQuery {
    /// Only the transactions in this currency, such as `EUR`. Absent means those sent without a currency, not all.
    #[serde(rename = "currency")]
    pub currency: Option<models::Currency>,
    /// How far back to look, such as `10s`, up to the retention. Absent means the server's `--window`, by default 60s.
    #[serde(rename = "window")]
    pub window: Option<models::Duration>,
}

/// The query parameters of `GET /statistics`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct GetStatisticsQuery {
    /// Only the transactions with this key, such as `card:81`. Absent means all transactions.
    #[serde(rename = "key")]
    pub key: Option<String>,
    /// Only the transactions in this currency, such as `EUR`. Absent means those sent without a currency, not all.
    #[serde(rename = "currency")]
    pub currency: Option<models::Currency>,
    /// How far back to look, such as `10s`, up to the retention. Absent means the server's `--window`, by default 60s.
    #[serde(rename = "window")]
    pub window: Option<models::Duration>,
}

/// The query parameters of `GET /statistics/top`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct GetTopKeysQuery {
    /// Only the transactions in this currency, such as `EUR`. Absent means those sent without a currency, not all.
    #[serde(rename = "currency")]
    pub currency: Option<models::Currency>,
    /// How far back to look, such as `10s`, up to the retention. Absent means the server's `--window`, by default 60s.
    #[serde(rename = "window")]
    pub window: Option<models::Duration>,
    /// Only the keys that start with this, such as `card:`.
    #[serde(rename = "prefix")]
    pub prefix: Option<String>,
    /// What to rank by. Absent means `sum`.
    #[serde(rename = "by")]
    pub by: Option<models::Ranking>,
    /// How many keys at most. Absent means 10.
    #[serde(rename = "limit")]
    pub limit: Option<models::Count>,
}

/// The query parameters of `GET /statistics/stream`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct StreamStatisticsQuery {
    /// Only the transactions with this key, such as `card:81`. Absent means all transactions.
    #[serde(rename = "key")]
    pub key: Option<String>,
    /// Only the transactions in this currency, such as `EUR`. Absent means those sent without a currency, not all.
    #[serde(rename = "currency")]
    pub currency: Option<models::Currency>,
    /// How far back to look, such as `10s`, up to the retention. Absent means the server's `--window`, by default 60s.
    #[serde(rename = "window")]
    pub window: Option<models::Duration>,
}

/// The header parameters of `POST /transactions/check`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct CheckTransactionHeaders {
    /// Send the same value with a retry, and the retry is not counted again. It serves as the `id` of each transaction that has none. If every transaction has an `id`, the header has no effect.
    #[serde(rename = "Idempotency-Key")]
    pub idempotency_key: Option<models::IdempotencyKey>,
}

/// The query parameters of `DELETE /transactions`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct DeleteTransactionsQuery {
    /// Go ahead although the counters of controls start from zero, as you must on a demo. Absent means false.
    #[serde(rename = "reset")]
    pub reset: Option<bool>,
}

/// The header parameters of `DELETE /transactions`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct DeleteTransactionsHeaders {
    /// Send the same value with a retry, and the change is not made again, whatever has happened since. Each operation has its own keys, which last for the server's `--correction-period`. The server keeps those of the latest 100,000 voids and captures, and of the latest 100,000 other changes.
    #[serde(rename = "Idempotency-Key")]
    pub idempotency_key: Option<models::IdempotencyKey>,
}

/// The query parameters of `GET /transactions`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct ListTransactionsQuery {
    /// Only the payment with this id.
    #[serde(rename = "id")]
    pub id: Option<models::Id>,
    /// Only those with this key.
    #[serde(rename = "key")]
    pub key: Option<models::Key>,
    /// Only those that this control counted or that exceeded it, or with `@block` those that a block denied. Together with `key`, it lists what makes up that key's present usage of the control.
    #[serde(rename = "control")]
    pub control: Option<models::DeniedBy>,
    /// Only those that have this status now. One that is `awaited` is found only by its `id`.
    #[serde(rename = "status")]
    pub status: Option<models::PaymentStatus>,
    /// Only those whose `time` is this or later.
    #[serde(rename = "from")]
    pub from: Option<models::Time>,
    /// Only those whose `time` is before this.
    #[serde(rename = "to")]
    pub to: Option<models::Time>,
    /// The `next` of the previous page. Absent means the newest. With `after`, the `end` of the first page.
    #[serde(rename = "before")]
    pub before: Option<models::Cursor>,
    /// List oldest first. Send 0, and then the `next` of the previous page. A page covers a short stretch, so filters leave many empty.
    #[serde(rename = "after")]
    pub after: Option<models::Cursor>,
    /// How many at most. Absent means 100.
    #[serde(rename = "limit")]
    pub limit: Option<models::Count>,
}

/// The header parameters of `POST /transactions/batch`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct RecordBatchHeaders {
    /// Send the same value with a retry, and the retry is not counted again. It serves as the `id` of each transaction that has none. If every transaction has an `id`, the header has no effect.
    #[serde(rename = "Idempotency-Key")]
    pub idempotency_key: Option<models::IdempotencyKey>,
}

/// The header parameters of `POST /transactions`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct RecordTransactionHeaders {
    /// Send the same value with a retry, and the retry is not counted again. It serves as the `id` of each transaction that has none. If every transaction has an `id`, the header has no effect.
    #[serde(rename = "Idempotency-Key")]
    pub idempotency_key: Option<models::IdempotencyKey>,
}

/// Transactions to record together, all or nothing.
pub type Batch = Vec<models::Transaction>;

/// A `Batch` with one `Transaction` on each line. CRLF and blank lines are fine.
pub type BatchLines = String;

/// What became of a batch's transactions. The three add up to its length.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct BatchResult {
    /// Recorded.
    #[serde(rename = "accepted")]
    pub accepted: models::Count,
    /// Retries of a known `id`, not counted again.
    #[serde(rename = "duplicates")]
    pub duplicates: models::Count,
    /// Older than the retention, and not recorded.
    #[serde(rename = "expired")]
    pub expired: models::Count,
}

/// Every decision with the key is denied, except refunds.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Block {
    /// Why the key is blocked.
    #[serde(rename = "reason", skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// When it ends, and `standing` returns if there is one. Absent means never.
    #[serde(rename = "until", skip_serializing_if = "Option::is_none")]
    pub until: Option<models::Time>,
    #[serde(rename = "standing", skip_serializing_if = "Option::is_none")]
    pub standing: Option<models::StandingBlock>,
}

/// One page of blocks.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct BlockPage {
    /// Ordered by key.
    #[serde(rename = "blocks")]
    pub blocks: Vec<models::KeyBlock>,
    /// Send it as `after` to get the next page. The last page has none.
    #[serde(rename = "next", skip_serializing_if = "Option::is_none")]
    pub next: Option<models::Key>,
}

/// Why a key is blocked, and for how long. `null` in an optional field means absent.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct BlockRequest {
    /// Free text.
    #[serde(rename = "reason", skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(rename = "until", skip_serializing_if = "Option::is_none")]
    pub until: Option<models::Until>,
}

/// Who the service takes you for.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Caller {
    /// The name that your changes have in the events.
    #[serde(rename = "actor")]
    pub actor: String,
    #[serde(rename = "role")]
    pub role: models::Role,
}

/// A transaction, and the amount that it should count with. `null` in an optional field means absent.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct CaptureRequest {
    /// The `id` that a transaction was recorded with, or the `Idempotency-Key` that stood for it, without quotes.
    #[serde(rename = "id")]
    pub id: String,
    /// With `eventId`, the amount of this clearing alone, which is required. Otherwise the total so far, of the transaction's own sign or zero, and if it is absent the amount stays as it is.
    #[serde(rename = "amount", skip_serializing_if = "Option::is_none")]
    pub amount: Option<models::Amount>,
    /// Makes this one clearing. Clearings add up, in any order and however often they are repeated.
    #[serde(rename = "eventId", skip_serializing_if = "Option::is_none")]
    pub event_id: Option<String>,
    /// With `eventId`, false keeps the rest held until the hold expires. Absent means true.
    #[serde(rename = "final", skip_serializing_if = "Option::is_none")]
    pub r_final: Option<bool>,
}

/// A transaction, and the limits that it must keep within to be recorded.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Check {
    #[serde(rename = "transaction")]
    pub transaction: models::CheckedTransaction,
    /// All are decided in one atomic step.
    #[serde(rename = "limits")]
    pub limits: Vec<models::Limit>,
    /// Record the transaction even if it is denied, so that attempts count. Absent means false.
    #[serde(rename = "recordDenied", skip_serializing_if = "Option::is_none")]
    pub record_denied: Option<bool>,
}

/// The decision on a check. A retry of a recorded `id` gets its first decision again.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct CheckResult {
    /// No limit was exceeded, and the transaction is recorded.
    #[serde(rename = "allowed")]
    pub allowed: bool,
    /// One entry per limit, in the order of the request.
    #[serde(rename = "limits")]
    pub limits: Vec<models::LimitResult>,
}

/// A transaction that happens now. It takes no `timestamp`, because back-dating would dodge a limit.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct CheckedTransaction {
    #[serde(rename = "amount")]
    pub amount: models::Amount,
    /// Each currency has its own statistics. Transactions without one have their own too.
    #[serde(rename = "currency", skip_serializing_if = "Option::is_none")]
    pub currency: Option<models::Currency>,
    #[serde(rename = "keys", skip_serializing_if = "Option::is_none")]
    pub keys: Option<models::Keys>,
    /// Your id for it, so that a retry counts once. Without an id, every request counts.
    #[serde(rename = "id", skip_serializing_if = "Option::is_none")]
    pub id: Option<models::Id>,
}

/// A stored limit, such as \"each card: at most 500 USD a day\". It needs at least one of `maxSum`, `maxCount`, `maxDistinct`, `maxAmount`, `allowOnly`, `denyAny` and `required`. A transaction exceeds the control if it would go above a limit; reaching one exactly is allowed. A response writes amounts as strings. `null` in an optional field means absent.  Its lists of keys also take ranges of whole numbers, such as `mcc:3000..3999`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Control {
    /// It may be left out only in a `PUT` to the control's own path.
    #[serde(rename = "name", skip_serializing_if = "Option::is_none")]
    pub name: Option<models::ControlName>,
    /// Free text.
    #[serde(rename = "description", skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// Each key of this kind, such as each `card`, has its own counter. The control skips a transaction without such a key, unless it is `required`. Absent means one counter for all transactions.
    #[serde(rename = "per", skip_serializing_if = "Option::is_none")]
    pub per: Option<models::Kind>,
    /// A payment without a key of the kind `per` exceeds the control, with the reason `missingKey`. Absent means false.
    #[serde(rename = "required", skip_serializing_if = "Option::is_none")]
    pub required: Option<bool>,
    #[serde(rename = "window", skip_serializing_if = "Option::is_none")]
    pub window: Option<models::ControlWindow>,
    /// The currency of `maxSum` and `maxAmount`. If absent, they apply to transactions without a currency. A control that has neither counts all currencies together.
    #[serde(rename = "currency", skip_serializing_if = "Option::is_none")]
    pub currency: Option<models::Currency>,
    #[serde(rename = "otherCurrencies", skip_serializing_if = "Option::is_none")]
    pub other_currencies: Option<models::OtherCurrencies>,
    /// The highest sum in the window. Negative amounts do not count.
    #[serde(rename = "maxSum", skip_serializing_if = "Option::is_none")]
    pub max_sum: Option<models::Amount>,
    /// The most transactions in the window.
    #[serde(rename = "maxCount", skip_serializing_if = "Option::is_none")]
    pub max_count: Option<models::Count>,
    /// The most distinct keys of one kind in the window.
    #[serde(rename = "maxDistinct", skip_serializing_if = "Option::is_none")]
    pub max_distinct: Option<models::MaxDistinct>,
    /// The highest amount of one transaction.
    #[serde(rename = "maxAmount", skip_serializing_if = "Option::is_none")]
    pub max_amount: Option<models::Amount>,
    /// A payment needs one of these keys of each kind that is listed. It needs no window, and applies to zero too.
    #[serde(rename = "allowOnly", skip_serializing_if = "Option::is_none")]
    pub allow_only: Option<Vec<models::Key>>,
    /// A payment may have none of these keys. An empty list denies none.
    #[serde(rename = "denyAny", skip_serializing_if = "Option::is_none")]
    pub deny_any: Option<Vec<models::Key>>,
    /// Apply the control only to transactions with these keys. One key of each kind that is listed is enough.
    #[serde(rename = "when", skip_serializing_if = "Option::is_none")]
    pub when: Option<Vec<models::Key>>,
    /// The control neither checks nor counts a transaction that has any of these keys.
    #[serde(rename = "unless", skip_serializing_if = "Option::is_none")]
    pub unless: Option<Vec<models::Key>>,
    /// A decision with any of these keys passes the control. If it is allowed, it empties the counter and is not counted.
    #[serde(rename = "resetWhen", skip_serializing_if = "Option::is_none")]
    pub reset_when: Option<Vec<models::Key>>,
    /// Usage from this share of a limit shows `\"warning\": true`. It is above 0 and at most 1, such as 0.8.
    #[serde(rename = "warnAt", skip_serializing_if = "Option::is_none")]
    pub warn_at: Option<models::Amount>,
    /// An override may also be put on a key of these kinds, and then applies to each payment that has that key. For each limit the first that names it wins: the counted key's own override, those of these kinds in order, the control.
    #[serde(rename = "inheritFrom", skip_serializing_if = "Option::is_none")]
    pub inherit_from: Option<Vec<models::Kind>>,
    /// Absent means `approved`.
    #[serde(rename = "counts", skip_serializing_if = "Option::is_none")]
    pub counts: Option<models::Counts>,
    /// Absent means `enforce`.
    #[serde(rename = "mode", skip_serializing_if = "Option::is_none")]
    pub mode: Option<models::Mode>,
    /// 1 at first, and one more with each change. It is in every response, and ignored in a request.
    #[serde(rename = "version", skip_serializing_if = "Option::is_none")]
    pub version: Option<models::Count>,
    /// How far back its counters reach: to their last start from zero, or as far as the ledger did. It is in every response, and ignored in a request.
    #[serde(rename = "countingSince", skip_serializing_if = "Option::is_none")]
    pub counting_since: Option<models::Time>,
    /// Absent once this version is in force. It is ignored in a request.
    #[serde(rename = "state", skip_serializing_if = "Option::is_none")]
    pub state: Option<models::ControlState>,
    /// While it is `counting`, about how many percent of its history have been read. It is ignored in a request.
    #[serde(rename = "progress", skip_serializing_if = "Option::is_none")]
    pub progress: Option<models::Count>,
}

/// All controls, each with its `name`. A response orders them by name.
pub type ControlList = Vec<models::Control>;

/// This version is still being counted from history. The one before it, if any, is in force meanwhile.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum ControlState {
    #[serde(rename = "counting")]
    Counting,
}

impl From<ControlState> for &'static str {
    fn from(value: ControlState) -> Self {
        match value {
            ControlState::Counting => "counting",
        }
    }
}

/// How often each control is exceeded.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ControlStatistics {
    /// One for each control that is in force, ordered by name.
    #[serde(rename = "controls")]
    pub controls: Vec<models::ControlTally>,
}

/// The decisions that one control has seen. A decision counts once, even if it has several keys of the control's kind.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ControlTally {
    #[serde(rename = "name")]
    pub name: models::ControlName,
    #[serde(rename = "mode")]
    pub mode: models::Mode,
    /// The decisions that the control applied to, allowed or denied.
    #[serde(rename = "applied")]
    pub applied: models::Count,
    /// Those of them that exceeded it, in either mode.
    #[serde(rename = "exceeded")]
    pub exceeded: models::Count,
    /// When both figures started from zero, which they do whenever the control gets new counters.
    #[serde(rename = "since")]
    pub since: models::Time,
}

/// Which transactions a control counts. With `attempts`, denied and voided ones count too.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Counts {
    #[serde(rename = "approved")]
    Approved,
    #[serde(rename = "attempts")]
    Attempts,
}

impl From<Counts> for &'static str {
    fn from(value: Counts) -> Self {
        match value {
            Counts::Approved => "approved",
            Counts::Attempts => "attempts",
        }
    }
}

/// The currencies that have transactions in the window.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Currencies {
    /// Those with a transaction in the window, busiest first.
    #[serde(rename = "currencies")]
    pub currencies: Vec<models::CurrencyCount>,
    /// The length of the window that was looked at.
    #[serde(rename = "windowMillis")]
    pub window_millis: models::Count,
    /// The length of the longest window that can be asked for.
    #[serde(rename = "retentionMillis")]
    pub retention_millis: models::Count,
}

/// The traffic of one currency. Without `currency`, that of the transactions sent without one.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct CurrencyCount {
    #[serde(rename = "currency", skip_serializing_if = "Option::is_none")]
    pub currency: Option<models::Currency>,
    #[serde(rename = "count")]
    pub count: models::Count,
}

/// The sum, average, maximum, minimum and count of a window, with the amounts as strings. All are zero when it is empty.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct DecimalStatistics {
    /// The total of the amounts.
    #[serde(rename = "sum")]
    pub sum: models::FigureText,
    /// The sum divided by the count, rounded half to even at 9 places.
    #[serde(rename = "avg")]
    pub avg: models::FigureText,
    /// The largest amount.
    #[serde(rename = "max")]
    pub max: models::FigureText,
    /// The smallest amount.
    #[serde(rename = "min")]
    pub min: models::FigureText,
    #[serde(rename = "count")]
    pub count: models::Count,
}

/// Whether a transaction may go through. A retry gets the first `allowed` and `deniedBy` again.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Decision {
    /// Whether to let the payment through. If so, it has been recorded, unless this is a dry run.
    #[serde(rename = "allowed")]
    pub allowed: bool,
    /// How much is allowed, if the request had `allowPartial`. It may be less than was asked.
    #[serde(rename = "approvedAmount", skip_serializing_if = "Option::is_none")]
    pub approved_amount: Option<models::FigureText>,
    /// The controls that denied it, sorted, with `@block` for a block. Empty when it is allowed.
    #[serde(rename = "deniedBy")]
    pub denied_by: Vec<models::DeniedBy>,
    /// The keys that are blocked, if `deniedBy` has `@block` or the decision was forced.
    #[serde(rename = "blockedKeys", skip_serializing_if = "Option::is_none")]
    pub blocked_keys: Option<Vec<models::Key>>,
    /// The first moment when the same transaction would be allowed under a new id, if nothing else happened and no hold expired. It is absent if waiting cannot help.
    #[serde(rename = "retryAt", skip_serializing_if = "Option::is_none")]
    pub retry_at: Option<models::Time>,
    /// What is used and left after this decision, for each control and key that applied.
    #[serde(rename = "controls")]
    pub controls: Vec<models::Standing>,
}

/// A transaction that asks to go through. `null` in an optional field means absent.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct DecisionRequest {
    /// Makes a retry count once. It is required, here or as `Idempotency-Key`, except in a dry run.
    #[serde(rename = "id", skip_serializing_if = "Option::is_none")]
    pub id: Option<models::Id>,
    #[serde(rename = "amount")]
    pub amount: models::Amount,
    /// The currency of the amount.
    #[serde(rename = "currency", skip_serializing_if = "Option::is_none")]
    pub currency: Option<models::Currency>,
    #[serde(rename = "keys", skip_serializing_if = "Option::is_none")]
    pub keys: Option<models::Keys>,
    /// Voids the transaction after this time unless it has been captured. At most `--correction-period`.
    #[serde(rename = "holdFor", skip_serializing_if = "Option::is_none")]
    pub hold_for: Option<models::Duration>,
    /// The id of a payment that this raises by `amount`. It takes that payment's keys and currency, and adds to no count of approved payments. `holdFor` then renews the payment's hold.
    #[serde(rename = "increments", skip_serializing_if = "Option::is_none")]
    pub increments: Option<models::Id>,
    /// If only `maxSum` or `maxAmount` is exceeded, allow the largest amount that fits. Absent means false.
    #[serde(rename = "allowPartial", skip_serializing_if = "Option::is_none")]
    pub allow_partial: Option<bool>,
    /// The network has approved it already, so allow it whatever controls and blocks say. It may have the id of a denied, voided or expired payment, which then counts. Absent means false.
    #[serde(rename = "force", skip_serializing_if = "Option::is_none")]
    pub force: Option<bool>,
    /// When the network approved it. It needs `force`, because back-dating would dodge a control.
    #[serde(rename = "timestamp", skip_serializing_if = "Option::is_none")]
    pub timestamp: Option<models::Timestamp>,
    /// Only ask what the decision would be, and record nothing. Absent means false.
    #[serde(rename = "dryRun", skip_serializing_if = "Option::is_none")]
    pub dry_run: Option<bool>,
}

/// A transaction that was denied, or that exceeded a control and was allowed all the same.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Denial {
    /// The `id` that a transaction was recorded with, or the `Idempotency-Key` that stood for it, without quotes.
    #[serde(rename = "id")]
    pub id: String,
    /// The transaction's amount.
    #[serde(rename = "amount")]
    pub amount: models::FigureText,
    #[serde(rename = "currency", skip_serializing_if = "Option::is_none")]
    pub currency: Option<models::Currency>,
    /// The transaction's keys.
    #[serde(rename = "keys")]
    pub keys: Vec<models::Key>,
    /// When it was decided.
    #[serde(rename = "time")]
    pub time: models::Time,
    /// True if only shadow controls were exceeded, or if it was forced.
    #[serde(rename = "allowed")]
    pub allowed: bool,
    /// The controls that denied it, sorted, with `@block` for a block. Empty when it is allowed.
    #[serde(rename = "deniedBy")]
    pub denied_by: Vec<models::DeniedBy>,
    /// The keys that are blocked, if `deniedBy` has `@block` or the decision was forced.
    #[serde(rename = "blockedKeys", skip_serializing_if = "Option::is_none")]
    pub blocked_keys: Option<Vec<models::Key>>,
    /// What was used and left at that moment, with each control's version and limits.
    #[serde(rename = "controls")]
    pub controls: Vec<models::Standing>,
}

/// One page of denials.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct DenialPage {
    /// Newest first.
    #[serde(rename = "denials")]
    pub denials: Vec<models::Denial>,
    /// Send it as `before` to get the next page. The last page has none.
    #[serde(rename = "next", skip_serializing_if = "Option::is_none")]
    pub next: Option<models::Cursor>,
}

/// The value of a `maxDistinct`. The control says which kind of key it counts.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct DistinctCeiling {
    #[serde(rename = "max")]
    pub max: models::DistinctCount,
}

/// For programs to switch on. A code never changes its meaning. A later release may add codes, so handle one that you do not know by its status.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum ErrorCode {
    #[serde(rename = "INVALID_JSON")]
    InvalidJson,
    #[serde(rename = "VALIDATION_ERROR")]
    ValidationError,
    #[serde(rename = "UNAUTHORIZED")]
    Unauthorized,
    #[serde(rename = "FORBIDDEN")]
    Forbidden,
    #[serde(rename = "NOT_FOUND")]
    NotFound,
    #[serde(rename = "METHOD_NOT_ALLOWED")]
    MethodNotAllowed,
    #[serde(rename = "REQUEST_TIMEOUT")]
    RequestTimeout,
    #[serde(rename = "PRECONDITION_FAILED")]
    PreconditionFailed,
    #[serde(rename = "PAYLOAD_TOO_LARGE")]
    PayloadTooLarge,
    #[serde(rename = "UNSUPPORTED_MEDIA_TYPE")]
    UnsupportedMediaType,
    #[serde(rename = "INTERNAL")]
    Internal,
    #[serde(rename = "CAPACITY_EXCEEDED")]
    CapacityExceeded,
    #[serde(rename = "STORAGE_UNAVAILABLE")]
    StorageUnavailable,
    #[serde(rename = "ID_CONFLICT")]
    IdConflict,
    #[serde(rename = "TIMESTAMP_IN_FUTURE")]
    TimestampInFuture,
    #[serde(rename = "TIMESTAMP_WRONG_UNIT")]
    TimestampWrongUnit,
    #[serde(rename = "WINDOW_TOO_LONG")]
    WindowTooLong,
    #[serde(rename = "UNKNOWN_TRANSACTION")]
    UnknownTransaction,
    #[serde(rename = "TRANSACTION_VOIDED")]
    TransactionVoided,
    #[serde(rename = "TRANSACTION_DENIED")]
    TransactionDenied,
    #[serde(rename = "COUNTERS_WOULD_RESET")]
    CountersWouldReset,
    #[serde(rename = "KEY_IN_USE")]
    KeyInUse,
    #[serde(rename = "NO_CONTROLS")]
    NoControls,
    #[serde(rename = "HOLD_ENDED")]
    HoldEnded,
    #[serde(rename = "TOO_MANY_EVENTS")]
    TooManyEvents,
}

impl From<ErrorCode> for &'static str {
    fn from(value: ErrorCode) -> Self {
        match value {
            ErrorCode::InvalidJson => "INVALID_JSON",
            ErrorCode::ValidationError => "VALIDATION_ERROR",
            ErrorCode::Unauthorized => "UNAUTHORIZED",
            ErrorCode::Forbidden => "FORBIDDEN",
            ErrorCode::NotFound => "NOT_FOUND",
            ErrorCode::MethodNotAllowed => "METHOD_NOT_ALLOWED",
            ErrorCode::RequestTimeout => "REQUEST_TIMEOUT",
            ErrorCode::PreconditionFailed => "PRECONDITION_FAILED",
            ErrorCode::PayloadTooLarge => "PAYLOAD_TOO_LARGE",
            ErrorCode::UnsupportedMediaType => "UNSUPPORTED_MEDIA_TYPE",
            ErrorCode::Internal => "INTERNAL",
            ErrorCode::CapacityExceeded => "CAPACITY_EXCEEDED",
            ErrorCode::StorageUnavailable => "STORAGE_UNAVAILABLE",
            ErrorCode::IdConflict => "ID_CONFLICT",
            ErrorCode::TimestampInFuture => "TIMESTAMP_IN_FUTURE",
            ErrorCode::TimestampWrongUnit => "TIMESTAMP_WRONG_UNIT",
            ErrorCode::WindowTooLong => "WINDOW_TOO_LONG",
            ErrorCode::UnknownTransaction => "UNKNOWN_TRANSACTION",
            ErrorCode::TransactionVoided => "TRANSACTION_VOIDED",
            ErrorCode::TransactionDenied => "TRANSACTION_DENIED",
            ErrorCode::CountersWouldReset => "COUNTERS_WOULD_RESET",
            ErrorCode::KeyInUse => "KEY_IN_USE",
            ErrorCode::NoControls => "NO_CONTROLS",
            ErrorCode::HoldEnded => "HOLD_ENDED",
            ErrorCode::TooManyEvents => "TOO_MANY_EVENTS",
        }
    }
}

/// One fault in a request.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ErrorDetail {
    /// A JSON Pointer into the body (empty for the body as a whole), or `/name` for a parameter.
    #[serde(rename = "path")]
    pub path: String,
    /// What is wrong there, and what to send instead.
    #[serde(rename = "message")]
    pub message: String,
}

/// The body of every failure.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct ErrorResponse {
    #[serde(rename = "error")]
    pub error: models::Failure,
}

/// A place in the feed of events. Its second and third parts are numbers, which give the order.
pub type EventCursor = String;

/// A type of event, or a group, which is all the types with that word before the dot.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum EventFilter {
    #[serde(rename = "transaction")]
    Transaction,
    #[serde(rename = "control")]
    Control,
    #[serde(rename = "override")]
    Override,
    #[serde(rename = "block")]
    Block,
    #[serde(rename = "settings")]
    Settings,
    #[serde(rename = "key")]
    Key,
    #[serde(rename = "backup")]
    Backup,
    #[serde(rename = "limit")]
    Limit,
    #[serde(rename = "transaction.allowed")]
    TransactionAllowed,
    #[serde(rename = "transaction.denied")]
    TransactionDenied,
    #[serde(rename = "transaction.recorded")]
    TransactionRecorded,
    #[serde(rename = "transaction.incremented")]
    TransactionIncremented,
    #[serde(rename = "transaction.captured")]
    TransactionCaptured,
    #[serde(rename = "transaction.voided")]
    TransactionVoided,
    #[serde(rename = "transaction.expired")]
    TransactionExpired,
    #[serde(rename = "transaction.reinstated")]
    TransactionReinstated,
    #[serde(rename = "control.changed")]
    ControlChanged,
    #[serde(rename = "control.deleted")]
    ControlDeleted,
    #[serde(rename = "override.changed")]
    OverrideChanged,
    #[serde(rename = "override.deleted")]
    OverrideDeleted,
    #[serde(rename = "block.changed")]
    BlockChanged,
    #[serde(rename = "block.deleted")]
    BlockDeleted,
    #[serde(rename = "settings.changed")]
    SettingsChanged,
    #[serde(rename = "key.reset")]
    KeyReset,
    #[serde(rename = "key.erased")]
    KeyErased,
    #[serde(rename = "transactions.deleted")]
    TransactionsDeleted,
    #[serde(rename = "backup.taken")]
    BackupTaken,
    #[serde(rename = "limit.approached")]
    LimitApproached,
}

impl From<EventFilter> for &'static str {
    fn from(value: EventFilter) -> Self {
        match value {
            EventFilter::Transaction => "transaction",
            EventFilter::Control => "control",
            EventFilter::Override => "override",
            EventFilter::Block => "block",
            EventFilter::Settings => "settings",
            EventFilter::Key => "key",
            EventFilter::Backup => "backup",
            EventFilter::Limit => "limit",
            EventFilter::TransactionAllowed => "transaction.allowed",
            EventFilter::TransactionDenied => "transaction.denied",
            EventFilter::TransactionRecorded => "transaction.recorded",
            EventFilter::TransactionIncremented => "transaction.incremented",
            EventFilter::TransactionCaptured => "transaction.captured",
            EventFilter::TransactionVoided => "transaction.voided",
            EventFilter::TransactionExpired => "transaction.expired",
            EventFilter::TransactionReinstated => "transaction.reinstated",
            EventFilter::ControlChanged => "control.changed",
            EventFilter::ControlDeleted => "control.deleted",
            EventFilter::OverrideChanged => "override.changed",
            EventFilter::OverrideDeleted => "override.deleted",
            EventFilter::BlockChanged => "block.changed",
            EventFilter::BlockDeleted => "block.deleted",
            EventFilter::SettingsChanged => "settings.changed",
            EventFilter::KeyReset => "key.reset",
            EventFilter::KeyErased => "key.erased",
            EventFilter::TransactionsDeleted => "transactions.deleted",
            EventFilter::BackupTaken => "backup.taken",
            EventFilter::LimitApproached => "limit.approached",
        }
    }
}

/// Your id for a clearing or a reversal, unique within its payment. A repeat must have the same content.
pub type EventId = String;

/// Which events come first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum EventOrder {
    #[serde(rename = "oldest")]
    Oldest,
    #[serde(rename = "newest")]
    Newest,
}

impl From<EventOrder> for &'static str {
    fn from(value: EventOrder) -> Self {
        match value {
            EventOrder::Oldest => "oldest",
            EventOrder::Newest => "newest",
        }
    }
}

/// One page of the feed.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct EventPage {
    /// In the order that was asked for. It may be short or empty though more follow.
    #[serde(rename = "events")]
    pub events: Vec<models::FeedEvent>,
    /// Send it as `after` to go on, now or later.
    #[serde(rename = "next")]
    pub next: String,
    /// False once you have reached the end for now.
    #[serde(rename = "more")]
    pub more: bool,
    /// Events after your cursor are no longer kept, or on the last page of `order=newest`, some older ones. Together with `rewound`, the storage does not know your cursor, and this page starts from the oldest event. Absent otherwise.
    #[serde(rename = "missed", skip_serializing_if = "Option::is_none")]
    pub missed: Option<bool>,
    /// The storage has gone back, as after restoring an older backup. The events that you got after this cursor are no longer part of the history, and this page goes on from there.
    #[serde(rename = "rewound", skip_serializing_if = "Option::is_none")]
    pub rewound: Option<String>,
}

/// What happened. A later release may add types, so pass over one that you do not know.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum EventType {
    #[serde(rename = "transaction.allowed")]
    TransactionAllowed,
    #[serde(rename = "transaction.denied")]
    TransactionDenied,
    #[serde(rename = "transaction.recorded")]
    TransactionRecorded,
    #[serde(rename = "transaction.incremented")]
    TransactionIncremented,
    #[serde(rename = "transaction.captured")]
    TransactionCaptured,
    #[serde(rename = "transaction.voided")]
    TransactionVoided,
    #[serde(rename = "transaction.expired")]
    TransactionExpired,
    #[serde(rename = "transaction.reinstated")]
    TransactionReinstated,
    #[serde(rename = "control.changed")]
    ControlChanged,
    #[serde(rename = "control.deleted")]
    ControlDeleted,
    #[serde(rename = "override.changed")]
    OverrideChanged,
    #[serde(rename = "override.deleted")]
    OverrideDeleted,
    #[serde(rename = "block.changed")]
    BlockChanged,
    #[serde(rename = "block.deleted")]
    BlockDeleted,
    #[serde(rename = "settings.changed")]
    SettingsChanged,
    #[serde(rename = "key.reset")]
    KeyReset,
    #[serde(rename = "key.erased")]
    KeyErased,
    #[serde(rename = "transactions.deleted")]
    TransactionsDeleted,
    #[serde(rename = "backup.taken")]
    BackupTaken,
    #[serde(rename = "limit.approached")]
    LimitApproached,
}

impl From<EventType> for &'static str {
    fn from(value: EventType) -> Self {
        match value {
            EventType::TransactionAllowed => "transaction.allowed",
            EventType::TransactionDenied => "transaction.denied",
            EventType::TransactionRecorded => "transaction.recorded",
            EventType::TransactionIncremented => "transaction.incremented",
            EventType::TransactionCaptured => "transaction.captured",
            EventType::TransactionVoided => "transaction.voided",
            EventType::TransactionExpired => "transaction.expired",
            EventType::TransactionReinstated => "transaction.reinstated",
            EventType::ControlChanged => "control.changed",
            EventType::ControlDeleted => "control.deleted",
            EventType::OverrideChanged => "override.changed",
            EventType::OverrideDeleted => "override.deleted",
            EventType::BlockChanged => "block.changed",
            EventType::BlockDeleted => "block.deleted",
            EventType::SettingsChanged => "settings.changed",
            EventType::KeyReset => "key.reset",
            EventType::KeyErased => "key.erased",
            EventType::TransactionsDeleted => "transactions.deleted",
            EventType::BackupTaken => "backup.taken",
            EventType::LimitApproached => "limit.approached",
        }
    }
}

/// What went wrong.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Failure {
    #[serde(rename = "code")]
    pub code: models::ErrorCode,
    /// For people. It says what to send instead, and its wording may change.
    #[serde(rename = "message")]
    pub message: String,
    /// The fields at fault, where the failure has any. Only the first 20 are listed.
    #[serde(rename = "details", skip_serializing_if = "Option::is_none")]
    pub details: Option<Vec<models::ErrorDetail>>,
}

/// One thing that happened, and who did it.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct FeedEvent {
    /// Send it as `after` to go on from this event.
    #[serde(rename = "cursor")]
    pub cursor: String,
    /// When it happened.
    #[serde(rename = "time")]
    pub time: models::Time,
    #[serde(rename = "type")]
    pub r_type: models::EventType,
    /// A JWT's `sub`, a token's name, `anonymous`, or `system` for what the service did by itself: expiries and settings.
    #[serde(rename = "actor")]
    pub actor: String,
    /// That of an override, a block, a reset or an approached limit. Absent once the key has been erased.
    #[serde(rename = "key", skip_serializing_if = "Option::is_none")]
    pub key: Option<models::Key>,
    /// For `control.*`, `override.*` and `limit.approached`.
    #[serde(rename = "control", skip_serializing_if = "Option::is_none")]
    pub control: Option<models::ControlName>,
    /// For `transaction.*`, the payment as it stood at that moment.
    #[serde(rename = "transaction", skip_serializing_if = "Option::is_none")]
    pub transaction: Option<models::Payment>,
    /// For `limit.approached`, what the key has used and has left.
    #[serde(rename = "usage", skip_serializing_if = "Option::is_none")]
    pub usage: Option<models::Standing>,
    /// What was changed or deleted. Absent for something new.
    #[serde(rename = "before", skip_serializing_if = "Option::is_none")]
    pub before: Option<models::EventSubject>,
    /// What it became. Absent for a deletion.
    #[serde(rename = "after", skip_serializing_if = "Option::is_none")]
    pub after: Option<models::EventSubject>,
}

/// The answer to a probe.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Health {
    #[serde(rename = "status")]
    pub status: models::HealthStatus,
}

/// Always `ok`. A probe that fails gets an `ErrorResponse` instead.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum HealthStatus {
    #[serde(rename = "ok")]
    Ok,
}

impl From<HealthStatus> for &'static str {
    fn from(value: HealthStatus) -> Self {
        match value {
            HealthStatus::Ok => "ok",
        }
    }
}

/// A window, step by step.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct History {
    /// Oldest first, empty steps included. Steps start at round times, so the first and last may be shorter.
    #[serde(rename = "points")]
    pub points: Vec<models::Point>,
}

/// A key and its block.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct KeyBlock {
    #[serde(rename = "key")]
    pub key: models::Key,
    /// Why the key is blocked.
    #[serde(rename = "reason", skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// When it ends, and `standing` returns if there is one. Absent means never.
    #[serde(rename = "until", skip_serializing_if = "Option::is_none")]
    pub until: Option<models::Time>,
    #[serde(rename = "standing", skip_serializing_if = "Option::is_none")]
    pub standing: Option<models::StandingBlock>,
}

/// A key, and the limits that it has in place of its control's.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct KeyOverride {
    #[serde(rename = "key")]
    pub key: models::Key,
    /// The highest sum in the window.
    #[serde(rename = "maxSum", skip_serializing_if = "Option::is_none")]
    pub max_sum: Option<models::FigureText>,
    /// The most transactions in the window.
    #[serde(rename = "maxCount", skip_serializing_if = "Option::is_none")]
    pub max_count: Option<models::Count>,
    #[serde(rename = "maxDistinct", skip_serializing_if = "Option::is_none")]
    pub max_distinct: Option<models::DistinctCeiling>,
    /// The highest amount of one transaction.
    #[serde(rename = "maxAmount", skip_serializing_if = "Option::is_none")]
    pub max_amount: Option<models::FigureText>,
    /// A payment needs one of these keys of each kind that is listed. It needs no window, and applies to zero too.
    #[serde(rename = "allowOnly", skip_serializing_if = "Option::is_none")]
    pub allow_only: Option<Vec<models::Key>>,
    /// A payment may have none of these keys. An empty list denies none.
    #[serde(rename = "denyAny", skip_serializing_if = "Option::is_none")]
    pub deny_any: Option<Vec<models::Key>>,
    #[serde(rename = "startDay", skip_serializing_if = "Option::is_none")]
    pub start_day: Option<models::StartDay>,
    /// The time zone in place of the calendar's.
    #[serde(rename = "timeZone", skip_serializing_if = "Option::is_none")]
    pub time_zone: Option<String>,
    /// When it ends, and `standing` returns if there is one. Absent means never.
    #[serde(rename = "until", skip_serializing_if = "Option::is_none")]
    pub until: Option<models::Time>,
    #[serde(rename = "standing", skip_serializing_if = "Option::is_none")]
    pub standing: Option<models::StandingOverride>,
}

/// A key, and its other limits as an `OverrideRequest` has them.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct KeyOverrideRequest {
    #[serde(rename = "key")]
    pub key: models::Key,
    /// The highest sum in the window.
    #[serde(rename = "maxSum", skip_serializing_if = "Option::is_none")]
    pub max_sum: Option<models::Amount>,
    /// The most transactions in the window.
    #[serde(rename = "maxCount", skip_serializing_if = "Option::is_none")]
    pub max_count: Option<models::Count>,
    /// The most distinct keys in the window.
    #[serde(rename = "maxDistinct", skip_serializing_if = "Option::is_none")]
    pub max_distinct: Option<models::MaxDistinctOverride>,
    /// The highest amount of one transaction.
    #[serde(rename = "maxAmount", skip_serializing_if = "Option::is_none")]
    pub max_amount: Option<models::Amount>,
    /// A payment needs one of these keys of each kind that is listed. It needs no window, and applies to zero too.
    #[serde(rename = "allowOnly", skip_serializing_if = "Option::is_none")]
    pub allow_only: Option<Vec<models::Key>>,
    /// A payment may have none of these keys. An empty list denies none.
    #[serde(rename = "denyAny", skip_serializing_if = "Option::is_none")]
    pub deny_any: Option<Vec<models::Key>>,
    /// In place of the calendar's. Only an override without `until` can have it.
    #[serde(rename = "startDay", skip_serializing_if = "Option::is_none")]
    pub start_day: Option<models::StartDay>,
    /// An IANA time zone, in place of the calendar's. Only an override without `until` can have it.
    #[serde(rename = "timeZone", skip_serializing_if = "Option::is_none")]
    pub time_zone: Option<String>,
    #[serde(rename = "until", skip_serializing_if = "Option::is_none")]
    pub until: Option<models::Until>,
}

/// The sum, average, maximum, minimum and count of one key.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct KeyStatistics {
    #[serde(rename = "key")]
    pub key: models::Key,
    /// The total of the amounts.
    #[serde(rename = "sum")]
    pub sum: models::Figure,
    /// The sum divided by the count, rounded half to even at 9 places.
    #[serde(rename = "avg")]
    pub avg: models::Figure,
    /// The largest amount.
    #[serde(rename = "max")]
    pub max: models::Figure,
    /// The smallest amount.
    #[serde(rename = "min")]
    pub min: models::Figure,
    #[serde(rename = "count")]
    pub count: models::Count,
}

/// What a key has used, and what it has left.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct KeyStatus {
    #[serde(rename = "block", skip_serializing_if = "Option::is_none")]
    pub block: Option<models::Block>,
    /// What is used and left under each control that can apply to the key, ordered by name.
    #[serde(rename = "controls")]
    pub controls: Vec<models::Standing>,
}

/// A limit on one key, or on the total, **within the transaction's currency**. It is exceeded if the window with this transaction in it would be above `maxSum` or `maxCount`; reaching one exactly is allowed.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Limit {
    /// One of the transaction's `keys`. Without it, the limit applies to the total.
    #[serde(rename = "key", skip_serializing_if = "Option::is_none")]
    pub key: Option<models::Key>,
    #[serde(rename = "window", skip_serializing_if = "Option::is_none")]
    pub window: Option<models::LimitWindow>,
    /// The highest sum. A refund lowers the sum, and never exceeds this limit.
    #[serde(rename = "maxSum", skip_serializing_if = "Option::is_none")]
    pub max_sum: Option<models::Amount>,
    /// The most transactions.
    #[serde(rename = "maxCount", skip_serializing_if = "Option::is_none")]
    pub max_count: Option<models::Count>,
}

/// How one limit fared.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct LimitResult {
    /// The window with this transaction in it is, or would be, above the limit.
    #[serde(rename = "exceeded")]
    pub exceeded: bool,
    /// The figures of the limit's window after this check.
    #[serde(rename = "statistics")]
    pub statistics: models::Statistics,
}

/// For each limit that comes from an override, the key that has that override. The others come from the control. It is only in `GET /keys/{key}`.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct LimitSources {
    #[serde(rename = "maxSum", skip_serializing_if = "Option::is_none")]
    pub max_sum: Option<models::Key>,
    #[serde(rename = "maxCount", skip_serializing_if = "Option::is_none")]
    pub max_count: Option<models::Key>,
    #[serde(rename = "maxDistinct", skip_serializing_if = "Option::is_none")]
    pub max_distinct: Option<models::Key>,
    #[serde(rename = "maxAmount", skip_serializing_if = "Option::is_none")]
    pub max_amount: Option<models::Key>,
    #[serde(rename = "allowOnly", skip_serializing_if = "Option::is_none")]
    pub allow_only: Option<models::Key>,
    #[serde(rename = "denyAny", skip_serializing_if = "Option::is_none")]
    pub deny_any: Option<models::Key>,
    #[serde(rename = "startDay", skip_serializing_if = "Option::is_none")]
    pub start_day: Option<models::Key>,
    #[serde(rename = "timeZone", skip_serializing_if = "Option::is_none")]
    pub time_zone: Option<models::Key>,
}

/// A limit on how many distinct keys of one kind the window holds.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MaxDistinct {
    #[serde(rename = "of")]
    pub of: models::Kind,
    #[serde(rename = "max")]
    pub max: models::DistinctCount,
}

/// Another value for a control's `maxDistinct`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct MaxDistinctOverride {
    /// If it is given, it must be the control's.
    #[serde(rename = "of", skip_serializing_if = "Option::is_none")]
    pub of: Option<models::Kind>,
    #[serde(rename = "max")]
    pub max: models::DistinctCount,
}

/// Metrics in the Prometheus text format.
pub type Metrics = String;

/// `enforce` denies a transaction that exceeds the control. `shadow` is for trying a control out: it only reports `exceeded`, so the transaction goes through and is counted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mode {
    #[serde(rename = "enforce")]
    Enforce,
    #[serde(rename = "shadow")]
    Shadow,
}

impl From<Mode> for &'static str {
    fn from(value: Mode) -> Self {
        match value {
            Mode::Enforce => "enforce",
            Mode::Shadow => "shadow",
        }
    }
}

/// The limits that a key has in place of its control's.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Override {
    /// The highest sum in the window.
    #[serde(rename = "maxSum", skip_serializing_if = "Option::is_none")]
    pub max_sum: Option<models::FigureText>,
    /// The most transactions in the window.
    #[serde(rename = "maxCount", skip_serializing_if = "Option::is_none")]
    pub max_count: Option<models::Count>,
    #[serde(rename = "maxDistinct", skip_serializing_if = "Option::is_none")]
    pub max_distinct: Option<models::DistinctCeiling>,
    /// The highest amount of one transaction.
    #[serde(rename = "maxAmount", skip_serializing_if = "Option::is_none")]
    pub max_amount: Option<models::FigureText>,
    /// A payment needs one of these keys of each kind that is listed. It needs no window, and applies to zero too.
    #[serde(rename = "allowOnly", skip_serializing_if = "Option::is_none")]
    pub allow_only: Option<Vec<models::Key>>,
    /// A payment may have none of these keys. An empty list denies none.
    #[serde(rename = "denyAny", skip_serializing_if = "Option::is_none")]
    pub deny_any: Option<Vec<models::Key>>,
    #[serde(rename = "startDay", skip_serializing_if = "Option::is_none")]
    pub start_day: Option<models::StartDay>,
    /// The time zone in place of the calendar's.
    #[serde(rename = "timeZone", skip_serializing_if = "Option::is_none")]
    pub time_zone: Option<String>,
    /// When it ends, and `standing` returns if there is one. Absent means never.
    #[serde(rename = "until", skip_serializing_if = "Option::is_none")]
    pub until: Option<models::Time>,
    #[serde(rename = "standing", skip_serializing_if = "Option::is_none")]
    pub standing: Option<models::StandingOverride>,
}

/// Overrides of one control.
pub type OverrideList = Vec<models::KeyOverrideRequest>;

/// One page of overrides.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct OverridePage {
    /// Ordered by key.
    #[serde(rename = "overrides")]
    pub overrides: Vec<models::KeyOverride>,
    /// Send it as `after` to get the next page. The last page has none.
    #[serde(rename = "next", skip_serializing_if = "Option::is_none")]
    pub next: Option<models::Key>,
}

/// Other limits for one key. It needs at least one, and replaces only those that it names. The control must have those that start with `max`. `null` in an optional field means absent.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct OverrideRequest {
    /// The highest sum in the window.
    #[serde(rename = "maxSum", skip_serializing_if = "Option::is_none")]
    pub max_sum: Option<models::Amount>,
    /// The most transactions in the window.
    #[serde(rename = "maxCount", skip_serializing_if = "Option::is_none")]
    pub max_count: Option<models::Count>,
    /// The most distinct keys in the window.
    #[serde(rename = "maxDistinct", skip_serializing_if = "Option::is_none")]
    pub max_distinct: Option<models::MaxDistinctOverride>,
    /// The highest amount of one transaction.
    #[serde(rename = "maxAmount", skip_serializing_if = "Option::is_none")]
    pub max_amount: Option<models::Amount>,
    /// A payment needs one of these keys of each kind that is listed. It needs no window, and applies to zero too.
    #[serde(rename = "allowOnly", skip_serializing_if = "Option::is_none")]
    pub allow_only: Option<Vec<models::Key>>,
    /// A payment may have none of these keys. An empty list denies none.
    #[serde(rename = "denyAny", skip_serializing_if = "Option::is_none")]
    pub deny_any: Option<Vec<models::Key>>,
    /// In place of the calendar's. Only an override without `until` can have it.
    #[serde(rename = "startDay", skip_serializing_if = "Option::is_none")]
    pub start_day: Option<models::StartDay>,
    /// An IANA time zone, in place of the calendar's. Only an override without `until` can have it.
    #[serde(rename = "timeZone", skip_serializing_if = "Option::is_none")]
    pub time_zone: Option<String>,
    #[serde(rename = "until", skip_serializing_if = "Option::is_none")]
    pub until: Option<models::Until>,
}

/// A transaction in the ledger, and what has become of it.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Payment {
    /// Absent if it had none of its own.
    #[serde(rename = "id", skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// When it counts, which is its `timestamp` or else its arrival.
    #[serde(rename = "time")]
    pub time: models::Time,
    #[serde(rename = "status")]
    pub status: models::PaymentStatus,
    /// What was first asked. Zero while it is `awaited`.
    #[serde(rename = "amount")]
    pub amount: models::FigureText,
    /// What it counts for now. With both `key` and `control`, what it adds to that `sum`.
    #[serde(rename = "counted")]
    pub counted: models::FigureText,
    #[serde(rename = "currency", skip_serializing_if = "Option::is_none")]
    pub currency: Option<models::Currency>,
    /// Its keys, but for those that have been erased.
    #[serde(rename = "keys")]
    pub keys: Vec<models::Key>,
    /// For a denied increment, the payment that it would have raised. An allowed one is in that one's `history`, and is listed too only with `after`.
    #[serde(rename = "increments", skip_serializing_if = "Option::is_none")]
    pub increments: Option<String>,
    /// When it expires, while it is `held`.
    #[serde(rename = "holdEndsAt", skip_serializing_if = "Option::is_none")]
    pub hold_ends_at: Option<models::Time>,
    /// The controls that denied it, sorted, with `@block` for a block. `/denials` has their figures.
    #[serde(rename = "deniedBy", skip_serializing_if = "Option::is_none")]
    pub denied_by: Option<Vec<models::DeniedBy>>,
    /// Only with `after`. This denial came to count all the same, under a later entry with its id.
    #[serde(rename = "overruled", skip_serializing_if = "Option::is_none")]
    pub overruled: Option<bool>,
    /// Only with `after`. It had keys that `keys` lacks.
    #[serde(rename = "erased", skip_serializing_if = "Option::is_none")]
    pub erased: Option<bool>,
    /// Only with `after`. Those of its keys that have been reset since.
    #[serde(rename = "resets", skip_serializing_if = "Option::is_none")]
    pub resets: Option<Vec<models::PaymentKeyReset>>,
    /// Oldest first. Of its captures without an `eventId`, the latest 100 are kept.
    #[serde(rename = "history")]
    pub history: Vec<models::PaymentEvent>,
}

/// One thing that happened to a payment.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct PaymentEvent {
    #[serde(rename = "type")]
    pub r_type: models::PaymentEventType,
    /// When the server learnt of it, or when the hold ended.
    #[serde(rename = "time")]
    pub time: models::Time,
    /// What was allowed, denied, cleared or reversed. For a capture it is the total so far.
    #[serde(rename = "amount", skip_serializing_if = "Option::is_none")]
    pub amount: Option<models::FigureText>,
    /// That of a clearing or a reversal, or the id of an increment.
    #[serde(rename = "eventId", skip_serializing_if = "Option::is_none")]
    pub event_id: Option<String>,
    /// Whether a clearing ended the hold.
    #[serde(rename = "final", skip_serializing_if = "Option::is_none")]
    pub r_final: Option<bool>,
    /// The increment that a reversal took back.
    #[serde(rename = "increment", skip_serializing_if = "Option::is_none")]
    pub increment: Option<String>,
    /// Only with `after`. Events took effect in the order of these, read as whole numbers.
    #[serde(rename = "cursor", skip_serializing_if = "Option::is_none")]
    pub cursor: Option<models::Cursor>,
    /// Only with `after`. The increment had a `holdFor`.
    #[serde(rename = "renews", skip_serializing_if = "Option::is_none")]
    pub renews: Option<bool>,
}

/// A payment begins with `transaction.allowed`, `.denied` or `.forced`, or with `.recorded` if it was sent without asking the controls. A capture and a void that have an `eventId` are `.cleared` and `.reversed`. A hold that had expired only by a wrong clock is `.reinstated`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum PaymentEventType {
    #[serde(rename = "transaction.allowed")]
    TransactionAllowed,
    #[serde(rename = "transaction.denied")]
    TransactionDenied,
    #[serde(rename = "transaction.recorded")]
    TransactionRecorded,
    #[serde(rename = "transaction.forced")]
    TransactionForced,
    #[serde(rename = "transaction.incremented")]
    TransactionIncremented,
    #[serde(rename = "transaction.cleared")]
    TransactionCleared,
    #[serde(rename = "transaction.reversed")]
    TransactionReversed,
    #[serde(rename = "transaction.captured")]
    TransactionCaptured,
    #[serde(rename = "transaction.voided")]
    TransactionVoided,
    #[serde(rename = "transaction.expired")]
    TransactionExpired,
    #[serde(rename = "transaction.reinstated")]
    TransactionReinstated,
}

impl From<PaymentEventType> for &'static str {
    fn from(value: PaymentEventType) -> Self {
        match value {
            PaymentEventType::TransactionAllowed => "transaction.allowed",
            PaymentEventType::TransactionDenied => "transaction.denied",
            PaymentEventType::TransactionRecorded => "transaction.recorded",
            PaymentEventType::TransactionForced => "transaction.forced",
            PaymentEventType::TransactionIncremented => "transaction.incremented",
            PaymentEventType::TransactionCleared => "transaction.cleared",
            PaymentEventType::TransactionReversed => "transaction.reversed",
            PaymentEventType::TransactionCaptured => "transaction.captured",
            PaymentEventType::TransactionVoided => "transaction.voided",
            PaymentEventType::TransactionExpired => "transaction.expired",
            PaymentEventType::TransactionReinstated => "transaction.reinstated",
        }
    }
}

/// The latest reset of a key's counters. Earlier ones are not kept.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct PaymentKeyReset {
    #[serde(rename = "key")]
    pub key: models::Key,
    /// Its place among the events.
    #[serde(rename = "cursor")]
    pub cursor: models::Cursor,
}

/// One page of the ledger.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct PaymentPage {
    /// By their arrival, newest first, or with `after` oldest first. It may be short or empty though more follow.
    #[serde(rename = "transactions")]
    pub transactions: Vec<models::Payment>,
    /// Send it as `before` to get the next page, or as `after` if this one had that. The last page has none.
    #[serde(rename = "next", skip_serializing_if = "Option::is_none")]
    pub next: Option<models::Cursor>,
    /// Only with `after`. Send the first page's as `before` with the others, and all show the events up to one moment.
    #[serde(rename = "end", skip_serializing_if = "Option::is_none")]
    pub end: Option<models::Cursor>,
    /// Only with `after`. Of what arrived earlier, only open holds are kept.
    #[serde(rename = "since", skip_serializing_if = "Option::is_none")]
    pub since: Option<models::Time>,
    /// Only with `after`, and if any denial has been dropped. Those from this time on are all kept.
    #[serde(rename = "denialsSince", skip_serializing_if = "Option::is_none")]
    pub denials_since: Option<models::Time>,
}

/// `held` counts until `holdEndsAt`, unless it is captured or voided first. `counted` counts for good. `voided`, `expired` and `denied` do not count, except in controls that count `attempts`. `awaited` has had only clearings or reversals so far.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum PaymentStatus {
    #[serde(rename = "held")]
    Held,
    #[serde(rename = "counted")]
    Counted,
    #[serde(rename = "voided")]
    Voided,
    #[serde(rename = "expired")]
    Expired,
    #[serde(rename = "denied")]
    Denied,
    #[serde(rename = "awaited")]
    Awaited,
}

impl From<PaymentStatus> for &'static str {
    fn from(value: PaymentStatus) -> Self {
        match value {
            PaymentStatus::Held => "held",
            PaymentStatus::Counted => "counted",
            PaymentStatus::Voided => "voided",
            PaymentStatus::Expired => "expired",
            PaymentStatus::Denied => "denied",
            PaymentStatus::Awaited => "awaited",
        }
    }
}

/// Each is within 1% of a real amount: for p99, that at position ⌊0.99 × (count − 1)⌋ in ascending order, counting from zero. So with few transactions, p99 can be far below the maximum. All are zero when the window is empty.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Percentiles {
    #[serde(rename = "count")]
    pub count: models::Count,
    /// The median.
    #[serde(rename = "p50")]
    pub p50: models::Figure,
    /// The 90th percentile.
    #[serde(rename = "p90")]
    pub p90: models::Figure,
    /// The 95th percentile.
    #[serde(rename = "p95")]
    pub p95: models::Figure,
    /// The 99th percentile.
    #[serde(rename = "p99")]
    pub p99: models::Figure,
}

/// The sum, average, maximum, minimum and count of the transactions with `start ≤ timestamp < end`. All are zero if there are none.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Point {
    /// The first instant, in epoch milliseconds.
    #[serde(rename = "start")]
    pub start: models::Instant,
    /// The first instant after it.
    #[serde(rename = "end")]
    pub end: models::Instant,
    /// The total of the amounts.
    #[serde(rename = "sum")]
    pub sum: models::Figure,
    /// The sum divided by the count, rounded half to even at 9 places.
    #[serde(rename = "avg")]
    pub avg: models::Figure,
    /// The largest amount.
    #[serde(rename = "max")]
    pub max: models::Figure,
    /// The smallest amount.
    #[serde(rename = "min")]
    pub min: models::Figure,
    #[serde(rename = "count")]
    pub count: models::Count,
}

/// What to rank keys by.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ranking {
    #[serde(rename = "sum")]
    Sum,
    #[serde(rename = "count")]
    Count,
}

impl From<Ranking> for &'static str {
    fn from(value: Ranking) -> Self {
        match value {
            Ranking::Sum => "sum",
            Ranking::Count => "count",
        }
    }
}

/// The limit that is exceeded, `currency` for a currency that the control denies, or `missingKey` for a key that it requires.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reason {
    #[serde(rename = "maxSum")]
    MaxSum,
    #[serde(rename = "maxCount")]
    MaxCount,
    #[serde(rename = "maxDistinct")]
    MaxDistinct,
    #[serde(rename = "maxAmount")]
    MaxAmount,
    #[serde(rename = "currency")]
    Currency,
    #[serde(rename = "allowOnly")]
    AllowOnly,
    #[serde(rename = "denyAny")]
    DenyAny,
    #[serde(rename = "missingKey")]
    MissingKey,
}

impl From<Reason> for &'static str {
    fn from(value: Reason) -> Self {
        match value {
            Reason::MaxSum => "maxSum",
            Reason::MaxCount => "maxCount",
            Reason::MaxDistinct => "maxDistinct",
            Reason::MaxAmount => "maxAmount",
            Reason::Currency => "currency",
            Reason::AllowOnly => "allowOnly",
            Reason::DenyAny => "denyAny",
            Reason::MissingKey => "missingKey",
        }
    }
}

/// The `id` that a transaction was recorded with, or the `Idempotency-Key` that stood for it, without quotes.
pub type RecordedId = String;

/// What a caller may do. Each role includes those before it, and where no token is needed it is `admin`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    #[serde(rename = "read")]
    Read,
    #[serde(rename = "write")]
    Write,
    #[serde(rename = "operator")]
    Operator,
    #[serde(rename = "admin")]
    Admin,
}

impl From<Role> for &'static str {
    fn from(value: Role) -> Self {
        match value {
            Role::Read => "read",
            Role::Write => "write",
            Role::Operator => "operator",
            Role::Admin => "admin",
        }
    }
}

/// What one key has used and has left under one control. It has figures only for the limits that the control sets. In a denial and in `GET /keys/{key}` it also has the control's `version` and `currency`, and the limits in force.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Standing {
    #[serde(rename = "name")]
    pub name: models::ControlName,
    /// Absent if the control has one counter for all, or its required key is missing.
    #[serde(rename = "key", skip_serializing_if = "Option::is_none")]
    pub key: Option<models::Key>,
    #[serde(rename = "mode")]
    pub mode: models::Mode,
    /// The transaction goes above a limit. In `GET /keys/{key}`, the key is already above one.
    #[serde(rename = "exceeded")]
    pub exceeded: bool,
    /// Why it is exceeded. Absent if it is not.
    #[serde(rename = "reasons", skip_serializing_if = "Option::is_none")]
    pub reasons: Option<Vec<models::Reason>>,
    /// The usage has reached the control's `warnAt`. Absent if it has not, and in the list of denials.
    #[serde(rename = "warning", skip_serializing_if = "Option::is_none")]
    pub warning: Option<bool>,
    /// The sum in the window.
    #[serde(rename = "sum", skip_serializing_if = "Option::is_none")]
    pub sum: Option<models::FigureText>,
    /// What is left of `maxSum`. It is never negative.
    #[serde(rename = "remainingSum", skip_serializing_if = "Option::is_none")]
    pub remaining_sum: Option<models::FigureText>,
    /// The transactions in the window.
    #[serde(rename = "count", skip_serializing_if = "Option::is_none")]
    pub count: Option<models::Count>,
    /// What is left of `maxCount`.
    #[serde(rename = "remainingCount", skip_serializing_if = "Option::is_none")]
    pub remaining_count: Option<models::Count>,
    /// The distinct keys in the window, exact up to 1,000.
    #[serde(rename = "distinct", skip_serializing_if = "Option::is_none")]
    pub distinct: Option<models::Count>,
    /// What is left of `maxDistinct`.
    #[serde(rename = "remainingDistinct", skip_serializing_if = "Option::is_none")]
    pub remaining_distinct: Option<models::Count>,
    /// When a calendar window starts again from zero.
    #[serde(rename = "resetsAt", skip_serializing_if = "Option::is_none")]
    pub resets_at: Option<models::Time>,
    /// When everything that a sliding window now counts for the key will have left it, in `GET /keys/{key}`. Absent if nothing is counted.
    #[serde(rename = "clearsAt", skip_serializing_if = "Option::is_none")]
    pub clears_at: Option<models::Time>,
    /// The control's version.
    #[serde(rename = "version", skip_serializing_if = "Option::is_none")]
    pub version: Option<models::Count>,
    /// What the amounts are in.
    #[serde(rename = "currency", skip_serializing_if = "Option::is_none")]
    pub currency: Option<models::Currency>,
    /// The highest sum in the window.
    #[serde(rename = "maxSum", skip_serializing_if = "Option::is_none")]
    pub max_sum: Option<models::FigureText>,
    /// The most transactions in the window.
    #[serde(rename = "maxCount", skip_serializing_if = "Option::is_none")]
    pub max_count: Option<models::Count>,
    #[serde(rename = "maxDistinct", skip_serializing_if = "Option::is_none")]
    pub max_distinct: Option<models::DistinctCeiling>,
    /// The highest amount of one transaction.
    #[serde(rename = "maxAmount", skip_serializing_if = "Option::is_none")]
    pub max_amount: Option<models::FigureText>,
    /// A payment needs one of these keys of each kind that is listed. It needs no window, and applies to zero too.
    #[serde(rename = "allowOnly", skip_serializing_if = "Option::is_none")]
    pub allow_only: Option<Vec<models::Key>>,
    /// A payment may have none of these keys. An empty list denies none.
    #[serde(rename = "denyAny", skip_serializing_if = "Option::is_none")]
    pub deny_any: Option<Vec<models::Key>>,
    #[serde(rename = "startDay", skip_serializing_if = "Option::is_none")]
    pub start_day: Option<models::StartDay>,
    /// The time zone in place of the calendar's.
    #[serde(rename = "timeZone", skip_serializing_if = "Option::is_none")]
    pub time_zone: Option<String>,
    #[serde(rename = "limitsFrom", skip_serializing_if = "Option::is_none")]
    pub limits_from: Option<models::LimitSources>,
    /// The key, or one in `with`, is in the control's `unless`. Absent otherwise, and outside `GET /keys/{key}`.
    #[serde(rename = "exempt", skip_serializing_if = "Option::is_none")]
    pub exempt: Option<bool>,
    /// The key's own override, in `GET /keys/{key}`.
    #[serde(rename = "override", skip_serializing_if = "Option::is_none")]
    pub r_override: Option<models::Override>,
}

/// The block without an end that lies beneath a temporary one, and returns when that ends.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct StandingBlock {
    /// Why the key is blocked.
    #[serde(rename = "reason", skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// The override without an end that lies beneath a temporary one, and returns when that ends.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct StandingOverride {
    /// The highest sum in the window.
    #[serde(rename = "maxSum", skip_serializing_if = "Option::is_none")]
    pub max_sum: Option<models::FigureText>,
    /// The most transactions in the window.
    #[serde(rename = "maxCount", skip_serializing_if = "Option::is_none")]
    pub max_count: Option<models::Count>,
    #[serde(rename = "maxDistinct", skip_serializing_if = "Option::is_none")]
    pub max_distinct: Option<models::DistinctCeiling>,
    /// The highest amount of one transaction.
    #[serde(rename = "maxAmount", skip_serializing_if = "Option::is_none")]
    pub max_amount: Option<models::FigureText>,
    /// A payment needs one of these keys of each kind that is listed. It needs no window, and applies to zero too.
    #[serde(rename = "allowOnly", skip_serializing_if = "Option::is_none")]
    pub allow_only: Option<Vec<models::Key>>,
    /// A payment may have none of these keys. An empty list denies none.
    #[serde(rename = "denyAny", skip_serializing_if = "Option::is_none")]
    pub deny_any: Option<Vec<models::Key>>,
    #[serde(rename = "startDay", skip_serializing_if = "Option::is_none")]
    pub start_day: Option<models::StartDay>,
    /// The time zone in place of the calendar's.
    #[serde(rename = "timeZone", skip_serializing_if = "Option::is_none")]
    pub time_zone: Option<String>,
}

/// The sum, average, maximum, minimum and count of a window. All are zero when it is empty.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Statistics {
    /// The total of the amounts.
    #[serde(rename = "sum")]
    pub sum: models::Figure,
    /// The sum divided by the count, rounded half to even at 9 places.
    #[serde(rename = "avg")]
    pub avg: models::Figure,
    /// The largest amount.
    #[serde(rename = "max")]
    pub max: models::Figure,
    /// The smallest amount.
    #[serde(rename = "min")]
    pub min: models::Figure,
    #[serde(rename = "count")]
    pub count: models::Count,
}

/// One server-sent event.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct StatisticsEvent {
    /// The sum, average, maximum, minimum and count, as JSON.
    #[serde(rename = "data")]
    pub data: String,
}

/// The largest keys of a window.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct TopKeys {
    /// Largest first, and ties by key.
    #[serde(rename = "keys")]
    pub keys: Vec<models::KeyStatistics>,
}

/// One payment, refund or other amount at a point in time. `null` in an optional field means absent.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Transaction {
    #[serde(rename = "amount")]
    pub amount: models::Amount,
    #[serde(rename = "timestamp", skip_serializing_if = "Option::is_none")]
    pub timestamp: Option<models::Timestamp>,
    /// Each currency has its own statistics. Transactions without one have their own too.
    #[serde(rename = "currency", skip_serializing_if = "Option::is_none")]
    pub currency: Option<models::Currency>,
    #[serde(rename = "keys", skip_serializing_if = "Option::is_none")]
    pub keys: Option<models::Keys>,
    /// Your id for it, so that a retry counts once. Without an id, every request counts.
    #[serde(rename = "id", skip_serializing_if = "Option::is_none")]
    pub id: Option<models::Id>,
}

/// A transaction that should count for less, or not at all. `null` in an optional field means absent.
#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct VoidRequest {
    /// The `id` that a transaction was recorded with, or the `Idempotency-Key` that stood for it, without quotes.
    #[serde(rename = "id")]
    pub id: String,
    /// Makes this one reversal. Without `amount` or `increment` it ends the hold, and what was captured stays.
    #[serde(rename = "eventId", skip_serializing_if = "Option::is_none")]
    pub event_id: Option<String>,
    /// With `eventId`, lowers the hold by this much. The rest stays a hold.
    #[serde(rename = "amount", skip_serializing_if = "Option::is_none")]
    pub amount: Option<models::Amount>,
    /// With `eventId`, takes back the increment that has this id, if it has been allowed or ever is.
    #[serde(rename = "increment", skip_serializing_if = "Option::is_none")]
    pub increment: Option<String>,
}
