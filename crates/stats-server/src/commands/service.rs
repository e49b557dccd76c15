//! Sends requests to a running service, and tries again where that can help.

use super::figures::printable;
use super::note;
use anyhow::{Context, Error, Result, anyhow, bail};
use indicatif::ProgressBar;
use serde_json::Value;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};
use ureq::http::{HeaderValue, StatusCode, Uri, header};
use ureq::{Agent, Proxy, RequestBuilder};
use window::Span;

const TIMEOUT: Duration = Duration::from_secs(60);
const FIRST_PAUSE: Duration = Duration::from_millis(100);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);
const MAX_ANSWER_BYTES: u64 = 64 << 20;

/// A service that has answered before gets this long to come back.
const RESTART_TIME: Duration = Duration::from_secs(10);

/// What a command needs of its token.
pub struct Role {
    pub name: &'static str,
    /// The first that is set has the token.
    pub variables: &'static [&'static str],
}

pub struct Service {
    agent: Agent,
    /// Without a slash at the end.
    url: String,
    role: &'static str,
    /// The variable that it came from, and the header's value.
    token: Option<(&'static str, HeaderValue)>,
    patience: Duration,
    has_answered: AtomicBool,
}

pub struct Answer {
    pub status: StatusCode,
    pub body: Vec<u8>,
    /// That of its request.
    pub url: String,
    retry_after: Option<Duration>,
}

fn token(role: &Role) -> Result<Option<(&'static str, HeaderValue)>> {
    let given =
        |name| Some((name, std::env::var(name).ok().filter(|value| !value.trim().is_empty())?));
    let Some((name, value)) = role.variables.iter().copied().find_map(given) else {
        return Ok(None);
    };
    // The service's own variables may list several.
    let first = value.split(',').next().unwrap_or_default().trim();
    let header = HeaderValue::try_from(format!("Bearer {}", first.trim_start_matches("Bearer ")));
    let mut header = header.map_err(|_| anyhow!("{name} has characters that no token has"))?;
    header.set_sensitive(true);
    Ok(Some((name, header)))
}

impl Service {
    /// A request is tried again for up to `patience`.
    pub fn new(url: &str, role: &Role, patience: Span) -> Result<Self> {
        let url = url.trim().trim_end_matches('/');
        let is_plain = |url: &Uri| {
            matches!(url.scheme_str(), Some("http" | "https"))
                && url.query().is_none()
                && url.authority().is_some_and(|authority| !authority.as_str().contains('@'))
        };
        let parsed = url.parse().ok().filter(is_plain).context("--url takes the service's address without a query or a password, such as http://127.0.0.1:8080")?;
        let is_local = matches!(parsed.host(), Some("localhost" | "127.0.0.1" | "[::1]"));
        let config = Agent::config_builder()
            .proxy(Proxy::try_from_env().filter(|_| !is_local))
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_global(Some(TIMEOUT));
        Ok(Self {
            agent: config.build().into(),
            url: url.into(),
            role: role.name,
            token: token(role)?,
            patience: Duration::from_millis(patience.millis().unsigned_abs()),
            has_answered: AtomicBool::new(false),
        })
    }

    pub fn get(&self, path: &str, query: &[(&str, &str)], bar: &ProgressBar) -> Result<Answer> {
        self.send(path, bar, |url| {
            self.authorized(self.agent.get(url)).query_pairs(query.iter().copied()).call()
        })
    }

    /// It must be safe to send the body twice.
    pub fn post(&self, path: &str, json: &[u8], bar: &ProgressBar) -> Result<Answer> {
        self.send(path, bar, |url| {
            let mut request =
                self.authorized(self.agent.post(url)).content_type("application/json");
            // A service that refuses the token says so before a large body is sent, and not by hanging up on it.
            if !self.has_answered.load(Relaxed) {
                request = request.header(header::EXPECT, "100-continue");
            }
            request.send(json)
        })
    }

    /// Why a request has failed, with the fix if that is in the token or the address.
    pub fn refusal(&self, answer: &Answer) -> Error {
        let (summary, role) = (answer.summary(), self.role);
        match (answer.status.as_u16(), &self.token) {
            (401 | 403, Some((name, _))) => {
                anyhow!("{summary}. The token is that in {name}, and needs the role {role}")
            }
            (401 | 403, None) => {
                anyhow!("{summary}. Put a token with the role {role} in RTS_TOKEN")
            }
            (300..=308 | 404 | 405, _) => {
                anyhow!("{summary}. Check --url, as this was {}", answer.url)
            }
            _ => anyhow!(summary),
        }
    }

    fn authorized<T>(&self, request: RequestBuilder<T>) -> RequestBuilder<T> {
        match &self.token {
            Some((_, token)) => request.header(header::AUTHORIZATION, token),
            None => request,
        }
    }

    fn send(
        &self,
        path: &str,
        bar: &ProgressBar,
        request: impl Fn(&str) -> Result<Response, ureq::Error>,
    ) -> Result<Answer> {
        let (url, began, mut pause) = (format!("{}{path}", self.url), Instant::now(), FIRST_PAUSE);
        loop {
            let answer = request(&url).and_then(|response| {
                self.has_answered.store(true, Relaxed);
                Answer::read(response, &url)
            });
            let (trouble, patience, asked) = match answer {
                Ok(answer) if matches!(answer.status.as_u16(), 429 | 502..=504) => {
                    (answer.summary(), self.patience, answer.retry_after)
                }
                Ok(answer) => return Ok(answer),
                Err(error) => {
                    let patience = if self.has_answered.load(Relaxed) {
                        RESTART_TIME.min(self.patience)
                    } else {
                        Duration::ZERO
                    };
                    let fix = "check --url, and that the service runs";
                    (format!("{url} cannot be reached ({error}): {fix}"), patience, None)
                }
            };
            let Some(left) = patience.checked_sub(began.elapsed()) else { bail!(trouble) };
            if pause == FIRST_PAUSE {
                bar.suspend(|| {
                    note(format_args!("{trouble}. Trying again for up to {} s", patience.as_secs()))
                });
            }
            std::thread::sleep(pause.max(asked.unwrap_or_default()).min(left));
            pause = LONGEST_PAUSE.min(2 * pause);
        }
    }
}

type Response = ureq::http::Response<ureq::Body>;

impl Answer {
    fn read(mut response: Response, url: &str) -> Result<Self, ureq::Error> {
        let seconds = response
            .headers()
            .get(header::RETRY_AFTER)
            .and_then(|value| value.to_str().ok()?.parse().ok());
        Ok(Self {
            status: response.status(),
            body: response.body_mut().with_config().limit(MAX_ANSWER_BYTES).read_to_vec()?,
            url: url.into(),
            retry_after: seconds.map(Duration::from_secs),
        })
    }

    /// Null unless it is JSON.
    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_default()
    }

    /// For a success whose body makes no sense.
    pub fn strangeness(&self) -> String {
        format!("{} does not answer as realtime-statistic does: check --url", self.url)
    }

    fn summary(&self) -> String {
        let message =
            self.json()["error"]["message"].as_str().map(|own| format!(": {}", printable(own)));
        format!("the service answered {}{}", self.status, message.unwrap_or_default())
    }
}
