//! The connection to the primary, be that one server, behind sentinels, or in a cluster.

use super::{Sentinel, Valkey};
use redis::aio::MultiplexedConnection;
use redis::cluster::ClusterClient;
use redis::cluster_async::ClusterConnection;
use redis::sentinel::{SentinelClient, SentinelClientBuilder, SentinelServerType};
use redis::{
    AsyncConnectionConfig, Client, ConnectionAddr, ConnectionInfo, ErrorKind, FromRedisValue,
    InfoDict, Pipeline, RedisError, RedisResult, TlsCertificates, TlsMode,
};
use std::time::Duration;
use tokio::task::JoinSet;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(1);

const SENTINEL_PAUSE: Duration = Duration::from_millis(250);

pub(super) struct Link {
    valkey: Valkey,
    connection: Option<Connection>,
    /// The last request failed, or was given up on.
    is_suspect: bool,
    /// With sentinels, a task that ends when they name another primary. The old one may take writes long after.
    watch: JoinSet<()>,
    attempts: usize,
    has_advised: bool,
}

enum Connection {
    Server(MultiplexedConnection),
    Cluster(ClusterConnection),
}

impl Link {
    pub fn new(valkey: Valkey) -> Self {
        Self {
            valkey,
            connection: None,
            is_suspect: false,
            watch: JoinSet::new(),
            attempts: 0,
            has_advised: false,
        }
    }

    /// It has no time limit of its own, and may be dropped at any point.
    pub async fn send<T: FromRedisValue>(&mut self, pipeline: &Pipeline) -> RedisResult<T> {
        let was_suspect =
            std::mem::replace(&mut self.is_suspect, true) | self.watch.try_join_next().is_some();
        let connection = match &mut self.connection {
            Some(connection) if !was_suspect => connection,
            _ => self.reconnect().await?,
        };
        let reply = match connection {
            Connection::Server(connection) => pipeline.query_async(connection).await,
            Connection::Cluster(connection) => pipeline.query_async(connection).await,
        };
        self.is_suspect = reply.is_err();
        reply
    }

    async fn reconnect(&mut self) -> RedisResult<&mut Connection> {
        self.attempts += 1;
        let fresh = self.connect().await;
        match (fresh, self.connection.take()) {
            // The old one has learnt of nodes that the settings do not name.
            (Ok(connection), _) | (Err(_), Some(connection @ Connection::Cluster(_))) => {
                Ok(self.connection.insert(connection))
            }
            (Err(error), _) => Err(error),
        }
    }

    async fn connect(&mut self) -> RedisResult<Connection> {
        let client = match &self.valkey.sentinel {
            Some(sentinel) => {
                let mut sentinels = self.sentinels(sentinel)?;
                let primary = sentinels.async_get_client().await?;
                self.watch = JoinSet::new();
                self.watch.spawn(until_replaced(
                    sentinels,
                    primary.get_connection_info().addr().to_string(),
                ));
                primary
            }
            None => {
                let addresses = &self.valkey.nodes.addresses;
                let node = self.node(&addresses[self.attempts % addresses.len()]);
                match self.certificates() {
                    Some(certificates) => Client::build_with_tls(node, certificates)?,
                    None => Client::open(node)?,
                }
            }
        };
        let config = AsyncConnectionConfig::new()
            .set_connection_timeout(Some(CONNECT_TIMEOUT))
            .set_response_timeout(None);
        let mut connection = client.get_multiplexed_async_connection_with_config(&config).await?;
        let info: InfoDict = redis::cmd("INFO").query_async(&mut connection).await?;
        let mode = info.get::<String>("redis_mode").or(info.get("server_mode")).unwrap_or_default();
        let is_one_server =
            self.valkey.sentinel.is_some() || self.valkey.nodes.addresses.len() == 1;
        let connection = match mode.as_str() {
            "sentinel" => {
                return Err(misconfigured(
                    "that is a sentinel: name its primary with --redis-sentinel",
                ));
            }
            "cluster" => Connection::Cluster(self.join_cluster().await?),
            _ if is_one_server => Connection::Server(connection),
            _ => {
                return Err(misconfigured(
                    "several URLs are only for a cluster, or for --redis-sentinel",
                ));
            }
        };
        if !std::mem::replace(&mut self.has_advised, true) {
            advise(&info);
        }
        Ok(connection)
    }

    async fn join_cluster(&self) -> RedisResult<ClusterConnection> {
        let nodes = self.valkey.nodes.addresses.iter().map(|address| self.node(address));
        let builder = ClusterClient::builder(nodes)
            .connection_timeout(CONNECT_TIMEOUT / 2)
            .retries(1)
            .max_retry_wait(50)
            .min_retry_wait(10);
        self.certificates()
            .into_iter()
            .fold(builder, |builder, certificates| builder.certs(certificates))
            .build()?
            .get_async_connection()
            .await
    }

    fn sentinels(&self, sentinel: &Sentinel) -> RedisResult<SentinelClient> {
        let (nodes, login) = (&self.valkey.nodes, self.valkey.nodes.first.redis_settings());
        let mut builder = SentinelClientBuilder::new(
            nodes.addresses.clone(),
            &sentinel.primary,
            SentinelServerType::Master,
        )?
        .set_client_to_redis_db(login.db());
        if let Some(username) = login.username() {
            builder = builder.set_client_to_redis_username(username);
        }
        if let Some(password) = login.password() {
            builder = builder.set_client_to_redis_password(password);
        }
        if let Some(password) = &sentinel.password {
            builder = builder.set_client_to_sentinel_password(password);
        }
        if nodes.is_encrypted() {
            builder = builder.set_client_to_redis_tls_mode(TlsMode::Secure);
        }
        if let Some(certificates) = self.certificates() {
            builder = builder
                .set_client_to_redis_certificates(certificates.clone())
                .set_client_to_sentinel_certificates(certificates);
        }
        builder.build()
    }

    fn node(&self, address: &ConnectionAddr) -> ConnectionInfo {
        self.valkey.nodes.first.clone().set_addr(address.clone())
    }

    fn certificates(&self) -> Option<TlsCertificates> {
        self.valkey
            .authorities
            .clone()
            .map(|pem| TlsCertificates { client_tls: None, root_cert: Some(pem) })
    }
}

async fn until_replaced(mut sentinels: SentinelClient, address: String) {
    let is_other = |primary: Client| primary.get_connection_info().addr().to_string() != address;
    while !sentinels.async_get_client().await.is_ok_and(is_other) {
        tokio::time::sleep(SENTINEL_PAUSE).await;
    }
}

/// Whether the cause is in the settings, so that a replica that is starting should say so and end.
pub(super) fn is_misconfiguration(error: &RedisError) -> bool {
    matches!(error.kind(), ErrorKind::AuthenticationFailed | ErrorKind::InvalidClientConfig)
        // A refusal while connecting has its code in the text alone.
        || ["NOAUTH", "WRONGPASS", "NOPERM", "Authentication required", "refused to switch database"].iter().any(|sign| error.to_string().contains(sign))
}

fn misconfigured(cause: &'static str) -> RedisError {
    (ErrorKind::InvalidClientConfig, cause).into()
}

fn advise(info: &InfoDict) {
    if info.get("aof_enabled") == Some(0) {
        tracing::warn!(
            "Valkey has no append-only file, so its restart loses all since its last snapshot, if any: set appendonly yes"
        );
    }
    if info.get::<String>("maxmemory_policy").is_some_and(|policy| policy.starts_with("allkeys")) {
        tracing::warn!("Valkey may evict the log when it is full: set maxmemory-policy noeviction");
    }
}
