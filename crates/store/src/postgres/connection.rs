//! Connections, each for one job, so that no decision waits behind a batch or a search.

use super::{Database, Fault, LENGTHY, schema};
use crate::log::LogError;
use futures_util::future::try_join3;
use std::future::poll_fn;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use tokio::sync::{MappedMutexGuard, Mutex, MutexGuard};
use tokio::task::{AbortHandle, JoinSet};
use tokio::time::{Instant, timeout, timeout_at};
use tokio_postgres::config::SslMode;
use tokio_postgres::types::{ToSql, Type};
use tokio_postgres::{AsyncMessage, Client, Row};
use tokio_postgres_rustls::MakeRustlsConnect;

pub(crate) type Parameters<'a> = [(&'a (dyn ToSql + Sync), Type)];

/// One job's connection. It is made when it is needed, and again after any failure.
pub(crate) struct Lane {
    pub database: Arc<Database>,
    link: Mutex<Link>,
}

#[derive(Default)]
struct Link {
    open: Option<Connection>,
    /// It goes on when a caller gives up, since trying several hosts may take longer than any caller waits.
    connecting: JoinSet<Result<Connection, Fault>>,
}

pub(crate) struct Connection {
    database: Arc<Database>,
    client: Client,
    driver: AbortHandle,
    /// The database's count when it was made.
    outages: u64,
    /// False during a call or a transaction, and so for good if that is given up.
    is_idle: bool,
    /// When the present holder gives up.
    pub deadline: Instant,
}

/// Whether a transaction must survive a crash and a failover.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Commit {
    Durable,
    Lazy,
}

fn too_slow() -> Fault {
    Fault::Unreachable("it does not answer in time".into())
}

impl Lane {
    pub fn new(database: &Arc<Database>) -> Self {
        Self { database: database.clone(), link: Mutex::default() }
    }

    pub async fn hold(&self, deadline: Instant) -> Result<MappedMutexGuard<'_, Connection>, Fault> {
        let mut link = timeout_at(deadline, self.link.lock()).await.map_err(|_| too_slow())?;
        if !link.open.as_ref().is_some_and(Connection::is_usable) {
            link.open = None;
            if link.connecting.is_empty() {
                link.connecting.spawn(connect(self.database.clone()));
            }
            let ended = timeout_at(deadline, link.connecting.join_next()).await;
            link.open = ended.ok().flatten().and_then(Result::ok).transpose()?;
        }
        let mut held =
            MutexGuard::try_map(link, |link| link.open.as_mut()).map_err(|_| too_slow())?;
        held.deadline = deadline;
        Ok(held)
    }

    /// Runs one statement as a transaction, in one round trip.
    pub async fn call(
        &self,
        deadline: Instant,
        commit: Commit,
        statement: &str,
        parameters: &Parameters<'_>,
    ) -> Result<Vec<Row>, Fault> {
        self.hold(deadline).await?.call(commit, statement, parameters).await
    }

    /// Like [`Self::call`], for a statement of the log that gives one row. `read` makes sense of that.
    pub async fn ask<T>(
        &self,
        patience: Duration,
        commit: Commit,
        statement: &str,
        parameters: &Parameters<'_>,
        read: impl FnOnce(Row) -> Result<T, tokio_postgres::Error>,
    ) -> Result<T, LogError> {
        let rows = self.call(Instant::now() + patience, commit, statement, parameters).await;
        let outcome = rows.and_then(only).and_then(|row| Ok(read(row)?));
        outcome.map_err(|fault| self.database.log_error(fault))
    }
}

/// Takes the first host that accepts writes, beginning with the last that did.
async fn connect(database: Arc<Database>) -> Result<Connection, Fault> {
    let (options, first, mut causes) = (&database.options, database.host.load(Relaxed), Vec::new());
    let hosts = options.hosts.iter().enumerate().cycle().skip(first).take(options.hosts.len());
    for (place, (host, port)) in hosts {
        match timeout(options.connect_timeout, Connection::to(&database, host, *port)).await {
            Ok(Ok(mut connection)) => {
                database.host.store(place, Relaxed);
                return schema::set_up(&mut connection, &database).await.map(|()| connection);
            }
            Ok(Err(fault @ Fault::Misconfigured(_))) => return Err(fault),
            Ok(Err(fault)) => causes.push(fault.to_string()),
            Err(_) => causes.push(too_slow().to_string()),
        }
    }
    Err(Fault::Unreachable(causes.join("; ")))
}

