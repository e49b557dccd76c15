//! The settings that say who may call, and how much.

use super::sources::Merged;
use super::tokens::{self, ROLES};
use super::{Settings, parse, table};
use anyhow::{Result, ensure};
use contract::{Access, Issuer, Policy};
use std::net::SocketAddr;
use std::time::Duration;

pub(super) fn policy(merged: &Merged, memory_limit: u64, demo: bool) -> Result<Policy> {
    let mut policy = Policy { access: access(merged, demo)?, ..Policy::default() };
    policy.cors_origins = merged.list(&table::CORS_ORIGIN, parse::origin)?;
    policy.limits.max_connections =
        merged.required(&table::MAX_CONNECTIONS, |text| parse::count(text, 1))? as usize;
    let client_timeout = merged.required(&table::CLIENT_TIMEOUT, parse::positive_span)?;
    policy.limits.client_timeout = Duration::from_millis(client_timeout.millis().unsigned_abs());
    policy.limits.body_budget = body_budget(memory_limit);
    Ok(policy)
}

/// An eighth, within bounds.
pub(super) fn body_budget(memory_limit: u64) -> usize {
    (memory_limit / 8).clamp(16 << 20, 256 << 20) as usize
}

fn access(merged: &Merged, demo: bool) -> Result<Access> {
    let mut access = Access {
        roles: ROLES.map(|(role, _)| role).into(),
        tokens: tokens::all(merged)?,
        issuer: issuer(merged)?,
        ..Access::default()
    };
    let no_auth = merged.optional(&table::NO_AUTH, parse::switch)?;
    ensure!(
        no_auth != Some(true) || !access.has_credentials(),
        "--no-auth cannot be combined with a token or --jwt-issuer: leave one of them out"
    );
    access.no_auth = no_auth.unwrap_or(demo);
    access.how_to_unlock = Some(how_to_unlock);
    Ok(access)
}

fn how_to_unlock(role: &str) -> String {
    let [.., (_, strongest)] = &ROLES;
    let token = ROLES.iter().find(|(name, _)| *name == role).map_or(strongest, |(_, token)| token);
    format!(
        "Start the server with {} (--{}) and send that token, or with --no-auth to let everyone in",
        token.variable(),
        token.flag
    )
}

impl Settings {
    /// What the operator should know of who may call, when the service listens on `address`.
    pub fn exposure_warning(&self, address: SocketAddr) -> Option<String> {
        const ADVICE: &str = "set --admin-token and the like, or --jwt-issuer";
        let is_reachable = !address.ip().to_canonical().is_loopback();
        if self.policy.access.has_credentials() {
            None
        } else if is_reachable && self.policy.access.no_auth {
            Some(format!("anyone who reaches {address} can read, write and delete: {ADVICE}"))
        } else if self.policy.cors_origins.iter().any(|origin| origin == "*") {
            Some(format!(
                "with --cors-origin *, any page in a browser on this machine can read, write and delete: {ADVICE}"
            ))
        } else {
            is_reachable.then(|| {
                format!(
                    "protected mode: other machines and containers can only record transactions without keys, and read \
                     totals. To unlock the rest, {ADVICE}, or --no-auth"
                )
            })
        }
    }
}

fn issuer(merged: &Merged) -> Result<Option<Issuer>> {
    let audiences = merged.list(&table::JWT_AUDIENCE, parse::word)?;
    let jwks_url = merged.optional(&table::JWT_JWKS_URL, parse::issuer_url)?;
    let authorities = merged.optional(&table::JWT_CA_FILE, parse::certificates)?;
    let Some(url) = merged.optional(&table::JWT_ISSUER, parse::issuer_url)? else {
        ensure!(
            audiences.is_empty() && jwks_url.is_none() && authorities.is_none(),
            "--jwt-audience, --jwt-jwks-url and --jwt-ca-file need --jwt-issuer"
        );
        return Ok(None);
    };
    ensure!(
        !audiences.is_empty(),
        "--jwt-issuer needs --jwt-audience, or tokens meant for any other service would pass"
    );
    let mut issuer = Issuer::new(url, audiences);
    issuer.jwks_url = jwks_url;
    issuer.authorities = authorities;
    issuer.role_prefix = merged.required(&table::JWT_ROLE_PREFIX, parse::any_text)?;
    Ok(Some(issuer))
}
