//! Accepts connections until told to stop, then lets their requests finish.

mod connection;
mod connections;
mod failure_log;
mod front;
mod routes;
mod safety_net;
mod signals;
mod watched;

pub use routes::Routes;
pub use signals::termination;

use crate::access::PEER;
use crate::events::Streams;
use crate::{ApiError, Contract, Limits};
use axum::Router;
use axum::extract::Request;
use axum::response::Response;
use connections::{Connections, Order};
use front::Front;
use std::net::IpAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;
use tokio::net::TcpListener;
use tokio::task::JoinSet;
use tokio::time::{interval, sleep, timeout};

/// Under the ten seconds that Docker waits before it kills.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(8);
const PATROL_PERIOD: Duration = Duration::from_millis(200);
const ACCEPT_RETRY: Duration = Duration::from_millis(50);

/// An HTTP/1.1 server, from [`Contract::server`].
pub struct Server {
    front: Front,
    limits: Limits,
    streams: Arc<Streams>,
}

impl Contract {
    /// A server for `router`, which holds the contract's operations and whatever else is public.
    pub fn server(&self, router: Router) -> Server {
        let (limits, streams) = (self.policy.limits, self.streams.clone());
        Server { front: Front::new(router, self), limits, streams }
    }
}

impl Server {
    /// Answers one request that came some other way than over a connection. It counts as remote.
    pub async fn answer(&self, request: Request) -> Response {
        self.front.answer(request).await
    }

    /// Answers one request as if it had come over a connection from `peer`.
    pub async fn answer_from(&self, peer: IpAddr, request: Request) -> Response {
        PEER.scope(peer, self.answer(request)).await
    }

    /// Serves until `shutdown` resolves. Requests under way then get eight seconds to finish.
    pub async fn serve(self, listener: TcpListener, shutdown: impl Future<Output = ()>) {
        // The kernel would buffer hours of events for a client that has stopped reading. Connections inherit this.
        #[cfg(target_os = "linux")]
        if let Err(error) =
            socket2::SockRef::from(&listener).set_tcp_user_timeout(Some(self.limits.client_timeout))
        {
            tracing::warn!("stalled clients will be dropped late: {error}");
        }
        let front = Arc::new(self.front);
        let mut connections = Connections::new(self.limits);
        let mut tasks = JoinSet::new();
        let mut patrols = interval(PATROL_PERIOD);
        let mut shutdown = pin!(shutdown);
        loop {
            tokio::select! {
                () = &mut shutdown => break,
                _ = patrols.tick() => connections.patrol(),
                Some(ended) = tasks.join_next_with_id() => connections.remove(ended.map_or_else(|error| error.id(), |(id, ())| id)),
                accepted = listener.accept() => match accepted {
                    Ok((stream, peer)) if connections.make_room() => {
                        connections.add(|activity| {
                            let conversation = connection::converse(stream, front.clone(), activity);
                            tasks.spawn(PEER.scope(peer.ip(), conversation)).id()
                        });
                    }
                    Ok((stream, _)) => {
                        let full = ApiError::capacity("the server has too many connections: try again shortly");
                        connection::refuse(stream, &front, &full);
                    }
                    Err(error) => {
                        tracing::warn!("could not accept a connection: {error}");
                        sleep(ACCEPT_RETRY).await;
                    }
                },
            }
        }
        drop(listener);
        self.streams.close();
        connections.order_all(Order::Finish);
        if timeout(SHUTDOWN_GRACE, async { while tasks.join_next().await.is_some() {} })
            .await
            .is_err()
        {
            tracing::warn!("cut off {} connections that did not finish in time", tasks.len());
            // What they hold is released, and logged, before the process exits.
            tasks.shutdown().await;
        }
    }
}
