//! Reads.

use super::{Handlers, Query, errors, figures, look, usage};
use contract::ApiError;
use stats_api::apis::statistics::{
    GetControlStatisticsResponse, GetCurrenciesResponse, GetDecimalStatisticsResponse,
    GetHistoryResponse, GetPercentilesResponse, GetStatisticsResponse, GetTopKeysResponse,
    Statistics, StreamStatisticsResponse,
};
use stats_api::models::{self, Count, Parsed};
use std::cmp::Reverse;
use window::{Ranking, Summary, TopQuery};

const DEFAULT_TOP_KEYS: usize = 10;

impl Statistics for Handlers {
    async fn get_statistics(
        &self,
        query: models::GetStatisticsQuery,
    ) -> Result<GetStatisticsResponse, ApiError> {
        let summary = self.read(self.query(query.key, query.currency, query.window)).await?;
        Ok(GetStatisticsResponse::Ok(figures::as_numbers(&summary)))
    }

    async fn get_decimal_statistics(
        &self,
        query: models::GetDecimalStatisticsQuery,
    ) -> Result<GetDecimalStatisticsResponse, ApiError> {
        let summary = self.read(self.query(query.key, query.currency, query.window)).await?;
        Ok(GetDecimalStatisticsResponse::Ok(figures::as_strings(&summary)))
    }

    async fn stream_statistics(
        &self,
        query: models::StreamStatisticsQuery,
    ) -> Result<StreamStatisticsResponse, ApiError> {
        let events =
            self.feeds.subscribe(self.query(query.key, query.currency, query.window)).await?;
        Ok(StreamStatisticsResponse::Ok(events))
    }

    async fn get_history(
        &self,
        query: models::GetHistoryQuery,
    ) -> Result<GetHistoryResponse, ApiError> {
        let (step, query) =
            (query.step.map(|step| step.0), self.query(query.key, query.currency, query.window));
        let read = self.store.read(|engine| engine.history(query.scope(), query.window, step));
        let points = read.await.map_err(errors::unavailable)?.map_err(errors::no_history)?;
        Ok(GetHistoryResponse::Ok(models::History {
            points: points.iter().map(figures::of_point).collect(),
        }))
    }

    async fn get_percentiles(
        &self,
        query: models::GetPercentilesQuery,
    ) -> Result<GetPercentilesResponse, ApiError> {
        let Query { currency, window, .. } = self.query(None, query.currency, query.window);
        let distribution =
            look(&self.store, |engine| engine.distribution(currency, window)).await?;
        Ok(GetPercentilesResponse::Ok(figures::percentiles(&distribution)))
    }

    async fn get_top_keys(
        &self,
        query: models::GetTopKeysQuery,
    ) -> Result<GetTopKeysResponse, ApiError> {
        let Query { currency, window, .. } = self.query(None, query.currency, query.window);
        let by = match query.by {
            None | Some(models::Ranking::Sum) => Ranking::Sum,
            Some(models::Ranking::Count) => Ranking::Count,
        };
        let limit = query.limit.map_or(DEFAULT_TOP_KEYS, |limit| limit.0 as usize);
        let query =
            TopQuery { currency, prefix: query.prefix.unwrap_or_default(), window, by, limit };
        let keys = self.store.top(query).await.map_err(errors::no_top)?;
        Ok(GetTopKeysResponse::Ok(models::TopKeys {
            keys: keys.into_iter().map(figures::of_key).collect(),
        }))
    }

    async fn get_currencies(
        &self,
        query: models::GetCurrenciesQuery,
    ) -> Result<GetCurrenciesResponse, ApiError> {
        let (key, window) = (query.key.as_deref(), self.window_or_default(query.window));
        let (mut totals, retention) = look(&self.store, |engine| {
            engine.by_currency(key, window).map(|totals| (totals, engine.config().retention))
        })
        .await?;
        totals.sort_by_key(|(_, summary)| Reverse(summary.count()));
        let counted = totals.into_iter().map(|(currency, summary)| models::CurrencyCount {
            currency: currency.map(Parsed),
            count: Count(summary.count()),
        });
        Ok(GetCurrenciesResponse::Ok(models::Currencies {
            currencies: counted.collect(),
            window_millis: Count(window.millis().unsigned_abs()),
            retention_millis: Count(retention.millis().unsigned_abs()),
        }))
    }

    async fn get_control_statistics(&self) -> Result<GetControlStatisticsResponse, ApiError> {
        let tallies = self.view(|view| view.tallies()).await?;
        Ok(GetControlStatisticsResponse::Ok(models::ControlStatistics {
            controls: tallies.into_iter().map(usage::control_tally).collect(),
        }))
    }
}

impl Handlers {
    async fn read(&self, query: Query) -> Result<Summary, ApiError> {
        look(&self.store, |engine| engine.read(query.scope(), query.window)).await
    }
}
