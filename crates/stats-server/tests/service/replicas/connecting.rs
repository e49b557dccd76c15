//! Passwords, TLS and Sentinel.

use super::{first_sum, refusal, replica};
use crate::support::{Valkey, eventually, free_port};
use std::process::Command;

#[test]
#[ignore = "needs redis-server"]
fn it_logs_in_over_tls_and_never_shows_the_password() {
    let (directory, port) = (tempfile::tempdir().unwrap(), free_port());
    let request = "req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=test \
                   -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    assert!(
        Command::new("openssl")
            .args(request.split_whitespace())
            .current_dir(&directory)
            .output()
            .unwrap()
            .status
            .success()
    );
    let [cert, key] = ["cert", "key"].map(|name| directory.path().join(name).display().to_string());
    let _valkey = Valkey::start(&format!(
        "tls-port {port}\ntls-cert-file {cert}\ntls-key-file {key}\ntls-auth-clients no\nrequirepass s3cr@t"
    ));
    let (url, trust) =
        (|login| format!("rediss://{login}127.0.0.1:{port}/2"), ["--redis-ca-file", &cert]);

    let replica = replica(&url(":s3cr%40t@"), &trust);
    replica.client.record_amounts(&["4"]);
    assert_eq!(first_sum(&replica.client), 4);
    assert!(!replica.kill().contains("s3cr"));
    for (login, cause) in [(":s3cr@", "WRONGPASS"), ("", "Authentication required")] {
        let said = refusal(&url(login), &trust);
        assert!(said.contains(cause) && !said.contains("s3cr"), "{said}");
    }
}

#[test]
#[ignore = "needs redis-server"]
fn it_follows_the_sentinels_from_a_dead_primary() {
    follows_the_sentinels(|primary, _| primary.kill());
}

#[test]
#[ignore = "needs redis-server"]
fn it_follows_the_sentinels_from_a_primary_that_still_takes_writes() {
    follows_the_sentinels(|_, sentinel| {
        eventually("it starts", || sentinel.try_call::<()>("SENTINEL FAILOVER main").is_ok())
    });
}

fn follows_the_sentinels(fail_over: fn(&mut Valkey, &Valkey)) {
    let mut primary = Valkey::start("repl-diskless-sync-delay 0");
    let copy = Valkey::start(&format!("replicaof 127.0.0.1 {}", primary.port));
    primary.until("INFO replication", "state=online");
    let watch = format!(
        "sentinel monitor main 127.0.0.1 {} 1\nsentinel down-after-milliseconds main 1000",
        primary.port
    );
    let sentinel = Valkey::start_as(&watch, &["--sentinel"]);
    assert!(refusal(&sentinel.url(), &[]).contains("--redis-sentinel"));
    let replica = replica(&sentinel.url(), &["--redis-sentinel", "main"]);
    replica.client.record_amounts(&["4"]);
    sentinel.until("INFO sentinel", "slaves=1");
    eventually("it is copied", || super::entries(&copy) == 1);

    fail_over(&mut primary, &sentinel);
    copy.until("INFO replication", "role:master");
    eventually("it has moved", || copy.call::<String>("CLIENT LIST").contains("cmd=eval"));
    let old_role = primary.try_call::<String>("INFO replication").unwrap_or_default();
    assert!(!old_role.contains("role:slave"), "it stayed until the old primary was demoted");
    assert_eq!(first_sum(&replica.client), 4);
    replica.client.record_amounts(&["1"]);
    assert_eq!(super::entries(&copy), 2);
}
