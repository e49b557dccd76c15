//! Logins, certificates, and the service's own tables.

use crate::jwt::private_ca::certify;
use crate::replicas::{refusal, replica};
use crate::support::{Postgres, Process, binary, eventually, load_settings};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

/// Replaces the rules for the user `service`.
fn admit(postgres: &Postgres, rules: &str) {
    let all = format!("host all postgres 127.0.0.1/32 trust\n{rules}\n");
    std::fs::write(postgres.directory.path().join("data/pg_hba.conf"), all).unwrap();
    // It shows when the file has been read.
    postgres.set("log_min_messages", "error");
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_password_comes_from_the_url_or_a_variable_and_reaches_no_log() {
    let (postgres, password) = (Postgres::start(""), "secret @/:?#%&+\\é");
    postgres.query(&format!("ALTER USER service PASSWORD '{password}'"));
    admit(&postgres, "host all all 127.0.0.1/32 scram-sha-256\nlocal all all trust");
    let with = |own: &str| postgres.url().replace("service@", &format!("service:{own}@"));
    let encoded = utf8_percent_encode(password, NON_ALPHANUMERIC).to_string();
    let first = replica(&with(&encoded).replace("postgres://", "postgresql://"), &[]);
    first.client.record_amounts(&["1"]);
    let mut command = binary(&std::env::temp_dir());
    command.envs([
        ("RTS_STORAGE", postgres.url().as_str()),
        ("PGPASSWORD", password),
        ("RUST_LOG", "debug"),
    ]);
    let second = Process::start(&mut command);
    let socket = format!(
        "postgres:///postgres?user=service&port={}&host={}",
        postgres.port,
        postgres.directory.path().display()
    );
    assert_eq!(replica(&socket, &[]).client.count(""), 1);
    eventually("it is ready", || second.client.get("/statistics").json()["count"] == 1);
    let mut said = vec![first.stop(), second.kill()];
    for (url, cause) in [
        (with("secret"), "password authentication failed"),
        (postgres.url(), "password missing"),
        (with(password), "%40"),
        (format!("{}x?password={encoded}", postgres.url()), "\"postgresx\" does not exist"),
        (format!("{}?password=a@secret&x=1", postgres.url()), "%40"),
        ("host=127.0.0.1 password=secret".into(), "looks like a server"),
        ("Host=127.0.0.1;Password=secret".into(), "looks like a server"),
        (with(&encoded) + "?channel_binding=require", "channel binding"),
    ] {
        said.push(refusal(&url, &[]));
        assert!(said.last().unwrap().contains(cause), "{said:?}");
    }
    assert!(said.iter().all(|own| !own.contains("secret")), "{said:?}");
}

#[test]
#[ignore = "needs PostgreSQL and openssl"]
fn each_sslmode_verifies_what_it_does_in_libpq() {
    let mut postgres = Postgres::start("");
    assert!(
        refusal(&format!("{}?sslmode=require", postgres.url()), &[])
            .contains("does not support TLS")
    );
    let directory = postgres.directory.path().to_owned();
    let signed = "-CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE -addext subjectAltName=DNS:localhost";
    for (name, options) in
        [("ca", ""), ("stranger", ""), ("localhost", signed), ("service", signed)]
    {
        certify(&directory, name, options);
    }
    postgres.give_away(&directory.join("localhost.key")).unwrap();
    for (name, file) in [("cert", "localhost.pem"), ("key", "localhost.key"), ("ca", "ca.pem")] {
        postgres.query(&format!("ALTER SYSTEM SET ssl_{name}_file = '../{file}'"));
    }
    postgres.query("ALTER SYSTEM SET ssl = on");
    admit(&postgres, "hostssl all all 127.0.0.1/32 cert");
    postgres.kill();
    postgres.resume().unwrap();
    let url = |host: &str, query: &str| {
        let query = format!("sslcert=@service.pem&sslkey=@service.key&{query}");
        let query = query.replace('@', &format!("{}/", directory.display()));
        format!("postgres://service@{host}:{}/postgres?{query}", postgres.port)
    };
    for (host, query) in [
        ("127.0.0.1", ""),
        ("127.0.0.1", "sslmode=require"),
        ("127.0.0.1", "sslmode=verify-ca&sslrootcert=@ca.pem"),
        ("localhost", "sslmode=verify-full&sslrootcert=@ca.pem"),
    ] {
        replica(&url(host, query), &[]).stop();
    }
    for (host, query, cause) in [
        ("127.0.0.1", "sslmode=disable", "pg_hba.conf"),
        ("127.0.0.1", "sslmode=verify-full&sslrootcert=@ca.pem", "not valid for name"),
        ("localhost", "sslmode=verify-ca&sslrootcert=@stranger.pem", "UnknownIssuer"),
        ("localhost", "sslmode=require&sslrootcert=@stranger.pem", "UnknownIssuer"),
        ("localhost", "sslrootcert=system", "UnknownIssuer"),
    ] {
        let said = refusal(&url(host, query), &[]);
        assert!(said.contains(cause), "{query}: {said}");
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn replicas_that_start_together_create_their_tables_with_no_rights_beyond_their_schema() {
    let postgres = Postgres::start("");
    postgres.query("REVOKE CREATE, TEMPORARY ON DATABASE postgres FROM service, PUBLIC");
    assert!(refusal(&postgres.url(), &[]).contains("CREATE SCHEMA \"rts\" AUTHORIZATION"));
    postgres.query(
        "CREATE SCHEMA rts AUTHORIZATION service; CREATE SCHEMA \"fleet-2\" AUTHORIZATION service",
    );
    let start = |schema| replica(&postgres.url(), &["--postgres-schema", schema]);
    let replicas = std::thread::scope(|scope| {
        ["rts", "rts", "rts", "rts", "fleet-2"]
            .map(|own| scope.spawn(move || start(own)))
            .map(|own| own.join().unwrap())
    });
    replicas.iter().for_each(|own| own.client.record_amounts(&["1"]));
    assert_eq!(replicas.each_ref().map(|own| own.client.count("")), [4, 4, 4, 4, 1]);
}

/// Loading the compiler takes longer than a caller waits, and a replica that gives up connects anew.
#[test]
#[ignore = "needs PostgreSQL"]
fn no_statement_is_compiled() {
    let postgres = Postgres::start("jit = on\njit_above_cost = 1000\nlog_min_messages = debug1");
    let has_compiled = || {
        let log = std::fs::read_to_string(postgres.directory.path().join("log")).unwrap();
        log.contains("JIT provider")
    };
    assert_eq!(super::with_history(&postgres).client.payments("key=card:0").len(), 15);
    assert!(!has_compiled());
    postgres.query("SELECT count(*) FROM generate_series(1, 1000000)");
    assert!(has_compiled());
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_newer_format_and_a_strangers_schema_are_refused_untouched() {
    let postgres = Postgres::start("");
    let running = replica(&postgres.url(), &[]);
    running.client.record_amounts(&["1"]);
    postgres.query("UPDATE rts.state SET format = 4");
    assert!(!running.finish().0.success());
    postgres.query("CREATE SCHEMA shop AUTHORIZATION service CREATE TABLE payments (id text)");
    let dump = || {
        let all = postgres.run("pg_dump", &["postgres"]).unwrap();
        Vec::from_iter(all.lines().filter(|line| !line.contains("restrict")).map(str::to_owned))
    };
    let before = dump();
    assert!(refusal(&postgres.url(), &[]).contains("storage format 4"));
    assert!(
        refusal(&postgres.url(), &["--postgres-schema", "shop"]).contains("it has other tables")
    );
    assert_eq!(dump(), before);
}

#[test]
fn settings_that_would_be_ignored_or_misread_are_refused() {
    for (flags, cause) in [
        ("--postgres-schema fleet", "needs a postgres://"),
        ("--storage postgres://db --redis-prefix fleet", "use --postgres-schema"),
        ("--storage postgres://db --postgres-schema Fleet", "small letters"),
        ("--storage postgres://db --fsync=false", "always commits"),
        ("--storage jdbc:postgresql://db/cards", "postgres://"),
        ("--storage postgres:db/cards", "looks like a server"),
    ] {
        let flags = Vec::from_iter(flags.split(' '));
        let said = load_settings(&flags, &[], &std::env::temp_dir()).unwrap_err().to_string();
        assert!(said.contains(cause), "{said}");
    }
}
