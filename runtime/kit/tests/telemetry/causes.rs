//! The body of an error that the layer replaces.

use std::io;
use std::time::Duration;

use axum::body::Body;
use axum::routing::{MethodRouter, any};
use axum::{Extension, Router};
use futures_util::{StreamExt, stream};
use hephkit::http::ProblemLayer;
use hephkit::idempotency::{Idempotency, IdempotencyLayer, MemoryStore};
use http::{Request, StatusCode};
use tower_http::compression::CompressionLayer;

use crate::ADA;
use crate::capture::Capture;
use crate::requests::send;

const FAILED: StatusCode = StatusCode::INTERNAL_SERVER_ERROR;
const REASON: &str = "pool exhausted: all 10 connections are in use";

/// The causes that one request to `route` leaves in the log.
async fn causes(filter: &str, route: MethodRouter) -> Vec<String> {
    let capture = Capture::start(filter);
    let request = Request::post("/").header("idempotency-key", "k").header("accept-encoding", "gzip");
    let problem = send(Router::new().route("/", route).layer(ProblemLayer::new()), request).await;

    let mut lines = capture.log.lines();
    lines.retain(|line| line["message"] == format!("cause of {}", problem["code"].as_str().unwrap()));
    assert!(lines.iter().all(|line| line["trace_id"] == problem["trace_id"]));
    assert!(!problem.to_string().contains(REASON));
    lines.iter().map(|line| line["exception.message"].as_str().unwrap().to_owned()).collect()
}

fn streaming<S>(body: fn() -> S) -> MethodRouter
where
    S: futures_util::Stream<Item = io::Result<&'static str>> + Send + 'static,
{
    any(move || async move { (StatusCode::BAD_GATEWAY, Body::from_stream(body())) })
}

#[tokio::test]
async fn that_of_a_5xx_is_logged_once_as_its_cause() {
    let keyed = IdempotencyLayer::single_tenant(&Idempotency::builder(MemoryStore::new()).build().unwrap());
    let fails = || any((FAILED, REASON));
    for route in
        [fails(), fails().layer(CompressionLayer::new()), fails().layer(keyed), fails().layer(ProblemLayer::new())]
    {
        assert_eq!(causes("error", route).await, [REASON]);
    }
    assert!(causes("error", any(async |_: Extension<u8>| ())).await[0].contains("Missing request extension"));
    assert_eq!(causes("error", any(FAILED)).await, [""; 0]);
}

#[tokio::test]
async fn it_is_read_in_the_codings_that_browsers_ask_for() {
    // `REASON`, as Node's zlib and the zstd program compress it.
    const BROTLI: &[u8] =
        b"\x1b\x2c\x00\xf8\xc5\x6d\x6c\x5d\xc7\xac\xdb\x7b\x8e\xa0\x21\x14\x44\x50\x6b\xb2\x0b\x30\xf8\xc8\
        \x69\xdc\xd9\xc8\xd3\x2d\xe4\x17\x89\x0d\x50\x82\x5b\x90\x2c\x3d\xb7\x09";
    const ZSTD: &[u8] = b"\x28\xb5\x2f\xfd\x00\x58\x69\x01\x00pool exhausted: all 10 connections are in use";
    for (coding, body) in [("br", BROTLI), ("zstd", ZSTD)] {
        assert_eq!(causes("error", any((FAILED, [("content-encoding", coding)], body))).await, [REASON]);
    }
}

#[tokio::test]
async fn only_its_start_is_logged_and_only_as_text() {
    assert_eq!(causes("error", any((FAILED, "€".repeat(9000)))).await, ["€".repeat(341)]);
    assert!(causes("error", any((FAILED, [("content-encoding", "br")], "\x1b"))).await[0].starts_with("a body in br"));
}

#[tokio::test(start_paused = true)]
async fn a_body_that_is_late_stalls_breaks_or_never_ends_does_not_hold_up_the_answer() {
    fn first() -> impl futures_util::Stream<Item = io::Result<&'static str>> {
        stream::iter([Ok(REASON)])
    }
    let routes = [
        streaming(|| {
            stream::once(async { tokio::time::sleep(Duration::from_millis(20)).await }).flat_map(|()| first())
        }),
        streaming(|| first().chain(stream::pending())),
        streaming(|| first().chain(stream::once(async { Err(io::Error::other("cut")) }))),
        streaming(|| first().chain(stream::repeat_with(|| panic!("cut")))),
        streaming(|| first().chain(stream::repeat_with(|| Ok(" ")))),
        streaming(|| first().chain(stream::repeat_with(|| Ok("")))),
    ];
    for route in routes {
        let start = tokio::time::Instant::now();
        assert_eq!(causes("error", route).await, [REASON]);
        assert!(start.elapsed() < Duration::from_millis(200));
    }
}

#[tokio::test]
async fn that_of_a_4xx_may_quote_the_request_and_is_logged_only_at_trace() {
    let refuses = || any((StatusCode::BAD_REQUEST, ADA));
    assert_eq!(causes("debug", refuses()).await, [""; 0]);
    assert_eq!(causes("trace", refuses()).await, [ADA]);
}
