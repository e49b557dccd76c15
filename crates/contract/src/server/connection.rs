//! One connection, from accept to close. I/O errors are the client's own doing, and not worth a log line each.

use super::connections::{Activity, Order};
use super::front::Front;
use super::watched::Watched;
use crate::ApiError;
use axum::body::Body;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use socket2::SockRef;
use std::convert::Infallible;
use std::future::poll_fn;
use std::io::{Read, Write};
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use tokio::net::TcpStream;
use tokio::time::timeout;

/// The request line and headers together. hyper reads bodies in pieces of this size too.
const MAX_HEAD_BYTES: usize = 64 * 1024;
const LINGER: Duration = Duration::from_secs(2);

pub(super) async fn converse(mut stream: TcpStream, front: Arc<Front>, activity: Arc<Activity>) {
    let _ = stream.set_nodelay(true);
    let next_order = || poll_fn(|context| activity.poll_order(context));
    let service = service_fn(|request: hyper::Request<Incoming>| async {
        activity.is_serving.store(true, Relaxed);
        activity.is_in_headers.store(false, Relaxed);
        activity.has_progressed.store(true, Relaxed);
        let response = front.answer(request.map(Body::new)).await;
        activity.is_serving.store(false, Relaxed);
        Ok::<_, Infallible>(response)
    });
    let order = {
        let io = TokioIo::new(Watched { stream: &mut stream, activity: &activity });
        let mut connection = pin!(
            http1::Builder::new()
                .max_buf_size(MAX_HEAD_BYTES)
                .half_close(true)
                .serve_connection(io, service)
        );
        let order = tokio::select! {
            biased;
            ended = connection.as_mut() => ended.is_err_and(|error| error.is_user()).then_some(Order::Reset),
            order = next_order() => Some(order),
        };
        if order == Some(Order::Finish) {
            connection.as_mut().graceful_shutdown();
            let _ = connection.await;
        }
        order
    };
    match order {
        Some(Order::TimeOut) => {
            refuse(stream, &front, &ApiError::timeout("the request's headers arrived too slowly"))
        }
        Some(Order::Finish | Order::Close) => {}
        Some(Order::Reset) => drop(SockRef::from(&stream).set_linger(Some(Duration::ZERO))),
        // Closing on unread data resets the connection, and a client still sending would never see why it was refused.
        None => {
            let mut sink = tokio::io::sink();
            tokio::select! {
                _ = timeout(LINGER, tokio::io::copy(&mut stream, &mut sink)) => {}
                _ = next_order() => {}
            }
        }
    }
}

/// Answers and closes without ever waiting, as there is no request for hyper to answer.
pub(super) fn refuse(stream: TcpStream, front: &Front, error: &ApiError) {
    front.note_refusal(error);
    if let Ok(mut stream) = stream.into_std() {
        let _ = stream.read(&mut [0; 4_096]);
        let _ = stream.write_all(error.to_last_response().as_bytes());
    }
}
