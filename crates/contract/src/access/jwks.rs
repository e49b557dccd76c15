//! Fetches and caches an issuer's public keys.

use super::discovery::{Discovered, discover};
use super::fetch::{FetchError, fetch_json};
use super::{Issuer, unauthorized};
use crate::ApiError;
use axum::http::StatusCode;
use jsonwebtoken::jwk::{Jwk, PublicKeyUse};
use jsonwebtoken::{AlgorithmFamily, DecodingKey, Validation};
use parking_lot::Mutex;
use serde_json::Value;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

const LEEWAY_SECONDS: u64 = 5;

pub(super) struct Key {
    pub decoding: DecodingKey,
    /// The algorithms that the key is for, whatever a token claims, and the values of `iss` that it signs for.
    pub validation: Validation,
}

pub(super) struct KeyCache {
    pub issuer: Issuer,
    fetched: Mutex<Fetched>,
    /// When the last fetch ended. Held during a fetch, so that there is one at a time.
    last_attempt: Arc<tokio::sync::Mutex<Option<Instant>>>,
}

#[derive(Default)]
struct Fetched {
    by_id: HashMap<String, Arc<Key>>,
    at: Option<Instant>,
}

impl KeyCache {
    /// Starts fetching at once, so that a mistyped issuer shows in the log before any caller meets it.
    pub fn new(issuer: Issuer) -> Arc<Self> {
        let cache =
            Arc::new(Self { issuer, fetched: Mutex::default(), last_attempt: Arc::default() });
        if let Ok(last_attempt) = cache.last_attempt.clone().try_lock_owned() {
            cache.fetch_unless_recent(last_attempt);
        }
        cache
    }

    /// The key, if it is cached. Old keys are refreshed in the background, and serve on while the issuer is away.
    pub fn cached(self: &Arc<Self>, id: &str) -> Option<Arc<Key>> {
        let fetched = self.fetched.lock();
        if fetched.at.is_some_and(|at| at.elapsed() >= self.issuer.keys_max_age)
            && let Ok(last_attempt) = self.last_attempt.clone().try_lock_owned()
        {
            self.fetch_unless_recent(last_attempt);
        }
        fetched.by_id.get(id).cloned()
    }

    /// An unknown id may be a key that the issuer has just rotated in, so it causes a fetch.
    pub async fn get(self: &Arc<Self>, id: &str) -> Result<Arc<Key>, ApiError> {
        if let Some(key) = self.cached(id) {
            return Ok(key);
        }
        self.fetch_unless_recent(self.last_attempt.clone().lock_owned().await);
        drop(self.last_attempt.lock().await);
        let fetched = self.fetched.lock();
        fetched.by_id.get(id).cloned().ok_or_else(|| match fetched.at {
            Some(_) => unauthorized("the token is signed with a key that the issuer does not publish"),
            // The token may well be valid, and a 401 would make clients sign their users out.
            None => ApiError::new(
                StatusCode::SERVICE_UNAVAILABLE,
                "STORAGE_UNAVAILABLE",
                "the issuer's keys could not be fetched: try again shortly; the server's log has the cause",
            ),
        })
    }

    fn fetch_unless_recent(
        self: &Arc<Self>,
        mut last_attempt: tokio::sync::OwnedMutexGuard<Option<Instant>>,
    ) {
        if last_attempt.is_some_and(|at| at.elapsed() < self.issuer.refetch_pause) {
            return;
        }
        let cache = self.clone();
        // If the fetch panics, dropping the guard lets its waiters go on, and this keeps the pause before the next.
        *last_attempt = Some(Instant::now());
        tokio::task::spawn_blocking(move || {
            match fetch_keys(&cache.issuer) {
                Ok(by_id) => *cache.fetched.lock() = Fetched { by_id, at: Some(Instant::now()) },
                Err(error) => {
                    tracing::warn!("could not fetch the keys of {}: {error}", cache.issuer.url)
                }
            }
            *last_attempt = Some(Instant::now());
        });
    }
}

fn fetch_keys(issuer: &Issuer) -> Result<HashMap<String, Arc<Key>>, FetchError> {
    let Discovered { jwks_url, names } = discover(issuer)?;
    let set = fetch_json(&jwks_url, issuer)?;
    let keys = set["keys"].as_array().ok_or("the answer is no key set")?;
    Ok(keys.iter().filter_map(|key| signing_key(key, &names)).collect())
}

/// Sets also hold keys for encryption and of unknown kinds. A published symmetric key would let anyone sign.
fn signing_key(json: &Value, issuer_names: &[String]) -> Option<(String, Arc<Key>)> {
    let jwk: Jwk = serde_json::from_value(json.clone()).ok()?;
    let decoding = DecodingKey::from_jwk(&jwk).ok()?;
    if decoding.family() == AlgorithmFamily::Hmac
        || jwk.common.public_key_use == Some(PublicKeyUse::Encryption)
    {
        return None;
    }
    let algorithms = match json["alg"].as_str() {
        Some(name) => vec![name.parse().ok()?],
        None => decoding.family().algorithms().to_vec(),
    };
    let mut validation = Validation { algorithms, ..Validation::default() };
    validation.set_issuer(issuer_names);
    validation.set_required_spec_claims(&["exp", "iss"]);
    // The verifier checks the audience itself, as Cognito's access tokens have `client_id` in its place.
    (validation.leeway, validation.validate_nbf, validation.validate_aud) =
        (LEEWAY_SECONDS, true, false);
    Some((jwk.common.key_id.unwrap_or_default(), Arc::new(Key { decoding, validation })))
}
