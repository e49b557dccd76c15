//! Accepts connections until told to stop, then lets their requests finish.

use crate::safety_net;
use axum::Router;
use axum::body::Body;
use futures_util::FutureExt;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use std::convert::Infallible;
use std::io;
use std::pin::pin;
use std::time::Duration;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::time::timeout;

/// Under the ten seconds that Docker waits before it kills.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(8);
const HEADER_TIMEOUT: Duration = Duration::from_secs(75);
const LINGER: Duration = Duration::from_secs(2);
const ACCEPT_RETRY: Duration = Duration::from_millis(50);

/// Serves `router` over HTTP/1.1 until `shutdown` resolves. Requests under way then get eight seconds to finish.
pub async fn serve(listener: TcpListener, router: Router, shutdown: impl Future<Output = ()>) {
    let router = router.with_state(());
    let (stop, stopping) = watch::channel(());
    let mut shutdown = pin!(shutdown);
    loop {
        tokio::select! {
            () = &mut shutdown => break,
            accepted = listener.accept() => match accepted {
                Ok((stream, _)) => drop(tokio::spawn(converse(stream, router.clone(), stopping.clone()))),
                Err(error) => {
                    tracing::warn!("could not accept a connection: {error}");
                    tokio::time::sleep(ACCEPT_RETRY).await;
                }
            },
        }
    }
    drop((listener, stopping));
    stop.send_replace(());
    if timeout(SHUTDOWN_GRACE, stop.closed()).await.is_err() {
        tracing::warn!("cut off {} connections that did not finish in time", stop.receiver_count());
    }
}

/// I/O errors are the client's own doing, and not worth a log line each.
async fn converse(mut stream: TcpStream, router: Router, mut stopping: watch::Receiver<()>) {
    let _ = stream.set_nodelay(true);
    let service = service_fn(|request: hyper::Request<Incoming>| {
        safety_net::answer(router.clone(), request.map(Body::new)).map(Ok::<_, Infallible>)
    });
    {
        let mut connection = pin!(
            http1::Builder::new()
                .timer(TokioTimer::new())
                .header_read_timeout(HEADER_TIMEOUT)
                .half_close(true)
                .serve_connection(TokioIo::new(&mut stream), service)
        );
        tokio::select! {
            biased;
            _ = connection.as_mut() => {}
            _ = stopping.changed() => {
                connection.as_mut().graceful_shutdown();
                let _ = connection.await;
                return;
            }
        }
    }
    drop(stopping);
    // Closing on unread data resets the connection, and a client still sending would never see why it was refused.
    let _ = timeout(LINGER, tokio::io::copy(&mut stream, &mut tokio::io::sink())).await;
}

/// Resolves on SIGTERM or Ctrl-C. It listens from this call on, not from the first poll.
#[cfg(unix)]
pub fn termination() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut terminate, mut interrupt) =
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?);
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

/// Resolves on Ctrl-C. It listens from this call on, not from the first poll.
#[cfg(windows)]
pub fn termination() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}
