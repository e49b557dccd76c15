//! A panicking handler, seen from outside.

use axum::Router;
use axum::routing::get;
use std::io::Write;
use std::sync::{Arc, Mutex};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<u8>>>);

impl Write for Log {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        Write::write(&mut *self.0.lock().map_err(|_| std::io::ErrorKind::Other)?, bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

#[tokio::test]
async fn a_panic_is_logged_not_leaked_and_the_connection_goes_on() {
    async fn broken() {
        panic!("secret cause")
    }
    let log = Log::default();
    let writer = log.clone();
    let _guard = tracing::subscriber::set_default(
        tracing_subscriber::fmt().with_writer(move || writer.clone()).finish(),
    );
    let router = Router::new().route("/broken", get(broken)).route("/fine", get(async || "fine"));
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let mut client = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
    let document = r#"{"openapi":"3.1.0","info":{"title":"empty","version":"1"},"paths":{}}"#;
    let contract =
        contract::Contract::parse(document, Default::default(), &Default::default()).unwrap();
    tokio::spawn(contract.server(router).serve(listener, std::future::pending()));

    client
        .write_all(b"GET /broken HTTP/1.1\r\n\r\nGET /fine HTTP/1.1\r\nConnection: close\r\n\r\n")
        .await
        .unwrap();
    let mut answers = String::new();
    client.read_to_string(&mut answers).await.unwrap();

    assert!(answers.starts_with("HTTP/1.1 500"), "{answers}");
    assert!(answers.contains(r#"{"error":{"code":"INTERNAL","#), "{answers}");
    assert!(!answers.contains("secret"), "{answers}");
    assert!(answers.ends_with("fine"), "{answers}");
    assert!(String::from_utf8_lossy(&log.0.lock().unwrap()).contains("secret cause"));
}
