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
    runtime: Runtime,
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

    /// In memory, unless the flags name a storage.
    pub fn with(flags: &[&str]) -> Self {
        Self::at(NOW, flags)
    }

    pub fn at(now: i64, flags: &[&str]) -> Self {
        Self::adjusted(now, flags, |_| {})
    }

    pub fn adjusted(now: i64, flags: &[&str], adjust: impl FnOnce(&mut Settings)) -> Self {
        let directory = tempfile::tempdir().unwrap();
        let mut settings =
            load_settings(flags, &[("RTS_STORAGE", "memory")], directory.path()).unwrap();
        adjust(&mut settings);
        let clock = Arc::new(ManualClock::new(now));
        let runtime = Runtime::new().unwrap();
        let _entered = runtime.enter();
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let client = Client::new(format!("http://{}", listener.local_addr().unwrap()));
        let store =
            Arc::new(Store::open(&settings.storage, settings.engine, clock.clone()).unwrap());
        runtime.block_on(store.restored()).unwrap();
        let server = realtime_statistic::server(&settings, store.clone()).unwrap();
        runtime.spawn(server.serve(listener, std::future::pending()));
        Self { clock, store, client, runtime }
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        self.runtime.block_on(self.store.close());
    }
}

impl Deref for Service {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}