impl Connection {
    async fn to(database: &Arc<Database>, host: &str, port: u16) -> Result<Self, Fault> {
        let (mut config, outages) =
            (database.options.config.clone(), database.outages.load(Relaxed));
        if host.starts_with('/') {
            config.ssl_mode(SslMode::Disable);
        }
        let tls = MakeRustlsConnect::new((*database.options.tls).clone());
        let (client, mut socket) = config.host(host).port(port).connect(tls).await?;
        let driver = tokio::spawn(async move {
            while let Some(Ok(message)) = poll_fn(|context| socket.poll_message(context)).await {
                // A commit whose wait for the standby is cancelled reports success, after only this warning.
                if matches!(message, AsyncMessage::Notice(own) if own.routine() == Some("SyncRepWaitForLSN"))
                {
                    break;
                }
            }
        });
        let (database, driver) = (database.clone(), driver.abort_handle());
        let deadline = Instant::now() + LENGTHY;
        Ok(Self { database, client, driver, outages, is_idle: true, deadline })
    }

    fn is_usable(&self) -> bool {
        self.is_idle
            && !self.client.is_closed()
            && self.outages == self.database.outages.load(Relaxed)
    }

    /// Overrides the server's defaults. Its timeouts free the locks of a replica that has stalled. The planner takes a
    /// new table for a large one, and compiling a statement for that takes longer than a caller waits.
    fn opening(&self, commit: Commit) -> String {
        let patience = self.deadline.saturating_duration_since(Instant::now()).as_millis().max(1);
        format!(
            "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL search_path = {}; SET LOCAL synchronous_commit = {};
             SET LOCAL statement_timeout = {patience}; SET LOCAL idle_in_transaction_session_timeout = 5000;
             SET LOCAL tcp_user_timeout = 5000; SET LOCAL client_min_messages = warning; SET LOCAL jit = off",
            self.database.schema,
            if commit == Commit::Durable { "on" } else { "off" }
        )
    }

    async fn wait<T>(
        &self,
        call: impl Future<Output = Result<T, tokio_postgres::Error>>,
    ) -> Result<T, Fault> {
        let reply = timeout_at(self.deadline, call).await;
        // A primary that has been demoted or cut off is still there for the other connections too.
        let (is_outage, fault) = match reply {
            Ok(Ok(value)) => return Ok(value),
            Ok(Err(error)) => {
                (error.code().is_none_or(|code| code.code().starts_with("25")), error.into())
            }
            Err(_) => (true, too_slow()),
        };
        self.database.outages.fetch_add(u64::from(is_outage), Relaxed);
        self.driver.abort();
        Err(fault)
    }

    /// Like [`Lane::call`], or as part of the transaction under way.
    pub async fn call(
        &mut self,
        commit: Commit,
        statement: &str,
        parameters: &Parameters<'_>,
    ) -> Result<Vec<Row>, Fault> {
        if !std::mem::replace(&mut self.is_idle, false) {
            return self.query(statement, parameters).await;
        }
        let (client, opening) = (&self.client, self.opening(commit));
        let (begin, end) = (client.batch_execute(&opening), client.batch_execute("COMMIT"));
        let all = try_join3(begin, client.query_typed(statement, parameters), end);
        let ((), rows, ()) = self.wait(all).await?;
        self.is_idle = true;
        Ok(rows)
    }

    pub async fn begin(&mut self) -> Result<(), Fault> {
        self.is_idle = false;
        self.script(&self.opening(Commit::Durable)).await
    }

    pub async fn commit(&mut self) -> Result<(), Fault> {
        self.script("COMMIT").await.map(|()| self.is_idle = true)
    }

    /// Outside a transaction, the statement must name the schema.
    pub async fn query(
        &mut self,
        statement: &str,
        parameters: &Parameters<'_>,
    ) -> Result<Vec<Row>, Fault> {
        let was_idle = std::mem::replace(&mut self.is_idle, false);
        let rows = self.wait(self.client.query_typed(statement, parameters)).await?;
        self.is_idle = was_idle;
        Ok(rows)
    }

    /// Like [`Self::query`], for any number of statements.
    pub async fn script(&mut self, statements: &str) -> Result<(), Fault> {
        let was_idle = std::mem::replace(&mut self.is_idle, false);
        self.wait(self.client.batch_execute(statements)).await?;
        self.is_idle = was_idle;
        Ok(())
    }
}

impl Drop for Connection {
    /// An idle one says goodbye by itself.
    fn drop(&mut self) {
        if !self.is_idle {
            self.driver.abort();
        }
    }
}

/// The only row of a reply.
pub(crate) fn only(rows: Vec<Row>) -> Result<Row, Fault> {
    let missing = || Fault::Unreachable("a row of its tables has been deleted".into());
    rows.into_iter().next().ok_or_else(missing)
}
