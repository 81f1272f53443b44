//! What the layer adds to a request, and the JSON extractor.

use std::convert::Infallible;
use std::future::{Ready, ready};
use std::time::Duration;

use axum::Router;
use axum::body::{Body, Bytes};
use axum::routing::post;
use hephkit::Closed;
use hephkit::http::{Json, ProblemLayer};
use hephkit_bench::{Contender, Figure, Row, answer, race};
use http::{HeaderValue, Request, Response, StatusCode, header};
use serde::Deserialize;
use tower::{Layer, service_fn};
use tracing::field::Empty;

const TRACEPARENT: &str = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01";
const LAYER_BUDGET: Duration = Duration::from_micros(1);

pub fn on_a_success(setting: &str) {
    let bare = service_fn(succeed);
    for (case, traceparent) in [("", None), (", with a traceparent", Some(TRACEPARENT))] {
        let request = || {
            let mut request = Request::new(());
            if let Some(traceparent) = traceparent {
                request.headers_mut().insert("traceparent", HeaderValue::from_static(traceparent));
            }
            request
        };
        let mut without = bare;
        let mut with = ProblemLayer::new().layer(bare);
        let [without, with] =
            race([Contender::new(|| answer(&mut without, request())), Contender::new(|| answer(&mut with, request()))]);
        Row::new(format!("The layer on a success: {setting}{case}"), with.minus(without)).budget(LAYER_BUDGET).print();
    }
}

/// What the subscriber charges any middleware for a request's span, which is entered to call and again to poll.
pub fn floor() {
    let mut layered = ProblemLayer::new().layer(service_fn(succeed));
    let mut spanned = service_fn(|request: Request<()>| {
        let span = tracing::info_span!("request", http.request.method = "GET", http.response.status_code = Empty);
        let response = span.in_scope(|| succeed(request));
        span.record("http.response.status_code", 200);
        span.in_scope(|| response)
    });
    let [ours, floor] = race([
        Contender::new(|| answer(&mut layered, Request::new(()))),
        Contender::new(|| answer(&mut spanned, Request::new(()))),
    ]);
    Row::new("A request through the layer: `telemetry::init`", ours).against("a span alone", floor).print();
}

fn succeed(_: Request<()>) -> Ready<Result<Response<String>, Infallible>> {
    ready(Ok(Response::new(String::new())))
}

pub fn on_an_error() {
    let mut bare = service_fn(async |_| Response::builder().status(StatusCode::NOT_FOUND).body(String::new()));
    let mut layered = ProblemLayer::new().layer(bare);
    let [without, with] = race([
        Contender::new(|| answer(&mut bare, Request::new(()))),
        Contender::new(|| answer(&mut layered, Request::new(()))),
    ]);
    Row::new("The layer on a bare 404: no subscriber", with.minus(without)).budget(LAYER_BUDGET).print();
}

pub fn extractor() {
    #[derive(Closed)]
    struct Line {
        sku: String,
        quantity: u32,
    }

    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    #[expect(dead_code, reason = "only the parsing is timed")]
    struct PeerLine {
        sku: String,
        quantity: u32,
    }

    let ours: Router = Router::new().route("/", post(async |_: Json<Vec<Line>>| ())).with_state(());
    let peer: Router = Router::new().route("/", post(async |_: axum::Json<Vec<PeerLine>>| ())).with_state(());
    for lines in [10, 30_000] {
        let lines = Vec::from_iter((0..lines).map(|n| format!(r#"{{"sku":"SKU-{n:06}","quantity":{}}}"#, n % 12)));
        let json = Bytes::from(format!("[{}]", lines.join(",")));
        let request = || {
            let request = Request::post("/").header(header::CONTENT_TYPE, "application/json");
            request.body(Body::from(json.clone())).expect("a request")
        };
        let [ours, peer] = race([ours.clone(), peer.clone()].map(|mut router| {
            Contender::with_setup(request, move |request| assert_eq!(answer(&mut router, request).status(), 200))
        }));
        Row::new(format!("A route with the `Json` extractor, {}", Figure::size_of(&json)), ours)
            .against("axum's `Json`", peer)
            .target(1.0)
            .print();
    }
}
