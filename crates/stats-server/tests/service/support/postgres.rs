//! PostgreSQL for a test. `TEST_POSTGRES` names the directory of its programs.

use super::free_port;
use super::postgres_server::PostgresServer;
use std::ops::{Deref, DerefMut};

pub struct Postgres(pub PostgresServer);

impl Postgres {
    /// No test cuts the power, so it need not wait for the disk.
    pub fn start(config: &str) -> Self {
        let programs = std::env::var_os("TEST_POSTGRES").expect("run `cargo xtask ci postgres`");
        let config = format!("fsync = off\nshared_buffers = 16MB\n{config}");
        Self(PostgresServer::start(programs.as_ref(), free_port(), &config).unwrap())
    }

    #[track_caller]
    pub fn query(&self, statements: &str) -> String {
        self.sql(statements).unwrap()
    }

    /// Waits until the statement gives this.
    #[track_caller]
    pub fn until(&self, statement: &str, expected: &str) {
        super::eventually(statement, || self.sql(statement).is_ok_and(|rows| rows == expected));
    }

    /// Changes a setting while it runs.
    pub fn set(&self, name: &str, value: &str) {
        self.query(&format!("ALTER SYSTEM SET {name} = '{value}'"));
        self.query("SELECT pg_reload_conf()");
        self.until(&format!("SHOW {name}"), value);
    }

    /// It is synchronous from here on.
    pub fn standby(&self) -> Self {
        let mut standby = self.copy(free_port(), true).unwrap();
        standby.resume().unwrap();
        self.set("synchronous_standby_names", "copy");
        self.until("SELECT sync_state FROM pg_stat_replication", "sync");
        Self(standby)
    }
}

impl Deref for Postgres {
    type Target = PostgresServer;

    fn deref(&self) -> &PostgresServer {
        &self.0
    }
}

impl DerefMut for Postgres {
    fn deref_mut(&mut self) -> &mut PostgresServer {
        &mut self.0
    }
}
