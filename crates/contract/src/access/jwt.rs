//! Verifies JWTs, and finds their actor and the role that they grant.

use super::jwks::{Key, KeyCache};
use super::{Issuer, Rank, actor, claims, unauthorized};
use crate::ApiError;
use crate::error::shorten;
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{Algorithm, AlgorithmFamily, get_current_timestamp};
use parking_lot::Mutex;
use serde_json::Value;
use std::collections::HashMap;
use std::sync::Arc;

const MAX_REMEMBERED: usize = 4_096;
const MAX_ALGORITHM_CHARS: usize = 20;

pub(super) struct JwtVerifier {
    roles: Vec<&'static str>,
    keys: Arc<KeyCache>,
    /// A signature costs as much as dozens of requests, and callers send the same token for an hour.
    remembered: Mutex<HashMap<String, Verified>>,
}

struct Verified {
    rank: Option<Rank>,
    actor: Arc<str>,
    expires: u64,
    key_id: String,
    key: Arc<Key>,
}

impl JwtVerifier {
    pub fn new(issuer: Issuer, roles: &[&'static str]) -> Self {
        Self { roles: roles.to_vec(), keys: KeyCache::new(issuer), remembered: Mutex::default() }
    }

    pub async fn identify(&self, token: &str) -> Result<(Option<Rank>, Arc<str>), ApiError> {
        if let Some(verified) = self.remembered.lock().get(token)
            && get_current_timestamp() < verified.expires
            && self
                .keys
                .cached(&verified.key_id)
                .is_some_and(|key| Arc::ptr_eq(&key, &verified.key))
        {
            return Ok((verified.rank, verified.actor.clone()));
        }
        let verified = self.verify(token).await?;
        let identity = (verified.rank, verified.actor.clone());
        let mut remembered = self.remembered.lock();
        if remembered.len() >= MAX_REMEMBERED {
            remembered.clear();
        }
        remembered.insert(token.to_owned(), verified);
        Ok(identity)
    }

    async fn verify(&self, token: &str) -> Result<Verified, ApiError> {
        if let Some(name) = unsupported_algorithm(token) {
            return Err(unauthorized(format_args!(
                "the token's algorithm {name:?} is not supported: have the issuer sign with RS256, RS384, RS512, \
                 PS256, PS384, PS512, ES256, ES384 or EdDSA"
            )));
        }
        let header = jsonwebtoken::decode_header(token)
            .map_err(|_| unauthorized("the token is not known, and is no signed JWT"))?;
        let key_id = header.kid.unwrap_or_default();
        let key = self.keys.get(&key_id).await?;
        let decoded = jsonwebtoken::decode::<Value>(token, &key.decoding, &key.validation);
        let claims = decoded.map_err(|error| unauthorized(explain(error.kind())))?.claims;

        if let Some(kind) = claims::other_kind(&claims) {
            return Err(unauthorized(format_args!("that is {kind}: send the access token")));
        }
        let issuer = &self.keys.issuer;
        if !claims::has_our_audience(&claims, issuer) {
            return Err(unauthorized("the token is meant for another audience or client"));
        }
        let rank = claims::granted(&claims, issuer)
            .filter_map(|word| word.strip_prefix(&issuer.role_prefix))
            .filter_map(|name| self.roles.iter().position(|role| *role == name))
            .max();
        let actor = actor::of_claims(&claims, rank.map_or("", |rank| self.roles[rank])).into();
        Ok(Verified { rank, actor, expires: claims["exp"].as_u64().unwrap_or(0), key_id, key })
    }
}

/// The `alg` of a JWT that no published key can verify. The library fails on a name that it does not know, and does
/// not tell the name, so the header is read here.
fn unsupported_algorithm(token: &str) -> Option<String> {
    let [header, _, _] = token.splitn(4, '.').collect::<Vec<_>>()[..] else { return None };
    let header: Value =
        serde_json::from_slice(&BASE64_URL_SAFE_NO_PAD.decode(header).ok()?).ok()?;
    let name = header["alg"].as_str()?;
    let is_supported =
        name.parse::<Algorithm>().is_ok_and(|known| known.family() != AlgorithmFamily::Hmac);
    (!is_supported).then(|| shorten(name, MAX_ALGORITHM_CHARS))
}

fn explain(error: &ErrorKind) -> &'static str {
    match error {
        ErrorKind::ExpiredSignature => "the token has expired",
        ErrorKind::ImmatureSignature => "the token is not valid yet",
        ErrorKind::InvalidIssuer => "the token is from another issuer",
        ErrorKind::InvalidAlgorithm => "the token's algorithm is not its key's",
        ErrorKind::MissingRequiredClaim(_) => "the token lacks exp or iss",
        _ => "the token's signature is not valid",
    }
}
