//! Verifies JWTs, and finds the role that they grant.

use super::jwks::{Key, KeyCache};
use super::{Issuer, Rank};
use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{Validation, get_current_timestamp};
use parking_lot::Mutex;
use serde_json::Value;
use std::collections::HashMap;
use std::sync::Arc;

const LEEWAY_SECONDS: u64 = 5;
const MAX_REMEMBERED: usize = 4_096;

pub(super) struct JwtVerifier {
    issuer: Issuer,
    /// The scope or group that grants each role, by rank.
    grants: Vec<String>,
    keys: Arc<KeyCache>,
    /// A signature costs as much as dozens of requests, and callers send the same token for an hour.
    remembered: Mutex<HashMap<String, Verified>>,
}

struct Verified {
    rank: Option<Rank>,
    expires: u64,
    key_id: String,
    key: Arc<Key>,
}

impl JwtVerifier {
    pub fn new(issuer: Issuer, roles: &[&str]) -> Self {
        let grants = roles.iter().map(|role| format!("{}{role}", issuer.role_prefix)).collect();
        Self { grants, keys: KeyCache::new(issuer.clone()), issuer, remembered: Mutex::default() }
    }

    /// An error is what to tell the caller.
    pub async fn rank(&self, token: &str) -> Result<Option<Rank>, &'static str> {
        if let Some(verified) = self.remembered.lock().get(token)
            && get_current_timestamp() < verified.expires
            && self
                .keys
                .cached(&verified.key_id)
                .is_some_and(|key| Arc::ptr_eq(&key, &verified.key))
        {
            return Ok(verified.rank);
        }
        let verified = self.verify(token).await?;
        let (rank, mut remembered) = (verified.rank, self.remembered.lock());
        if remembered.len() >= MAX_REMEMBERED {
            remembered.clear();
        }
        remembered.insert(token.to_owned(), verified);
        Ok(rank)
    }

    async fn verify(&self, token: &str) -> Result<Verified, &'static str> {
        let header = jsonwebtoken::decode_header(token)
            .map_err(|_| "the token is not known, and is no signed JWT")?;
        let key_id = header.kid.unwrap_or_default();
        let key = self.keys.get(&key_id).await?;
        let mut validation = Validation::default();
        validation.algorithms.clone_from(&key.algorithms);
        validation.set_issuer(&[&self.issuer.url]);
        validation.set_required_spec_claims(&["exp", "iss"]);
        // The audience is checked below, as Cognito's access tokens have `client_id` in its place.
        (validation.leeway, validation.validate_nbf, validation.validate_aud) =
            (LEEWAY_SECONDS, true, false);
        let decoded = jsonwebtoken::decode::<Value>(token, &key.decoding, &validation);
        let claims = decoded.map_err(|error| explain(error.kind()))?.claims;

        let mut audiences = words(&claims["aud"]).chain(claims["client_id"].as_str());
        if !audiences.any(|audience| self.issuer.audiences.iter().any(|ours| ours == audience)) {
            return Err("the token is meant for another audience or client");
        }
        if claims["token_use"] == "id" {
            return Err("that is an ID token: send the access token");
        }
        let granted = self.issuer.role_claims.iter().flat_map(|name| words(&claims[name]));
        let rank =
            granted.filter_map(|word| self.grants.iter().position(|grant| grant == word)).max();
        Ok(Verified { rank, expires: claims["exp"].as_u64().unwrap_or(0), key_id, key })
    }
}

/// The items of an array, or the words of a string.
fn words(claim: &Value) -> impl Iterator<Item = &str> {
    let items = claim.as_array().into_iter().flatten().filter_map(Value::as_str);
    items.chain(claim.as_str().into_iter().flat_map(str::split_whitespace))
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
