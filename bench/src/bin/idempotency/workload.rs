//! The requests that every part sends.

use std::convert::Infallible;
use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use axum::body::{Body, Bytes, to_bytes};
use hephkit::idempotency::store::{Claim, Outcome, Store, Token};
use hephkit::idempotency::{BufferedBody, Fingerprint, Idempotency, IdempotencyLayer};
use http::{HeaderValue, Request, Response, StatusCode, header};
use tower::util::BoxCloneService;
use tower::{Service, ServiceBuilder, ServiceExt};

pub const RESPONSE: &[u8] = &[b'x'; 300];
pub const HEADERS: &[u8] = b"content-type:application/json\nlocation:/v1/charges/1\n";
const JSON: HeaderValue = HeaderValue::from_static("application/json");

/// Random, as a UUID is, so that inserts land all over an index.
pub fn key() -> String {
    let random = RandomState::new();
    format!("{:016x}{:016x}", random.hash_one(0), random.hash_one(1))
}

/// An order of at least `size` bytes, with its members out of order.
pub fn order(size: usize) -> Bytes {
    let mut json = String::from(r#"{"price":{"currency":"USD","amount":"1999"},"customer":"cus_9s6XKzkNRiz8i3","#);
    json += r#""description":"Two nights, room 412","capture":true,"items":[{"sku":"room-std","quantity":2}"#;
    while json.len() + 2 < size {
        json += &format!(r#",{{"sku":"extra-{}","quantity":1,"vat":0.2}}"#, json.len());
    }
    (json + "]}").into()
}

pub fn request(key: &str, body: &Bytes) -> Request<Body> {
    let request = Request::post("/v1/charges").header("idempotency-key", key).header(header::CONTENT_TYPE, JSON);
    request.extension(Tenant("tenant-a")).body(body.clone().into()).unwrap()
}

#[derive(Clone)]
struct Tenant(&'static str);

pub type App = BoxCloneService<Request<Body>, Response<Body>, Infallible>;

async fn handler(request: Request<Body>) -> Result<Response<Body>, Infallible> {
    to_bytes(request.into_body(), usize::MAX).await.unwrap();
    let response = Response::builder().status(StatusCode::CREATED).header(header::CONTENT_TYPE, JSON);
    Ok(response.header(header::LOCATION, HeaderValue::from_static("/v1/charges/1")).body(RESPONSE.into()).unwrap())
}

pub fn bare_app() -> App {
    tower::service_fn(handler).boxed_clone()
}

pub fn app(store: impl Store) -> App {
    let idempotency = Idempotency::builder(store).store_timeout(Duration::from_mins(1)).build().unwrap();
    let layer = IdempotencyLayer::per_tenant(&idempotency, |tenant: &Tenant| tenant.0.to_owned());
    let service = ServiceBuilder::new()
        .map_response(|response: Response<BufferedBody>| response.map(Body::new))
        .layer(layer)
        .map_request(|request: Request<BufferedBody>| request.map(Body::new))
        .service_fn(handler);
    BoxCloneService::new(service)
}

pub async fn send(app: &mut App, request: Request<Body>) {
    let response = app.ready().await.unwrap().call(request).await.unwrap();
    assert_eq!(response.status(), StatusCode::CREATED);
    to_bytes(response.into_body(), usize::MAX).await.unwrap();
}

pub fn claim(key: &str, retention: Duration) -> Claim {
    let scope = "tenant-a".into();
    let fingerprint = Fingerprint::from_digest([1; 32]);
    let lease = Duration::from_mins(1);
    Claim { scope, key: key.parse().unwrap(), fingerprint, token: Token([1; 16]), lease, retention }
}

pub fn outcome() -> Outcome {
    Outcome { status: 201, headers: HEADERS.into(), body: Some(RESPONSE.into()) }
}
