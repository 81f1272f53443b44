//! Accepts connections. `axum::serve` would do, but it waits for a request's headers for ever.

use std::pin::pin;
use std::time::Duration;

use axum::Router;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::task::JoinSet;

const HEADER_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_HEAD_BYTES: usize = 64 << 10;
/// Each may hold a body in memory. This also leaves the store some of the usual 1,024 file descriptors.
const MAX_CONNECTIONS: usize = 1000;

/// Serves until `stopping` changes, and then finishes the requests in progress.
pub async fn serve(mut listener: TcpListener, router: Router, mut stopping: watch::Receiver<()>) {
    let (mut connections, unchanged) = (JoinSet::new(), stopping.clone());
    loop {
        tokio::select! {
            // Unlike the listener's own method, this one waits out errors such as a lack of file descriptors.
            (stream, _) = Listener::accept(&mut listener), if connections.len() < MAX_CONNECTIONS => {
                connections.spawn(converse(stream, router.clone(), unchanged.clone()));
            }
            Some(_) = connections.join_next() => {}
            _ = stopping.changed() => break,
        }
    }
    drop(listener);
    while connections.join_next().await.is_some() {}
}

/// A connection's errors are its client's to see: nothing was acknowledged.
async fn converse(stream: TcpStream, router: Router, mut stopping: watch::Receiver<()>) {
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HEADER_TIMEOUT).max_buf_size(MAX_HEAD_BYTES);
    let mut connection = pin!(http.serve_connection(TokioIo::new(stream), TowerToHyperService::new(router)));
    tokio::select! {
        _ = &mut connection => return,
        _ = stopping.changed() => connection.as_mut().graceful_shutdown(),
    }
    let _ = connection.await;
}
