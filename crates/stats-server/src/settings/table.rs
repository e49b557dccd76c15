//! Every setting, once. Flags, variables, file keys and `--help` all derive from this table.

/// One setting.
pub(super) struct Setting {
    /// Without its dashes. [`Self::variable`] derives from it.
    pub flag: &'static str,
    pub file_key: &'static str,
    pub value_name: &'static str,
    pub default: Option<&'static str>,
    pub help: &'static str,
}

impl Setting {
    /// The bare flag means true.
    pub fn is_switch(&self) -> bool {
        self.value_name == "BOOL"
    }

    /// The flag may be repeated, and any source may separate values with commas.
    pub fn is_list(&self) -> bool {
        self.value_name.ends_with("...")
    }

    pub fn variable(&self) -> String {
        // `RTS_TOKEN` is the token that `import` and `backtest` send.
        let name = if self.flag == TOKEN.flag { "tokens" } else { self.flag };
        format!("RTS_{}", name.to_uppercase().replace('-', "_"))
    }
}

/// Defines a constant per setting, and `ALL` to list them.
macro_rules! settings {
    ($($name:ident: $flag:literal $value_name:literal, $file_key:literal, $default:expr, $help:literal;)*) => {
        $(pub(super) const $name: Setting =
            Setting { flag: $flag, file_key: $file_key, value_name: $value_name, default: $default, help: $help };)*
        pub(super) const ALL: &[Setting] = &[$($name),*];
    };
}

settings! {
    HOST: "host" "ADDRESS", "server.address", Some("127.0.0.1"), "The address to listen on; 0.0.0.0 for all";
    PORT: "port" "PORT", "server.port", Some("8080"), "The port to listen on; 0 picks a free one. PORT sets it too";
    WINDOW: "window" "DURATION", "timeInterval", Some("60s"), "How far back the statistics reach";
    RETENTION: "retention" "DURATION", "retention", None, "The longest window that can be asked for [default: the window]";
    RESOLUTION: "resolution" "DURATION", "resolution", Some("1ms"), "The precision of a window's edge; coarser saves memory, and auto coarsens with age";
    ID_RETENTION: "id-retention" "DURATION", "idRetention", None, "How long an id is remembered, and its transaction can be corrected [default: 10m, or the retention if longer]";
    CORRECTION_PERIOD: "correction-period" "DURATION", "correctionPeriod", None, "How long the ledger keeps a payment, which can be retried and corrected meanwhile; also the longest holdFor [default: 400d in a directory or PostgreSQL, or else 35d]";
    DENIALS_KEPT: "denials-kept" "COUNT", "denialsKept", Some("100000"), "How many of the latest denials GET /denials has";
    MEMORY_LIMIT: "memory-limit" "SIZE", "memoryLimit", Some("1GiB"), "The memory for statistics, payments and the controls' counters together";
    MAX_SKEW: "max-skew" "DURATION", "maxSkew", Some("2s"), "How far ahead a timestamp may be and count as now";
    STORAGE: "storage" "WHERE", "storage", Some("./data"), "Where transactions are kept: a directory, memory, or a postgres://, redis:// or rediss:// URL";
    FSYNC: "fsync" "BOOL", "fsync", None, "In a directory, have each write on disk before answering, so that it survives a power cut [default: true]";
    CHANGE_SETTINGS: "change-settings" "BOOL", "changeSettings", Some("false"), "On PostgreSQL or Valkey, make this replica's window, retentions and other stored settings those of all";
    POSTGRES_SCHEMA: "postgres-schema" "NAME", "postgres.schema", Some("rts"), "Replicas with the same schema are one service";
    REDIS_PREFIX: "redis-prefix" "TEXT", "redis.prefix", Some("rts"), "Replicas with the same prefix are one service";
    REDIS_WAIT_REPLICAS: "redis-wait-replicas" "COUNT", "redis.waitReplicas", None, "Answer a write only once this many of Valkey's own replicas have it [default: all]";
    REDIS_SENTINEL: "redis-sentinel" "NAME", "redis.sentinel", None, "The storage's URLs are sentinels, which know the primary by this name";
    REDIS_SENTINEL_PASSWORD: "redis-sentinel-password" "TEXT", "redis.sentinelPassword", None, "The sentinels' own password";
    REDIS_CA_FILE: "redis-ca-file" "FILE", "redis.caFile", None, "The certificate authorities to trust for rediss://, in PEM [default: the public ones]";
    MAX_CONNECTIONS: "max-connections" "COUNT", "server.maxConnections", Some("10000"), "The most connections open at once";
    CLIENT_TIMEOUT: "client-timeout" "DURATION", "server.clientTimeout", Some("30s"), "How long a client may take over its headers, its body or a response";
    CORS_ORIGIN: "cors-origin" "ORIGIN,...", "cors.origins", None, "Origins whose pages may call the API, or *";
    TOKEN: "token" "NAME:ROLE:SECRET,...", "auth.tokens", None, "Bearer tokens with a name, which events show as their actor. ROLE is read, write, operator or admin";
    READ_TOKEN: "read-token" "TOKEN,...", "auth.readToken", None, "Bearer tokens that may read";
    WRITE_TOKEN: "write-token" "TOKEN,...", "auth.writeToken", None, "Bearer tokens that may also write";
    OPERATOR_TOKEN: "operator-token" "TOKEN,...", "auth.operatorToken", None, "Bearer tokens that may also block, override and reset keys";
    ADMIN_TOKEN: "admin-token" "TOKEN,...", "auth.adminToken", None, "Bearer tokens that may also change controls, take backups, erase keys, and delete everything";
    NO_AUTH: "no-auth" "BOOL", "auth.disabled", None, "Let every caller do everything. Without this or a token, other machines may only record without keys and read totals [default: false, or true in a demo]";
    JWT_ISSUER: "jwt-issuer" "URL", "auth.jwt.issuer", None, "The OIDC issuer whose tokens are taken";
    JWT_AUDIENCE: "jwt-audience" "NAME,...", "auth.jwt.audience", None, "What a token's aud or client_id must be";
    JWT_JWKS_URL: "jwt-jwks-url" "URL", "auth.jwt.jwksUrl", None, "Where the issuer's keys are [default: from its discovery document]";
    JWT_CA_FILE: "jwt-ca-file" "FILE", "auth.jwt.caFile", None, "The certificate authorities to trust for the issuer, in PEM [default: the public ones]";
    JWT_ROLE_PREFIX: "jwt-role-prefix" "TEXT", "auth.jwt.rolePrefix", Some("statistics/"), "A scope or group grants a role if it is this and read, write, operator or admin";
    DEMO: "demo" "BOOL", "demo", Some("false"), "Feed made-up traffic, in memory only";
    LOG_FORMAT: "log-format" "FORMAT", "logFormat", Some("text"), "text or json";
    LOG_DENIALS: "log-denials" "BOOL", "logDenials", Some("false"), "Write each denial to the log as a line of JSON, with its keys";
}
