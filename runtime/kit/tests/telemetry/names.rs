//! Every name that the kit records is one of OpenTelemetry's conventions or of the registry (heph-spec 6.1).

use axum::Router;
use axum::routing::post;
use hephkit::Attribute;
use hephkit::canonical::ContentHash;
use hephkit::http::ProblemLayer;
use hephkit::idempotency::{Error, Idempotency, IdempotencyLayer, MemoryStore};
use http::Request;
use opentelemetry_semantic_conventions::attribute as conventions;
use serde_json::Value;

use crate::capture::Capture;
use crate::requests::{routes, send};

const CONVENTIONAL: [&str; 9] = [
    conventions::CODE_FILE_PATH,
    conventions::CODE_LINE_NUMBER,
    conventions::ERROR_TYPE,
    conventions::EXCEPTION_MESSAGE,
    conventions::EXCEPTION_STACKTRACE,
    conventions::HTTP_REQUEST_METHOD,
    conventions::HTTP_RESPONSE_STATUS_CODE,
    conventions::HTTP_ROUTE,
    conventions::URL_SCHEME,
];

pub fn assert_conventional(line: &Value) {
    for name in line.as_object().unwrap().keys().map(String::as_str) {
        let is_of_every_line = ["timestamp", "level", "target", "message", "trace_id"].contains(&name);
        assert!(is_of_every_line || CONVENTIONAL.contains(&name) || name.parse::<Attribute>().is_ok(), "{name}");
    }
}

#[tokio::test]
async fn the_kit_records_only_conventional_and_registered_names() {
    let capture = Capture::start("debug");
    let idempotency = Idempotency::builder(MemoryStore::new()).response_limit(1).build().unwrap();
    let keyed = post(async || "too long to keep").layer(IdempotencyLayer::single_tenant(&idempotency));
    let app = routes().merge(Router::new().route("/keyed", keyed)).layer(ProblemLayer::new());
    for request in [Request::get("/guests/7"), Request::get("/all"), Request::post("/keyed"), Request::post("/keyed")] {
        send(app.clone(), request.header("idempotency-key", "k")).await;
    }
    let not_json = async |_| Ok::<_, Error>(std::collections::BTreeMap::from([((1, 2), 3)]));
    idempotency.run("queue", &"k".parse().unwrap(), ContentHash::of_bytes(b""), not_json).await.unwrap();

    // A line has the fields of the spans around it too.
    let text = capture.log.text();
    assert!(["cause of", "a retry will get", "is not JSON"].iter().all(|event| text.contains(event)), "{text}");
    capture.log.lines().iter().for_each(assert_conventional);
}
