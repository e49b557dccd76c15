//! The settings. An empty variable counts as unset, which is how templates leave one out.

use crate::cognito::Cognito;
use anyhow::{Context, Result, ensure};
use contract::{Issuer, Policy};

/// Manages CloudFront redirect and rewrite rules in DynamoDB. It also reads the AWS SDK's own settings, such as
/// AWS_REGION and AWS_ENDPOINT_URL.
#[derive(clap::Parser)]
#[command(version)]
pub struct Settings {
    /// The port to listen on, on loopback; 0 picks a free one
    #[arg(long, env, default_value_t = 3_000)]
    pub port: u16,
    /// The registry: a DynamoDB table whose key is the string `id`
    #[arg(long, env, value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub targets_table_name: String,
    /// The regions that targets may be in, with commas between [default: any]
    #[arg(long, env)]
    allowed_regions: Option<String>,
    /// The user pool whose access tokens are taken
    #[arg(long, env)]
    cognito_user_pool_id: Option<String>,
    /// The console's app client
    #[arg(long, env)]
    cognito_client_id: Option<String>,
    /// Its secret, if it has one
    #[arg(long, env, hide_env_values = true)]
    cognito_client_secret: Option<String>,
    /// The pool's domain: a URL, a host name, or Cognito's own prefix
    #[arg(long, env)]
    cognito_domain: Option<String>,
    /// Where the pool's keys are [default: at Cognito]
    #[arg(long, env)]
    cognito_jwks_url: Option<String>,
    /// Let anyone on this machine do anything
    #[arg(long)]
    no_auth: bool,
}

impl Settings {
    pub fn is_lambda(&self) -> bool {
        std::env::var_os("AWS_LAMBDA_RUNTIME_API").is_some()
    }

    /// Empty allows any.
    pub fn allowed_regions(&self) -> Vec<String> {
        let words = given(&self.allowed_regions).unwrap_or_default().split([',', ' ']);
        words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
    }

    pub fn access(&self) -> Result<(Policy, Option<Cognito>)> {
        let mut policy = Policy::default();
        if self.no_auth {
            ensure!(!self.is_lambda(), "--no-auth works only on loopback, not in a Lambda");
            return Ok((policy, None));
        }
        let needed = |value, name| {
            given(value)
                .with_context(|| format!("set {name}, or pass --no-auth to try it on loopback"))
        };
        let pool = needed(&self.cognito_user_pool_id, "COGNITO_USER_POOL_ID")?;
        let client_id = needed(&self.cognito_client_id, "COGNITO_CLIENT_ID")?.to_owned();
        let (region, _) = pool
            .split_once('_')
            .context("COGNITO_USER_POOL_ID is no pool's id, such as eu-west-1_AbCdEf123")?;
        let domain = match needed(&self.cognito_domain, "COGNITO_DOMAIN")?.trim_end_matches('/') {
            url if url.contains("://") => url.to_owned(),
            host if host.contains('.') => format!("https://{host}"),
            prefix => format!("https://{prefix}.auth.{region}.amazoncognito.com"),
        };
        let mut issuer = Issuer::new(
            format!("https://cognito-idp.{region}.amazonaws.com/{pool}"),
            vec![client_id.clone()],
        );
        let keys = given(&self.cognito_jwks_url)
            .map_or(format!("{}/.well-known/jwks.json", issuer.url), str::to_owned);
        for url in [&domain, &keys] {
            ensure!(
                Issuer::is_trustworthy(url),
                "{url:?} is not an https URL; plain http is taken only on loopback"
            );
        }
        (issuer.jwks_url, issuer.role_claims) = (Some(keys), vec!["cognito:groups"]);
        (policy.access.issuer, policy.access.roles) = (Some(issuer), vec!["viewer", "editor"]);
        Ok((policy, Some(Cognito::new(domain, client_id, given(&self.cognito_client_secret)))))
    }
}

fn given(value: &Option<String>) -> Option<&str> {
    value.as_deref().map(str::trim).filter(|value| !value.is_empty())
}
