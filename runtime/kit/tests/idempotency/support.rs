use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use axum::Router;
use axum::body::{Body, Bytes};
use axum::response::IntoResponse;
use axum::routing::post;
use hephkit::idempotency::store::{Claim, Store, Token};
use hephkit::idempotency::{Fingerprint, Idempotency, IdempotencyLayer, MemoryStore};
use http::{HeaderMap, Request};
use tower::ServiceExt;

pub fn on(store: impl Store) -> Idempotency {
    Idempotency::builder(store).build().unwrap()
}

/// For real databases, which a busy machine can make as slow as it likes.
pub fn patiently_on(store: impl Store) -> Idempotency {
    Idempotency::builder(store).store_timeout(Duration::from_mins(5)).build().unwrap()
}

pub fn layer() -> IdempotencyLayer {
    IdempotencyLayer::single_tenant(&on(MemoryStore::new()))
}

/// Counts a handler's runs.
#[derive(Clone, Default)]
pub struct Runs(Arc<AtomicUsize>);

impl Runs {
    pub fn next(&self) -> usize {
        self.0.fetch_add(1, SeqCst) + 1
    }

    pub fn count(&self) -> usize {
        self.0.load(SeqCst)
    }

    pub async fn reach(&self, count: usize) {
        while self.count() < count {
            tokio::time::sleep(Duration::from_millis(1)).await;
        }
    }
}

/// `POST /` behind `layer`. The handler is told which run it is, from 1.
pub fn app<F>(layer: IdempotencyLayer, handler: impl Fn(usize) -> F + Clone + Send + Sync + 'static) -> (Router, Runs)
where
    F: Future<Output: IntoResponse> + Send + 'static,
{
    let runs = Runs::default();
    let counted = runs.clone();
    (Router::new().route("/", post(move || handler(counted.next())).route_layer(layer)), runs)
}

/// An app that answers with the number of its run.
pub fn counting(layer: IdempotencyLayer) -> (Router, Runs) {
    app(layer, async |run| run.to_string())
}

pub fn keyed(key: &str) -> http::request::Builder {
    Request::post("/").header("idempotency-key", key)
}

pub async fn send(app: &Router, request: http::request::Builder, body: impl Into<Body>) -> Answer {
    let (head, body) = app.clone().oneshot(request.body(body.into()).unwrap()).await.unwrap().into_parts();
    let body = axum::body::to_bytes(body, usize::MAX).await.unwrap();
    Answer { status: head.status.as_u16(), headers: head.headers, body }
}

/// Sends the key `k` with no body.
pub fn ask(app: &Router) -> impl Future<Output = Answer> + use<> {
    let app = app.clone();
    async move { send(&app, keyed("k"), ()).await }
}

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Bytes,
}

impl Answer {
    /// A problem's code or else the body, and whether it was replayed.
    pub fn gist(&self) -> String {
        let gist = match serde_json::from_slice::<serde_json::Value>(&self.body) {
            Ok(problem) if problem["status"] == self.status => problem["code"].as_str().unwrap().to_owned(),
            _ => String::from_utf8_lossy(&self.body).into_owned(),
        };
        match self.headers.get("idempotent-replayed") {
            Some(value) if value == "true" => format!("{gist} replayed"),
            _ => gist,
        }
    }
}

/// The claim that [`ask`] makes, as if from another worker.
pub fn rival(key: &str, lease: Duration, retention: Duration) -> Claim {
    let fingerprint = Fingerprint::of("POST", "/", None, b"").unwrap();
    Claim { scope: String::new(), key: key.parse().unwrap(), fingerprint, token: Token([7; 16]), lease, retention }
}
