//! Signing in and out. The refresh token goes only into a cookie that scripts cannot read.

use super::Handlers;
use crate::cognito::{Cognito, Tokens};
use axum::http::StatusCode;
use contract::ApiError;
use rules_api::apis::sessions::{
    EndSessionResponse, RefreshSessionResponse, Sessions, StartSessionResponse,
};
use rules_api::models::{self, ErrorCode, Session};

/// How long Cognito's refresh tokens last by default.
const COOKIE_SECONDS: u32 = 30 * 24 * 60 * 60;

impl Sessions for Handlers {
    async fn start_session(
        &self,
        body: models::SessionInput,
    ) -> Result<StartSessionResponse, ApiError> {
        let granted =
            self.cognito()?.redeem(body.code, body.redirect_uri, body.code_verifier).await;
        session(
            StartSessionResponse::Ok,
            granted,
            "the code is used or expired, or was given for another redirectUri or codeVerifier",
        )
    }

    async fn refresh_session(
        &self,
        cookies: models::RefreshSessionCookies,
    ) -> Result<RefreshSessionResponse, ApiError> {
        let granted = match cookies.refresh_token.filter(|token| !token.is_empty()) {
            Some(token) => self.cognito()?.refresh(token).await,
            None => Ok(None),
        };
        session(RefreshSessionResponse::Ok, granted, "there is no session, or it has ended")
    }

    async fn end_session(
        &self,
        cookies: models::EndSessionCookies,
        body: models::LogoutInput,
    ) -> Result<EndSessionResponse, ApiError> {
        let cognito = self.cognito()?;
        // The user must be able to sign out while Cognito is away.
        if let Some(token) = cookies.refresh_token
            && let Err(error) = cognito.revoke(token).await
        {
            tracing::warn!("could not revoke a refresh token: {error}");
        }
        Ok(EndSessionResponse::Ok(
            models::Logout { logout_url: cognito.logout_url(&body.return_to) },
            Some(cookie("", 0)),
        ))
    }
}

impl Handlers {
    fn cognito(&self) -> Result<&Cognito, ApiError> {
        self.cognito.as_ref().ok_or_else(|| {
            ApiError::bad_request("this server runs with --no-auth, so it has no sessions")
        })
    }
}

fn session<T>(
    response: fn(Session, Option<String>) -> T,
    granted: anyhow::Result<Option<Tokens>>,
    refusal: &str,
) -> Result<T, ApiError> {
    let refused = || {
        ApiError::new(
            StatusCode::UNAUTHORIZED,
            ErrorCode::Unauthorized,
            format!("{refusal}: sign in again"),
        )
    };
    let Tokens { access_token, id_token, expires_in, refresh_token } =
        granted.map_err(ApiError::internal)?.ok_or_else(refused)?;
    Ok(response(
        Session { access_token, id_token, expires_in },
        refresh_token.map(|token| cookie(&token, COOKIE_SECONDS)),
    ))
}

/// The path is the root, because the service cannot know what prefix a gateway or CDN puts before its own.
fn cookie(token: &str, seconds: u32) -> String {
    format!("refresh_token={token}; Max-Age={seconds}; Path=/; HttpOnly; Secure; SameSite=Strict")
}
