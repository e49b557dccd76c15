//! The service in this process, on a clock that the test moves.

use super::Client;
use realtime_statistic::settings::{self, Settings, Sources};
use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;
use store::{ManualClock, Store};
use tokio::net::TcpListener;
use tokio::runtime::Runtime;

/// 2026-07-17T10:00:00.123Z, where every test's clock starts.
pub const NOW: i64 = 1_784_282_400_123;

pub struct Service {
    pub clock: Arc<ManualClock>,
    pub store: Arc<Store>,
    client: Client,
    _runtime: Runtime,
}

pub fn load_settings(
    flags: &[&str],
    environment: &[(&str, &str)],
    directory: &Path,
) -> anyhow::Result<Settings> {
    Settings::load(&Sources {
        flags: settings::command().no_binary_name(true).try_get_matches_from(flags)?,
        environment: environment
            .iter()
            .map(|(name, value)| (name.to_string(), value.to_string()))
            .collect(),
        directory: directory.to_owned(),
    })
}

impl Service {
    pub fn start() -> Self {
        Self::with(&[])
    }

    pub fn with(flags: &[&str]) -> Self {
        let directory = tempfile::tempdir().unwrap();
        let settings = load_settings(flags, &[], directory.path()).unwrap();
        let clock = Arc::new(ManualClock::new(NOW));
        let runtime = Runtime::new().unwrap();
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let client = Client::new(format!("http://{}", listener.local_addr().unwrap()));
        let store = runtime.block_on(async { Store::in_memory(settings.engine, clock.clone()) });
        let router = realtime_statistic::router(&settings, store.clone()).unwrap();
        runtime.spawn(contract::serve(listener, router, std::future::pending()));
        Self { clock, store, client, _runtime: runtime }
    }
}

impl Deref for Service {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}
