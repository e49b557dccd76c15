//! Reads.

use super::Handlers;
use contract::ApiError;
use stats_api::apis::statistics::{
    GetDecimalStatisticsResponse, GetStatisticsResponse, Statistics,
};
use stats_api::models::{self, Figure, FigureText};

impl Statistics for Handlers {
    async fn get_statistics(&self) -> Result<GetStatisticsResponse, ApiError> {
        let summary = self.store.read(self.window).map_err(ApiError::internal)?;
        Ok(GetStatisticsResponse::Ok(models::Statistics {
            sum: Figure(summary.sum()),
            avg: Figure(summary.avg()),
            max: Figure(summary.max().into()),
            min: Figure(summary.min().into()),
            count: summary.count(),
        }))
    }

    async fn get_decimal_statistics(&self) -> Result<GetDecimalStatisticsResponse, ApiError> {
        let summary = self.store.read(self.window).map_err(ApiError::internal)?;
        Ok(GetDecimalStatisticsResponse::Ok(models::DecimalStatistics {
            sum: FigureText(summary.sum()),
            avg: FigureText(summary.avg()),
            max: FigureText(summary.max().into()),
            min: FigureText(summary.min().into()),
            count: summary.count(),
        }))
    }
}
