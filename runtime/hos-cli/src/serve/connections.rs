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
/// Enough for a thousand producers beside a thousand boards, each of which has a stream and makes requests.
const MAX_CONNECTIONS: usize = 3000;

/// Serves until `stopping` changes, and then finishes the requests in progress.
pub async fn serve(mut listener: TcpListener, router: Router, mut stopping: watch::Receiver<()>) {
    let most_connections = allow_connections();
    let mut connections = JoinSet::new();
    let unchanged = stopping.clone();
    loop {
        tokio::select! {
            // Unlike the listener's own method, this one waits out errors such as a lack of file descriptors.
            (stream, _) = Listener::accept(&mut listener), if connections.len() < most_connections => {
                connections.spawn(converse(stream, router.clone(), unchanged.clone()));
            }
            Some(_) = connections.join_next() => {}
            _ = stopping.changed() => break,
        }
    }
    drop(listener);
    while connections.join_next().await.is_some() {}
}

/// Raises the limit on open files, which is often 1,024, and gives the number of connections that it has room for.
#[cfg(unix)]
fn allow_connections() -> usize {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
    /// For the store, and for the server's own requests.
    const RESERVED_FILES: u64 = 24;
    const WANTED: u64 = MAX_CONNECTIONS as u64 + 1000;

    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    if current.is_some_and(|files| files < WANTED) {
        let _ = setrlimit(Resource::Nofile, Rlimit { current: Some(maximum.unwrap_or(WANTED).min(WANTED)), maximum });
    }
    let files = getrlimit(Resource::Nofile).current.unwrap_or(WANTED).min(WANTED);
    (files.saturating_sub(RESERVED_FILES) as usize).clamp(1, MAX_CONNECTIONS)
}

#[cfg(not(unix))]
fn allow_connections() -> usize {
    MAX_CONNECTIONS
}

/// A connection's errors are its client's to see: nothing was acknowledged.
async fn converse(stream: TcpStream, router: Router, mut stopping: watch::Receiver<()>) {
    // A situation must not wait for the acknowledgement of the one before.
    let _ = stream.set_nodelay(true);
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HEADER_TIMEOUT).max_buf_size(MAX_HEAD_BYTES);
    let mut connection = pin!(http.serve_connection(TokioIo::new(stream), TowerToHyperService::new(router)));
    tokio::select! {
        _ = &mut connection => return,
        _ = stopping.changed() => connection.as_mut().graceful_shutdown(),
    }
    let _ = connection.await;
}
