//! Reads.

use super::{Handlers, figures};
use contract::ApiError;
use stats_api::apis::statistics::{
    GetDecimalStatisticsResponse, GetStatisticsResponse, Statistics,
};
use stats_api::models::{Currency, Duration, GetDecimalStatisticsQuery, GetStatisticsQuery};
use window::{Scope, Summary};

impl Statistics for Handlers {
    async fn get_statistics(
        &self,
        query: GetStatisticsQuery,
    ) -> Result<GetStatisticsResponse, ApiError> {
        let summary = self.read(query.key, query.currency, query.window)?;
        Ok(GetStatisticsResponse::Ok(figures::as_numbers(&summary)))
    }

    async fn get_decimal_statistics(
        &self,
        query: GetDecimalStatisticsQuery,
    ) -> Result<GetDecimalStatisticsResponse, ApiError> {
        let summary = self.read(query.key, query.currency, query.window)?;
        Ok(GetDecimalStatisticsResponse::Ok(figures::as_strings(&summary)))
    }
}

impl Handlers {
    fn read(
        &self,
        key: Option<String>,
        currency: Option<Currency>,
        window: Option<Duration>,
    ) -> Result<Summary, ApiError> {
        let scope = Scope { currency: currency.map(|currency| currency.0), key: key.as_deref() };
        self.look(|engine| engine.read(scope, self.window_or_default(window)))
    }
}
