//! Generated: do not edit.

use crate::models;
use contract::ApiError;

/// The successes of `POST /auth/logout`. Its failures are [`ApiError`]s.
#[must_use]
pub enum EndSessionResponse {
    /// 200: Where to go next. Then the header `Set-Cookie`.
    Ok(models::Logout, Option<String>),
}

/// The successes of `POST /auth/refresh`. Its failures are [`ApiError`]s.
#[must_use]
pub enum RefreshSessionResponse {
    /// 200: The tokens. Then the header `Set-Cookie`.
    Ok(models::Session, Option<String>),
}

/// The successes of `POST /auth/session`. Its failures are [`ApiError`]s.
#[must_use]
pub enum StartSessionResponse {
    /// 200: The tokens. Then the header `Set-Cookie`.
    Ok(models::Session, Option<String>),
}

/// The operations tagged `Sessions`. Arguments have been validated against the contract.
pub trait Sessions {
    /// `POST /auth/logout`: Sign out
    fn end_session(
        &self,
        cookies: models::EndSessionCookies,
        body: models::LogoutInput,
    ) -> impl Future<Output = Result<EndSessionResponse, ApiError>> + Send;

    /// `POST /auth/refresh`: Renew the tokens
    fn refresh_session(
        &self,
        cookies: models::RefreshSessionCookies,
    ) -> impl Future<Output = Result<RefreshSessionResponse, ApiError>> + Send;

    /// `POST /auth/session`: Sign in
    fn start_session(
        &self,
        body: models::SessionInput,
    ) -> impl Future<Output = Result<StartSessionResponse, ApiError>> + Send;
}
