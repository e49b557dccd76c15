//! The service in this process, on a clock that the test moves.

use super::{Client, Valkey};
use realtime_statistic::settings::{self, Settings, Sources};
use std::any::Any;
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
    _storage: Box<dyn Any + Send + Sync>,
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

    /// On the storage that the flags name, else on that in `TEST_STORAGE`, else in memory. The variable is `directory`,
    /// `valkey`, or a URL of PostgreSQL.
    pub fn with(flags: &[&str]) -> Self {
        Self::at(NOW, flags)
    }

    pub fn at(now: i64, flags: &[&str]) -> Self {
        Self::adjusted(now, flags, |_| {})
    }

    pub fn adjusted(now: i64, flags: &[&str], adjust: impl FnOnce(&mut Settings)) -> Self {
        Self::on_clock(Arc::new(ManualClock::new(now)), flags, adjust)
    }

    /// Replicas share their clock, as it stands in for Valkey's.
    pub fn on_clock(
        clock: Arc<ManualClock>,
        flags: &[&str],
        adjust: impl FnOnce(&mut Settings),
    ) -> Self {
        let directory = tempfile::tempdir().unwrap();
        let (storage, valkey) = match std::env::var("TEST_STORAGE").as_deref() {
            Ok("valkey") => {
                let valkey = Valkey::start("");
                (valkey.url(), Some(valkey))
            }
            Ok("directory") => (directory.path().join("data").display().to_string(), None),
            Ok(url) => (url.into(), None),
            Err(_) => ("memory".into(), None),
        };
        let schema = format!("test_{}", fastrand::u64(..));
        let is_postgres = storage.starts_with("postgres") && !flags.contains(&"--storage");
        let variables = [("RTS_STORAGE", storage.as_str()), ("RTS_POSTGRES_SCHEMA", &schema)];
        let variables = &variables[..1 + usize::from(is_postgres)];
        let mut settings = load_settings(flags, variables, directory.path()).unwrap();
        adjust(&mut settings);
        let runtime = Runtime::new().unwrap();
        let _entered = runtime.enter();
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let client = Client::new(format!("http://{}", listener.local_addr().unwrap()));
        let store =
            Arc::new(Store::open(&settings.storage, settings.given, clock.clone()).unwrap());
        runtime.block_on(store.restored()).unwrap();
        let server = realtime_statistic::server(&settings, store.clone()).unwrap();
        runtime.spawn(server.serve(listener, std::future::pending()));
        Self { clock, store, client, runtime, _storage: Box::new((directory, valkey)) }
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
