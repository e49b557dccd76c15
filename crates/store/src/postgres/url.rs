//! Reads a URL as libpq does. The client's own parser knows neither libpq's variables nor its ways to verify a server.

use super::tls;
use itertools::Itertools;
use percent_encoding::percent_decode_str;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;
use tokio_postgres::Config;
use tokio_postgres::config::TargetSessionAttrs;

const SCHEMES: [&str; 2] = ["postgres://", "postgresql://"];

/// Each with the variable that stands in for it.
const PARAMETERS: [(&str, &str); 15] = [
    ("host", "PGHOST"),
    ("port", "PGPORT"),
    ("dbname", "PGDATABASE"),
    ("user", "PGUSER"),
    ("password", "PGPASSWORD"),
    ("sslmode", "PGSSLMODE"),
    ("sslrootcert", "PGSSLROOTCERT"),
    ("sslcert", "PGSSLCERT"),
    ("sslkey", "PGSSLKEY"),
    ("sslnegotiation", "PGSSLNEGOTIATION"),
    ("channel_binding", "PGCHANNELBINDING"),
    ("target_session_attrs", "PGTARGETSESSIONATTRS"),
    ("connect_timeout", "PGCONNECT_TIMEOUT"),
    ("application_name", "PGAPPNAME"),
    ("options", "PGOPTIONS"),
];

const DEFAULT_HOST: &str = "/var/run/postgresql";
const DEFAULT_CONNECT_SECONDS: u64 = 2;

/// PostgreSQL cuts a longer name short, which could make two programmes one.
const MAX_NAME_BYTES: usize = 63;

/// A schema in PostgreSQL, and how to reach it. Its password shows in no output.
#[derive(Clone)]
pub struct Postgres {
    /// Names or the directories of sockets, with their ports.
    pub(super) hosts: Vec<(String, u16)>,
    /// It names no host.
    pub(super) config: Config,
    pub(super) tls: Arc<rustls::ClientConfig>,
    /// For each host.
    pub(super) connect_timeout: Duration,
    pub(super) schema: String,
}

/// What is wrong with a URL. It quotes no part of it that could be of a password.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct UrlError(pub(super) String);

pub(super) type Values = BTreeMap<&'static str, String>;

fn require(holds: bool, otherwise: &str) -> Result<(), UrlError> {
    if holds { Ok(()) } else { Err(UrlError(otherwise.into())) }
}

impl Postgres {
    /// Whether the text is meant for [`Self::new`].
    pub fn is_url(text: &str) -> bool {
        SCHEMES.iter().any(|scheme| text.starts_with(scheme))
    }

    /// Whether PostgreSQL can give a schema this name.
    pub fn is_schema_name(name: &str) -> bool {
        (1..=MAX_NAME_BYTES).contains(&name.len()) && !name.starts_with("pg_")
    }

    /// Takes what the URL leaves out from libpq's variables, and reads the certificates that it names.
    pub fn new(
        url: &str,
        schema: String,
        environment: &BTreeMap<String, String>,
    ) -> Result<Self, UrlError> {
        let mut values = values_of(url)?;
        for (name, variable) in PARAMETERS {
            let value = values.remove(name).filter(|value| !value.is_empty());
            let value = value.or(environment.get(variable).cloned()).filter(|own| !own.is_empty());
            values.extend(value.map(|value| (name, value)));
        }
        let attributes = values.remove("target_session_attrs");
        require(
            attributes.is_none_or(|own| ["any", "read-write", "primary"].contains(&own.as_str())),
            "needs a server that takes writes: set target_session_attrs=read-write",
        )?;
        let seconds = values.remove("connect_timeout").map(|text| text.parse::<u16>()).transpose();
        let seconds = seconds.map_err(|_| UrlError("needs seconds in connect_timeout".into()))?;
        let seconds = seconds.filter(|own| *own > 0).map_or(DEFAULT_CONNECT_SECONDS, u64::from);
        let (hosts, (mode, tls)) = (hosts(&mut values)?, tls::configure(&mut values, environment)?);
        values.entry("application_name").or_insert("realtime-statistic".into());
        let quoted = |value: &str| value.replace('\\', "\\\\").replace('\'', "\\'");
        let rest =
            values.iter().map(|(name, value)| format!("{name}='{}'", quoted(value))).join(" ");
        let mut config: Config = rest.parse().map_err(|_| {
            UrlError("has an unknown value in channel_binding or sslnegotiation".into())
        })?;
        config.ssl_mode(mode).target_session_attrs(TargetSessionAttrs::ReadWrite);
        let connect_timeout = Duration::from_secs(seconds);
        Ok(Self { hosts, config, tls: tls.into(), connect_timeout, schema })
    }
}

