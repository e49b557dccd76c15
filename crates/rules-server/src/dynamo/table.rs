//! The calls to one table. Every read is consistent, so that a console sees what it has just written.

use super::{Condition, Fault, Item, MAX_PAGE_ITEMS};
use aws_sdk_dynamodb::config::retry::RetryConfig;
use aws_sdk_dynamodb::error::BuildError;
use aws_sdk_dynamodb::operation::query::builders::QueryFluentBuilder;
use aws_sdk_dynamodb::types::{
    AttributeValue, Delete, DeleteRequest, Put, ReturnValue, TransactWriteItem, WriteRequest,
};
use aws_sdk_dynamodb::{Client, Config};
use std::time::Duration;

const TRIES_UNDER_CONTENTION: u32 = 6;

pub struct Table {
    pub client: Client,
    pub name: String,
}

/// What one call reads: at most 1 MB, and perhaps nothing.
pub struct Page {
    pub items: Vec<Item>,
    /// The key to go on after. Only its absence shows the end.
    pub next: Option<Item>,
}

impl Page {
    fn new(items: Option<Vec<Item>>, last_key: Option<Item>) -> Self {
        Self { items: items.unwrap_or_default(), next: last_key.filter(|key| !key.is_empty()) }
    }
}

pub enum Change {
    Put(Item, Condition),
    /// Of the item with this key.
    Delete(Item, Condition),
}

/// The SDK's builders have these methods in common, but no trait for them.
macro_rules! on_condition {
    ($builder:expr, $table:expr, $condition:expr) => {
        $builder
            .table_name(&$table.name)
            .set_condition_expression($condition.expression.clone())
            .set_expression_attribute_names($condition.names.clone())
            .set_expression_attribute_values($condition.values.clone())
    };
}

/// Were its reply lost, a second try would fail on what the first had done. Only transactions are safe from that.
macro_rules! send_once {
    ($builder:expr) => {
        $builder
            .customize()
            .config_override(Config::builder().retry_config(RetryConfig::disabled()))
            .send()
    };
}

impl Table {
    /// The names of its key attributes.
    pub async fn describe(&self) -> Result<Vec<String>, Fault> {
        let table = self.client.describe_table().table_name(&self.name).send().await?.table;
        Ok(table
            .iter()
            .flat_map(|table| table.key_schema())
            .map(|key| key.attribute_name.clone())
            .collect())
    }

    pub async fn get(&self, key: Item) -> Result<Option<Item>, Fault> {
        Ok(self
            .client
            .get_item()
            .table_name(&self.name)
            .set_key(Some(key))
            .consistent_read(true)
            .send()
            .await?
            .item)
    }

    /// Every item.
    pub async fn scan(&self) -> Result<Vec<Item>, Fault> {
        let scan = self.client.scan().table_name(&self.name).consistent_read(true);
        Ok(scan.into_paginator().items().send().try_collect().await?)
    }

    /// The `pk` and `sk` of the next items.
    pub async fn scan_keys(&self, after: Option<Item>) -> Result<Page, Fault> {
        let scan = self.client.scan().table_name(&self.name).consistent_read(true);
        let page =
            scan.projection_expression("pk, sk").set_exclusive_start_key(after).send().await?;
        Ok(Page::new(page.items, page.last_evaluated_key))
    }

    /// The next items with this `pk`, in order.
    pub async fn query(&self, pk: &str, after: Option<Item>) -> Result<Page, Fault> {
        let query = self.partition(pk).limit(MAX_PAGE_ITEMS);
        let page = query.set_exclusive_start_key(after).send().await?;
        Ok(Page::new(page.items, page.last_evaluated_key))
    }

    /// Up to `limit` keys with this `pk`, from the last backwards. Empty only if there are none.
    pub async fn last_keys(&self, pk: &str, limit: i32) -> Result<Vec<Item>, Fault> {
        let query = self.partition(pk).projection_expression("pk, sk").scan_index_forward(false);
        let mut pages = query.into_paginator().page_size(limit).send();
        while let Some(page) = pages.try_next().await? {
            if let Some(keys) = page.items.filter(|keys| !keys.is_empty()) {
                return Ok(keys);
            }
        }
        Ok(Vec::new())
    }

