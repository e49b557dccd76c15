//! Three replicas under load while the database fails. Afterwards each must hold just what was answered.

use super::archive;
use crate::replicas::storm::Storm;
use crate::support::{Postgres, eventually, free_port, relay};
use std::net::TcpStream;
use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

/// Each default is the worst that it can be.
const CARELESS: &str = "synchronous_commit = off\nwal_writer_delay = 10s\ndefault_transaction_isolation = serializable";

#[test]
#[ignore = "needs PostgreSQL"]
fn the_server_is_killed_and_then_with_all_replicas() {
    let mut postgres = Postgres::start(CARELESS);
    let url = postgres.url();
    Storm::run(url.clone(), &[], |storm, replicas| {
        archive(&url);
        storm.go_on();
        postgres.kill();
        postgres.resume().unwrap();
        storm.go_on();
        // No replica is left to write anything back.
        postgres.signal("STOP");
        replicas.clear();
        postgres.kill();
        postgres.resume().unwrap();
        replicas.extend([storm.add_replica(), storm.add_replica()]);
    });
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_synchronous_standby_is_promoted() {
    for do_replicas_survive in [true, false] {
        // A standby cannot be serializable.
        let mut primary = Postgres::start(&CARELESS.replace("serializable", "'repeatable read'"));
        let standby = primary.standby();
        let hosts = format!("127.0.0.1:{},127.0.0.1:{}", standby.port, primary.port);
        let url = format!("postgres://service@{hosts}/postgres?target_session_attrs=read-write");
        Storm::run(url.clone(), &[], |storm, replicas| {
            archive(&url);
            storm.go_on();
            // Whatever were answered without the standby now would be lost.
            standby.signal("STOP");
            std::thread::sleep(std::time::Duration::from_millis(300));
            replicas.retain(|_| do_replicas_survive);
            primary.kill();
            standby.signal("CONT");
            standby.query("SELECT pg_promote()");
            replicas.push(storm.add_replica());
        });
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn connections_are_cut_after_their_commits() {
    let (postgres, commits) = (Postgres::start(CARELESS), Arc::new(AtomicU32::new(0)));
    let count = commits.clone();
    let port = relay(postgres.port, move |request| {
        request.contains("synchronous_commit = on")
            && request.contains("COMMIT")
            && count.fetch_add(1, SeqCst) % 20 == 19
    });
    let url = format!("postgres://service@127.0.0.1:{port}/postgres");
    Storm::run(url, &[], |_, _| archive(&postgres.url()));
    assert!(commits.load(SeqCst) > 40);
}

#[test]
#[ignore = "needs PostgreSQL and PgBouncer"]
fn all_go_through_pgbouncer_in_transaction_mode() {
    struct Pooler(std::process::Child);
    impl Drop for Pooler {
        fn drop(&mut self) {
            let _ = self.0.kill().and_then(|()| self.0.wait());
        }
    }
    let (mut postgres, port) = (Postgres::start(CARELESS), free_port());
    let config = format!(
        "[databases]\ncards = host=127.0.0.1 port={} dbname=postgres user=service\n[pgbouncer]\nlisten_addr = 127.0.0.1\n\
         listen_port = {port}\nunix_socket_dir =\nauth_type = any\npool_mode = transaction\ndefault_pool_size = 4\n\
         server_round_robin = 1\nserver_login_retry = 1\n",
        postgres.port
    );
    std::fs::write(postgres.directory.path().join("pooler.ini"), config).unwrap();
    let mut command = postgres.command("/usr/sbin/pgbouncer");
    let _pooler = Pooler(command.arg("pooler.ini").stderr(Stdio::null()).spawn().unwrap());
    eventually("it listens", || TcpStream::connect(("127.0.0.1", port)).is_ok());
    let url = format!("postgres://service@127.0.0.1:{port}/cards");
    Storm::run(url.clone(), &[], |storm, _| {
        archive(&url);
        storm.go_on();
        postgres.kill();
        postgres.resume().unwrap();
    });
}