fn values_of(url: &str) -> Result<Values, UrlError> {
    let rest = SCHEMES.iter().find_map(|scheme| url.strip_prefix(scheme)).unwrap_or(url);
    let (login, rest) =
        rest.split_once('@').filter(|(login, _)| !login.contains('/')).unwrap_or(("", rest));
    let (user, password) = login.split_once(':').unwrap_or((login, ""));
    let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
    // Otherwise the end of a password would be taken for a host or a database, and shown.
    let encode =
        "is ambiguous: in a user or a password, write @ as %40 and / as %2F, or set PGPASSWORD";
    require(!rest.contains('@') && !user.contains('?') && !login.contains("password="), encode)?;
    let (addresses, database) = rest.split_once('/').unwrap_or((rest, ""));
    let (hosts, ports): (Vec<&str>, Vec<&str>) = addresses.split(',').map(host_and_port).unzip();
    let (hosts, ports) = (hosts.join(","), ports.join(","));
    let ports = if ports.contains(|letter| letter != ',') { &ports } else { "" };
    let mut given = vec![("user", user), ("password", password), ("dbname", database)];
    given.extend([("host", hosts.as_str()), ("port", ports)]);
    for pair in query.split('&').filter(|pair| !pair.is_empty()) {
        given.push(match pair.split_once('=').unwrap_or_default() {
            ("ssl", "true") => ("sslmode", "require"),
            other => other,
        });
    }
    let known = |(name, value): (&str, &str)| {
        let found = PARAMETERS.into_iter().find(|(own, _)| *own == name);
        require(found.is_some() || !query.contains('@'), encode)?;
        let (name, _) = found.ok_or_else(|| {
            let names = PARAMETERS.map(|(name, _)| name).join(", ");
            UrlError(format!(
                "has a parameter other than {names}. For a schema, use --postgres-schema"
            ))
        })?;
        Ok((name, decoded(value)?))
    };
    given.into_iter().map(known).collect()
}

fn host_and_port(address: &str) -> (&str, &str) {
    match address.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        Some((host, port)) => (host, port.strip_prefix(':').unwrap_or(port)),
        None => address.split_once(':').unwrap_or((address, "")),
    }
}

fn decoded(text: &str) -> Result<String, UrlError> {
    let is_escape = |rest: &str| rest.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
    let value = percent_decode_str(text).decode_utf8().ok();
    let value = value.filter(|own| text.split('%').skip(1).all(is_escape) && !own.contains('\0'));
    Ok(value.ok_or(UrlError("has a % that encodes no character: write % as %25".into()))?.into())
}

fn hosts(values: &mut Values) -> Result<Vec<(String, u16)>, UrlError> {
    let [hosts, ports] = ["host", "port"].map(|name| values.remove(name).unwrap_or_default());
    let ports = ports.split(',').map(|port| if port.is_empty() { "5432" } else { port }.parse());
    let ports: Vec<u16> = ports.try_collect().map_err(|_| {
        UrlError("has a port that is no number. In a password, write / as %2F".into())
    })?;
    let hosts =
        hosts.split(',').map(|host| if host.is_empty() { DEFAULT_HOST } else { host.trim() });
    let hosts = hosts.map(str::to_owned).collect_vec();
    require([1, hosts.len()].contains(&ports.len()), "needs one port, or one for each host")?;
    Ok(hosts.into_iter().zip(ports.into_iter().cycle()).collect())
}

