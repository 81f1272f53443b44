//! Carries exports to the collector.
//!
//! The SDK calls an exporter on a thread that has no tokio runtime, so the requests go to a thread that has one.

use std::time::{Duration, Instant};
use std::{io, thread};

use async_trait::async_trait;
use bytes::Bytes;
use http::{Request, Response};
use http_body_util::{BodyExt, Limited};
use opentelemetry_http::HttpClient;
use tokio::sync::{mpsc, oneshot};

use super::variables::Signal;
use crate::http_client::{ClientError, Connection, Connector, Tls, root_cause};
use crate::telemetry::TARGET;

/// As for OpenTelemetry's own clients.
const MAX_ANSWER_BYTES: usize = 4 << 20;
/// Firewalls and load balancers forget an idle connection without telling, and an export on it would be lost.
const LONGEST_IDLE: Duration = Duration::from_secs(90);

type Answer = Result<Response<Bytes>, ClientError>;
type Export = (Request<Bytes>, oneshot::Sender<Answer>);

/// The HTTP client of one exporter. Its thread ends when it is dropped.
#[derive(Debug)]
pub(super) struct Transport(mpsc::Sender<Export>);

impl Transport {
    pub fn start(signal: Signal, tls: Tls) -> io::Result<Self> {
        let (exports, waiting) = mpsc::channel(1);
        thread::Builder::new().name(format!("hephkit-{signal}")).spawn(move || {
            match tokio::runtime::Builder::new_current_thread().enable_all().build() {
                Ok(runtime) => runtime.block_on(deliver(signal, Connector::new(tls), waiting)),
                Err(error) => tracing::warn!(target: TARGET, "{signal} are not exported: {error}"),
            }
        })?;
        Ok(Self(exports))
    }
}

#[async_trait]
impl HttpClient for Transport {
    async fn send_bytes(&self, request: Request<Bytes>) -> Answer {
        let (reply, answer) = oneshot::channel();
        self.0.send((request, reply)).await?;
        answer.await?
    }
}

async fn deliver(signal: Signal, connector: Connector, mut waiting: mpsc::Receiver<Export>) {
    let timeout = signal.timeout();
    let mut idle = None;
    let mut last_failure = None;
    let mut last_export = Instant::now();
    while let Some((request, reply)) = waiting.recv().await {
        if last_export.elapsed() > LONGEST_IDLE {
            idle = None;
        }
        last_export = Instant::now();
        let answer = tokio::time::timeout(timeout, send(&connector, &mut idle, request)).await;
        let answer = answer.unwrap_or_else(|_| Err(format!("no answer within {timeout:?}").into()));

        // The exporter reports only "network error". It retries too, so a cause is told once while it lasts.
        let failure = answer.as_ref().err().map(root_cause);
        if let Some(cause) = failure.as_ref().filter(|_| failure != last_failure) {
            tracing::warn!(target: TARGET, { exception.message = cause }, "cannot send {signal} to the collector");
        }
        last_failure = failure;
        // An exporter that has stopped waiting needs no answer.
        let _ = reply.send(answer);
    }
}

/// An exporter has one endpoint, so the connection of its last export will do. Only a sound one is left in `idle`.
async fn send(connector: &Connector, idle: &mut Option<Connection>, request: Request<Bytes>) -> Answer {
    let mut reusable = idle.take();
    if let Some(connection) = &mut reusable
        && !connection.is_open().await
    {
        reusable = None;
    }
    let mut connection = match reusable {
        Some(connection) => connection,
        None => connector.connect(request.uri()).await?,
    };
    let (head, body) = connection.send(request).await?.into_parts();
    let body = Limited::new(body, MAX_ANSWER_BYTES).collect().await?.to_bytes();
    *idle = Some(connection);
    Ok(Response::from_parts(head, body))
}
