//! One client for each region and role. A client keeps its assumed credentials until they expire.

use anyhow::{Result, ensure};
use aws_config::sts::AssumeRoleProvider;
use aws_config::timeout::TimeoutConfig;
use aws_config::{Region, SdkConfig};
use aws_sdk_dynamodb::{Client, config};
use parking_lot::Mutex;
use std::collections::HashMap;
use std::time::Duration;

const MAX_CACHED: usize = 1_000;

/// A region, and the role to assume if any.
type Place = (String, Option<String>);

pub struct Clients {
    config: SdkConfig,
    cached: Mutex<HashMap<Place, Client>>,
}

impl Clients {
    pub async fn from_environment() -> Result<Self> {
        // A request makes a few calls, and the gateway gives up after 30 seconds.
        let timeouts = TimeoutConfig::builder()
            .connect_timeout(Duration::from_secs(2))
            .operation_attempt_timeout(Duration::from_secs(5))
            .operation_timeout(Duration::from_secs(8));
        let config = aws_config::from_env().timeout_config(timeouts.build()).load().await;
        ensure!(config.region().is_some(), "set AWS_REGION to the region of the registry");
        Ok(Self { config, cached: Mutex::default() })
    }

    /// In the service's own region, with its own credentials.
    pub fn own(&self) -> Client {
        Client::new(&self.config)
    }

    pub async fn in_region(&self, region: &str, role: Option<&str>) -> Client {
        let place = (region.to_owned(), role.map(str::to_owned));
        if let Some(client) = self.cached.lock().get(&place) {
            return client.clone();
        }
        let mut builder =
            config::Builder::from(&self.config).region(Region::new(region.to_owned()));
        if let Some(role) = role {
            let provider = AssumeRoleProvider::builder(role)
                .session_name("redirect-rules")
                .configure(&self.config);
            builder = builder.credentials_provider(provider.build().await);
        }
        let mut cached = self.cached.lock();
        if cached.len() >= MAX_CACHED {
            cached.clear();
        }
        cached.entry(place).or_insert_with(|| Client::from_conf(builder.build())).clone()
    }
}