impl PartialEq for Postgres {
    fn eq(&self, other: &Self) -> bool {
        (&self.hosts, &self.config, &self.schema) == (&other.hosts, &other.config, &other.schema)
    }
}

impl Eq for Postgres {}

impl fmt::Display for Postgres {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hosts = self.hosts.iter().map(|(host, port)| format!("{host}:{port}")).join(",");
        let database = self.config.get_dbname().or(self.config.get_user()).unwrap_or_default();
        write!(f, "the schema {} on {hosts}/{database}", self.schema)
    }
}

impl fmt::Debug for Postgres {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(url: &str, variables: &[(&str, &str)]) -> Result<Postgres, UrlError> {
        let environment = variables.iter().map(|(name, value)| ((*name).into(), (*value).into()));
        Postgres::new(url, "rts".into(), &environment.collect())
    }

    #[test]
    fn hosts_and_ports_are_those_that_libpq_takes() {
        for (url, expected) in [
            ("postgres://db/cards", "db:5432/cards"),
            ("postgresql://ann@a:1,b,[::1]:3", "a:1,b:5432,::1:3/ann"),
            ("postgres://a,b/cards?port=7", "a:7,b:7/cards"),
            ("postgres://ignored:1/x?host=a,b&port=2,3&dbname=cards", "a:2,b:3/cards"),
            ("postgres:///cards?host=/run/pg", "/run/pg:5432/cards"),
            ("postgres://%2Frun%2Fpg:7/cards?user=ann@corp", "/run/pg:7/cards"),
            ("postgres:///cards", "/var/run/postgresql:5432/cards"),
        ] {
            assert_eq!(
                read(url, &[]).unwrap().to_string(),
                format!("the schema rts on {expected}")
            );
        }
        let variables = [("PGHOST", "a"), ("PGPORT", "7"), ("PGDATABASE", "cards")];
        assert!(read("postgres://", &variables).unwrap().to_string().ends_with(" a:7/cards"));
        assert!(read("postgres://b/x", &variables).unwrap().to_string().ends_with(" b:7/x"));
    }

    #[test]
    fn a_password_may_hold_any_character() {
        for (url, expected) in [
            ("postgres://ann:p%40%2F%25%C3%A4@db", "p@/%ä"),
            ("postgres://ann:a:b?c#d,e+f'g\\h&i=[j@db/cards", "a:b?c#d,e+f'g\\h&i=[j"),
            ("postgres://ann@db/cards?password=a%26b+c", "a&b+c"),
            ("postgres://ann:@db", " from the variable"),
        ] {
            let own = read(url, &[("PGPASSWORD", " from the variable")]).unwrap();
            assert_eq!(own.config.get_password(), Some(expected.as_bytes()));
        }
    }

    #[test]
    fn a_doubtful_url_is_refused_with_its_cause_and_without_its_password() {
        for (url, cause) in [
            ("postgres://ann:x@secret@db", "%40"),
            ("postgres://ann:12/secret@db", "%2F"),
            ("postgres://ann:x/y?secret@db", "%2F"),
            ("postgres://db?password=x@secret", "%40"),
            ("postgres://db:1?user=ann&password=x@secret", "%40"),
            ("postgres://ann:100%secret@db", "%25"),
            ("postgres://db/cards?password=a&secret=b", "--postgres-schema"),
            ("postgres://db:secret", "port"),
            ("postgres://a,b,c?port=1,2", "one for each"),
            ("postgres://db?target_session_attrs=standby", "read-write"),
            ("postgres://db?sslmode=verify-full", "sslrootcert"),
            ("postgres://db?sslmode=yes", "verify-full"),
            ("postgres://db?sslrootcert=missing.pem", "missing.pem"),
            ("postgres://db?sslrootcert=system&sslmode=require", "verify-full"),
        ] {
            let message = read(url, &[]).unwrap_err().to_string();
            assert!(message.contains(cause) && !message.contains("secret"), "{url}: {message}");
        }
    }
}