    fn partition(&self, pk: &str) -> QueryFluentBuilder {
        self.client
            .query()
            .table_name(&self.name)
            .consistent_read(true)
            .key_condition_expression("pk = :pk")
            .expression_attribute_values(":pk", AttributeValue::S(pk.to_owned()))
    }

    /// Gives the keys that DynamoDB left unprocessed, which it reports as a success.
    pub async fn delete_batch(&self, keys: &[Item]) -> Result<Vec<Item>, Fault> {
        let request = |key: &Item| {
            let delete = DeleteRequest::builder().set_key(Some(key.clone())).build()?;
            Ok(WriteRequest::builder().delete_request(delete).build())
        };
        let requests = keys.iter().map(request).collect::<Result<_, BuildError>>();
        let batch = self
            .client
            .batch_write_item()
            .request_items(&self.name, requests.map_err(Fault::malformed)?);
        let unprocessed = batch.send().await?.unprocessed_items.unwrap_or_default().into_values();
        Ok(unprocessed.flatten().filter_map(|left| Some(left.delete_request?.key)).collect())
    }

    /// Sets one attribute, and gives the whole item.
    pub async fn set(
        &self,
        key: Item,
        name: &str,
        value: AttributeValue,
        condition: Condition,
    ) -> Result<Item, Fault> {
        let update = on_condition!(self.client.update_item(), self, condition)
            .set_key(Some(key))
            .update_expression("SET #name = :value")
            .expression_attribute_names("#name", name)
            .expression_attribute_values(":value", value)
            .return_values(ReturnValue::AllNew);
        despite_contention(|| async {
            Ok(send_once!(update.clone()).await?.attributes.unwrap_or_default())
        })
        .await
    }

    /// Makes all the changes or none. No two may be to the same item.
    pub async fn write(&self, changes: &[Change]) -> Result<(), Fault> {
        despite_contention(|| self.try_write(changes)).await
    }

    async fn try_write(&self, changes: &[Change]) -> Result<(), Fault> {
        match changes {
            [] => {}
            [Change::Put(item, condition)] => {
                let put = on_condition!(self.client.put_item(), self, condition);
                send_once!(put.set_item(Some(item.clone()))).await?;
            }
            [Change::Delete(key, condition)] => {
                let delete = on_condition!(self.client.delete_item(), self, condition);
                send_once!(delete.set_key(Some(key.clone()))).await?;
            }
            _ => {
                let parts =
                    changes.iter().map(|change| self.part(change)).collect::<Result<_, _>>()?;
                self.client.transact_write_items().set_transact_items(Some(parts)).send().await?;
            }
        }
        Ok(())
    }

    fn part(&self, change: &Change) -> Result<TransactWriteItem, Fault> {
        let part = TransactWriteItem::builder();
        let part = match change {
            Change::Put(item, condition) => on_condition!(Put::builder(), self, condition)
                .set_item(Some(item.clone()))
                .build()
                .map(|put| part.put(put)),
            Change::Delete(key, condition) => on_condition!(Delete::builder(), self, condition)
                .set_key(Some(key.clone()))
                .build()
                .map(|delete| part.delete(delete)),
        };
        Ok(part.map_err(Fault::malformed)?.build())
    }
}

/// Waits for a random time, whose bound doubles with each setback in a row up to 1.3 seconds.
pub async fn back_off(setbacks: u32) {
    if setbacks > 0 {
        tokio::time::sleep(Duration::from_millis(fastrand::u64(..20 << setbacks.min(6)))).await;
    }
}

async fn despite_contention<T, F: Future<Output = Result<T, Fault>>>(
    call: impl Fn() -> F,
) -> Result<T, Fault> {
    for tries in 1..TRIES_UNDER_CONTENTION {
        match call().await {
            Err(fault) if fault.is_contention() => back_off(tries).await,
            outcome => return outcome,
        }
    }
    call().await
}
