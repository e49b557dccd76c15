//! Where the log is, and how to reach it.

use redis::{ConnectionAddr, ConnectionInfo};
use std::fmt;
use std::str::FromStr;

/// A log in Valkey or Redis.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Valkey {
    /// One server, some nodes of a cluster, or the sentinels.
    pub nodes: Nodes,
    /// Replicas with the same prefix are one service. Its keys start with `{prefix}:`.
    pub prefix: String,
    /// Set if the nodes are sentinels.
    pub sentinel: Option<Sentinel>,
    /// The authorities to trust, in PEM, in place of the public ones.
    pub authorities: Option<Vec<u8>>,
    /// How many of Valkey's own replicas must have a write before it is answered. `None` is all of them.
    pub wait_replicas: Option<u32>,
}

/// How to ask sentinels for the primary.
#[derive(Clone, PartialEq, Eq)]
pub struct Sentinel {
    /// The name that they know it by.
    pub primary: String,
    /// The sentinels' own password. The URL's is the primary's.
    pub password: Option<String>,
}

/// URLs with commas between. Their passwords show in no output.
#[derive(Clone)]
pub struct Nodes {
    pub(super) first: ConnectionInfo,
    pub(super) addresses: Vec<ConnectionAddr>,
    text: String,
}

/// A text that is no [`Nodes`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error(
    "is not a storage: write a directory, memory, postgres://[user:password@]host[:port]/database or \
     redis://[user:password@]host[:port][/db]. For Valkey, use rediss:// for TLS, put commas between whole URLs, and percent-encode a password"
)]
pub struct NodesError;

impl Valkey {
    /// Without sentinels.
    pub fn new(nodes: Nodes, prefix: String) -> Self {
        Self { nodes, prefix, sentinel: None, authorities: None, wait_replicas: None }
    }

    /// The braces keep all keys in one slot of a cluster.
    pub(crate) fn key(&self, name: &str) -> String {
        format!("{{{}}}:{name}", self.prefix)
    }
}

impl Nodes {
    /// Whether they are reached over TLS.
    pub fn is_encrypted(&self) -> bool {
        matches!(self.first.addr(), ConnectionAddr::TcpTls { .. })
    }
}

impl FromStr for Nodes {
    type Err = NodesError;

    /// The first URL's user, password and database hold for all.
    fn from_str(text: &str) -> Result<Self, NodesError> {
        let all: Vec<ConnectionInfo> = text
            .split(',')
            .map(|url| url.trim().parse())
            .collect::<Result<_, _>>()
            .map_err(|_| NodesError)?;
        let first = all.first().ok_or(NodesError)?.clone();
        Ok(Self {
            first,
            addresses: all.iter().map(|node| node.addr().clone()).collect(),
            text: text.to_owned(),
        })
    }
}

impl PartialEq for Nodes {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Eq for Nodes {}

impl fmt::Debug for Nodes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.addresses.iter().map(ToString::to_string).collect::<Vec<_>>().join(","))
    }
}

impl fmt::Debug for Sentinel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sentinel").field("primary", &self.primary).finish_non_exhaustive()
    }
}

impl fmt::Display for Valkey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on {:?}", self.key("*"), self.nodes)
    }
}
