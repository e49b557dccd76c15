//! Calls the OAuth endpoints of a user pool's domain.

use anyhow::{Result, bail};
use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use serde_json::Value;
use std::time::Duration;

const TIMEOUT: Duration = Duration::from_secs(8);
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

type Form = Vec<(&'static str, String)>;

pub struct Cognito {
    domain: String,
    client_id: String,
    authorization: Option<String>,
    agent: ureq::Agent,
}

#[derive(Deserialize)]
pub struct Tokens {
    pub access_token: String,
    pub id_token: String,
    pub expires_in: u32,
    /// A refresh gives one only if the app client rotates them.
    pub refresh_token: Option<String>,
}

impl Cognito {
    pub fn new(domain: String, client_id: String, secret: Option<&str>) -> Self {
        let authorization = secret.map(|secret| {
            format!("Basic {}", BASE64_STANDARD.encode(format!("{client_id}:{secret}")))
        });
        let config = ureq::Agent::config_builder()
            .timeout_global(Some(TIMEOUT))
            .http_status_as_error(false)
            .max_redirects(0);
        Self { domain, client_id, authorization, agent: config.build().into() }
    }

    /// `None` if Cognito does not take the code.
    pub async fn redeem(
        &self,
        code: String,
        redirect_uri: String,
        verifier: Option<String>,
    ) -> Result<Option<Tokens>> {
        let mut form = vec![
            ("grant_type", "authorization_code".into()),
            ("code", code),
            ("redirect_uri", redirect_uri),
        ];
        form.extend(verifier.map(|verifier| ("code_verifier", verifier)));
        self.grant(form).await
    }

    /// `None` if the token has expired or was revoked.
    pub async fn refresh(&self, token: String) -> Result<Option<Tokens>> {
        self.grant(vec![("grant_type", "refresh_token".into()), ("refresh_token", token)]).await
    }

    pub async fn revoke(&self, token: String) -> Result<()> {
        match self.post("revoke", vec![("token", token)]).await? {
            (200, _) => Ok(()),
            (status, answer) => bail!("Cognito answered {status} {}", answer["error"]),
        }
    }

    pub fn logout_url(&self, return_to: &str) -> String {
        let [client, return_to] =
            [&self.client_id, return_to].map(|text| utf8_percent_encode(text, RESERVED));
        format!("{}/logout?client_id={client}&logout_uri={return_to}", self.domain)
    }

    async fn grant(&self, form: Form) -> Result<Option<Tokens>> {
        match self.post("token", form).await? {
            (200, answer) => Ok(Some(serde_json::from_value(answer)?)),
            (400, answer) if answer["error"] == "invalid_grant" => Ok(None),
            // Cognito says these of a wrong redirect URI or verifier, but also of an app client that is set up wrong.
            (400, answer)
                if answer["error"] == "unauthorized_client"
                    || answer["error"] == "invalid_request" =>
            {
                tracing::warn!("Cognito refused a grant with {}", answer["error"]);
                Ok(None)
            }
            (status, answer) => bail!("Cognito answered {status} {}", answer["error"]),
        }
    }

    async fn post(&self, endpoint: &str, mut form: Form) -> Result<(u16, Value)> {
        form.push(("client_id", self.client_id.clone()));
        let request = self.agent.post(format!("{}/oauth2/{endpoint}", self.domain));
        let request = self
            .authorization
            .iter()
            .fold(request, |request, value| request.header("authorization", value));
        let call = move || {
            let mut response = request.send_form(form)?;
            let answer =
                serde_json::from_slice(&response.body_mut().read_to_vec()?).unwrap_or_default();
            Ok((response.status().as_u16(), answer))
        };
        tokio::task::spawn_blocking(call).await?
    }
}
