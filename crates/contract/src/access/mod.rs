//! Who may call what: bearer tokens, static or from an OIDC issuer, against the roles in the contract's `security`.
//! A service that has neither is in protected mode.

mod actor;
mod bearer;
mod caller;
mod claims;
mod discovery;
mod fetch;
mod issuer;
mod jwks;
mod jwt;
mod locality;
mod protected;

pub use actor::RESERVED_ACTORS;
pub use caller::Caller;
pub use discovery::IssuerMismatch;
pub use issuer::Issuer;
pub(crate) use locality::PEER;
pub(crate) use protected::Protection;

use crate::ApiError;
use actor::Actor;
use axum::http::{HeaderMap, StatusCode};
use jwt::JwtVerifier;
use std::fmt;
use std::sync::Arc;
use subtle::ConstantTimeEq;

/// The callers that a service knows. With no token and no issuer, it is in protected mode: only callers on its own
/// machine may do everything.
#[derive(Debug, Clone, Default)]
pub struct Access {
    /// The role names of the contract, weakest first. Each includes those before it.
    pub roles: Vec<&'static str>,
    /// Static tokens. Of several with one secret the strongest counts, and among equals one that has a name.
    pub tokens: Vec<Token>,
    /// Whose JWTs are taken.
    pub issuer: Option<Issuer>,
    /// Turns protected mode off. It changes nothing for a service that has credentials.
    pub no_auth: bool,
    /// The sentence that ends a refusal in protected mode, given the role that the operation asks of a token.
    pub how_to_unlock: Option<fn(&str) -> String>,
}

/// A static token.
#[derive(Debug, Clone)]
pub struct Token {
    /// The actor of its requests. Without one, that is its role and a short digest of its secret.
    pub name: Option<String>,
    /// One of [`Access::roles`].
    pub role: &'static str,
    /// What its bearer sends.
    pub secret: Secret,
}

/// A token's text, which does not show in logs or debug output.
#[derive(Clone, PartialEq, Eq)]
pub struct Secret(String);

/// A position in [`Access::roles`].
type Rank = usize;

/// Tells from a token what its bearer may do.
pub(crate) struct Authenticator {
    roles: Vec<&'static str>,
    tokens: Vec<Known>,
    jwt: Option<JwtVerifier>,
}

struct Known {
    secret: Secret,
    rank: Option<Rank>,
    actor: String,
    is_named: bool,
}

/// Admits the callers that have one role.
#[derive(Clone)]
pub(crate) struct Guard {
    authenticator: Arc<Authenticator>,
    needed: Rank,
}

impl Access {
    /// Whether callers need a token.
    pub fn has_credentials(&self) -> bool {
        !self.tokens.is_empty() || self.issuer.is_some()
    }

    /// Whether the service is in protected mode.
    pub fn is_protected(&self) -> bool {
        !self.has_credentials() && !self.no_auth
    }
}

impl Token {
    /// A token without a name.
    pub fn unnamed(role: &'static str, secret: impl Into<String>) -> Self {
        Self { name: None, role, secret: Secret(secret.into()) }
    }
}

impl From<String> for Secret {
    fn from(token: String) -> Self {
        Self(token)
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Secret(..)")
    }
}

impl Authenticator {
    /// `None` if there are no credentials.
    pub fn new(access: &Access) -> Option<Arc<Self>> {
        let known = |Token { name, role, secret }: &Token| Known {
            secret: secret.clone(),
            rank: access.roles.iter().position(|known| known == role),
            actor: name.clone().unwrap_or_else(|| actor::unnamed(role, &secret.0)),
            is_named: name.is_some(),
        };
        let authenticator = || Self {
            roles: access.roles.clone(),
            tokens: access.tokens.iter().map(known).collect(),
            jwt: access.issuer.clone().map(|issuer| JwtVerifier::new(issuer, &access.roles)),
        };
        access.has_credentials().then(|| Arc::new(authenticator()))
    }

    /// `None` if there is no such role.
    pub fn guard(self: &Arc<Self>, role: &str) -> Option<Guard> {
        Some(Guard {
            authenticator: self.clone(),
            needed: self.roles.iter().position(|known| *known == role)?,
        })
    }

    /// The rank is `None` for a genuine token that grants no role.
    async fn identify(&self, token: &str) -> Result<(Option<Rank>, Actor<'_>), ApiError> {
        // A static token may be any text, so it is first looked for as it was sent.
        let known = self.find(token).or_else(|| self.find(bearer::bare(token)));
        match (known, &self.jwt) {
            (Some(known), _) => Ok((known.rank, Actor::Token(&known.actor))),
            (None, Some(jwt)) => {
                let (rank, actor) = Box::pin(jwt.identify(bearer::bare(token))).await?;
                Ok((rank, Actor::Jwt(actor)))
            }
            (None, None) => Err(unauthorized("the token is not known")),
        }
    }

    /// `None` if it is no static token.
    fn find(&self, token: &str) -> Option<&Known> {
        // Every token is compared, and in constant time, so that timing says nothing about their bytes.
        let matching = self
            .tokens
            .iter()
            .filter(|known| known.secret.0.as_bytes().ct_eq(token.as_bytes()).into());
        matching.max_by_key(|known| (known.rank, known.is_named))
    }
}

impl Guard {
    /// Gives the caller's name and strongest role.
    pub async fn admit(&self, headers: &HeaderMap) -> Result<(Actor<'_>, &'static str), ApiError> {
        let (rank, actor) = self.authenticator.identify(bearer::token(headers)?).await?;
        if let Some(rank) = rank.filter(|rank| *rank >= self.needed) {
            return Ok((actor, self.authenticator.roles[rank]));
        }
        let message = format!(
            "this needs the role {}, which the token does not grant",
            self.authenticator.roles[self.needed]
        );
        Err(ApiError::new(StatusCode::FORBIDDEN, "FORBIDDEN", message))
    }
}

fn unauthorized(message: impl fmt::Display) -> ApiError {
    ApiError::new(StatusCode::UNAUTHORIZED, "UNAUTHORIZED", message)
}
