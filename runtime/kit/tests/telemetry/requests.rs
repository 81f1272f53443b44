use axum::body::Body;
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::{Extension, Router};
use futures_util::FutureExt;
use hephkit::http::{CodeMap, Exchange, Json, ProblemLayer};
use hephkit::idempotency::{Idempotency, IdempotencyLayer, MemoryStore};
use hephkit::telemetry::{JsonLogs, Redaction};
use hephkit::webhook::{Secret, Verifier, VerifyLayer};
use hephkit::{Attribute, Entry, ErrorCode, Money, Problem};
use hephkit::{Member, MemberType};
use http::Request;
use http_body_util::BodyExt;
use opentelemetry::trace::{SpanKind, Status};
use serde_json::Value;
use tower::ServiceExt;
use tracing::{Instrument, error, info_span};
use tracing_subscriber::prelude::*;

use crate::capture::{Capture, Log, subscribe, values};
use crate::{ADA, TRACE_ID, TRACEPARENT};

async fn fail() -> Problem {
    let task = async { error!("in a spawned task") };
    tokio::spawn(task.instrument(info_span!("task")).in_current_span()).await.unwrap();
    Problem::new(ErrorCode::Db503).with_cause("connection refused")
}

async fn record_all(Extension(exchange): Extension<Exchange>) {
    for attribute in Attribute::ALL {
        exchange.span().record(attribute.as_str(), "recorded");
    }
}

pub fn routes() -> Router {
    Router::new().route("/guests/{id}", get(fail)).route("/all", get(record_all))
}

pub async fn send(app: Router, request: http::request::Builder) -> Value {
    let response = app.oneshot(request.body(Body::empty()).unwrap()).await.unwrap();
    serde_json::from_slice(&response.into_body().collect().await.unwrap().to_bytes()).unwrap_or_default()
}

fn app() -> Router {
    routes().layer(ProblemLayer::new())
}

fn traced() -> http::request::Builder {
    Request::get("/guests/7").header("traceparent", TRACEPARENT)
}

fn assert_each_line_has(log: &Log, trace_id: &str) {
    assert!(log.text().contains("in a spawned task"), "{}", log.text());
    assert!(log.lines().iter().all(|line| line["trace_id"] == trace_id), "{}", log.text());
}

#[tokio::test]
async fn problem_log_and_span_follow_the_callers_trace_at_every_level() {
    for filter in ["debug", "warn", "error"] {
        let capture = Capture::start(filter);
        let body = send(app(), traced().header("tracestate", "vendor=1")).await;

        assert_eq!(body["trace_id"], TRACE_ID);
        assert_each_line_has(&capture.log, TRACE_ID);
        let span = capture.spans.named("GET /guests/{id}");
        assert_eq!(span.span_context.trace_id().to_string(), TRACE_ID);
        assert_eq!(span.parent_span_id.to_string(), "00f067aa0ba902b7");
        assert_eq!(span.span_context.trace_state().get("vendor"), Some("1"));
    }
}

#[tokio::test]
async fn a_trace_that_is_not_sampled_is_followed_but_not_exported() {
    let capture = Capture::start("info");
    let body = send(app(), Request::get("/guests/7").header("traceparent", TRACEPARENT.replace("-01", "-00"))).await;

    assert_eq!(body["trace_id"], TRACE_ID);
    assert_each_line_has(&capture.log, TRACE_ID);
    assert_eq!(capture.spans.all(), []);
}

#[tokio::test]
async fn a_request_without_a_trace_starts_one() {
    let capture = Capture::start("info");
    let body = send(app(), Request::get("/guests/7")).await;

    let trace_id = capture.spans.named("GET /guests/{id}").span_context.trace_id().to_string();
    assert_eq!(body["trace_id"], trace_id);
    assert_each_line_has(&capture.log, &trace_id);
}

#[tokio::test]
async fn the_trace_is_followed_when_a_filter_drops_the_request_span() {
    let capture = Capture::start("telemetry=info");
    let body = send(app(), traced()).await;

    assert_eq!(body["trace_id"], TRACE_ID);
    assert_each_line_has(&capture.log, TRACE_ID);
}

#[tokio::test]
async fn the_trace_is_followed_by_a_subscriber_that_only_logs() {
    let json = Log::default();
    let text = Log::default();
    let layers = JsonLogs::new(Redaction::new(hephkit::Attribute::ALL)).with_writer(json.clone());
    let layers = layers.and_then(tracing_subscriber::fmt::layer().with_writer(text.clone()));
    let _subscriber = subscribe(tracing_subscriber::registry().with(layers));
    send(app(), traced()).await;

    assert_each_line_has(&json, TRACE_ID);
    assert_eq!(text.text().matches(TRACE_ID).count(), json.lines().len());
}

#[tokio::test]
async fn the_span_has_the_code_and_the_conventional_names() {
    let capture = Capture::start("info");
    send(app(), traced()).await;

    let span = capture.spans.named("GET /guests/{id}");
    assert_eq!((&span.span_kind, matches!(span.status, Status::Error { .. })), (&SpanKind::Server, true));
    assert_eq!(values(&span, "heph.error.code"), ["HEPH-DB-503".into()]);
    assert_eq!(values(&span, "error.type"), ["HEPH-DB-503".into()]);
    assert_eq!(values(&span, "http.request.method"), ["GET".into()]);
    assert_eq!(values(&span, "http.route"), ["/guests/{id}".into()]);
    assert_eq!(values(&span, "http.response.status_code"), [503.into()]);
}

#[tokio::test]
async fn a_refusal_has_the_code_that_was_sent_and_is_no_error_of_the_server() {
    static GONE: Entry = Entry::new("ACME-GONE-404", 404, "Gone", "https://acme.example/404", "Gone.");
    let capture = Capture::start("info");
    let layer = ProblemLayer::new().with_codes(CodeMap::new().replace(ErrorCode::Nf404, &GONE).unwrap());
    send(Router::new().route("/", get(Problem::new(ErrorCode::Nf404))).layer(layer), Request::get("/")).await;

    let span = capture.spans.named("GET /");
    assert_eq!(values(&span, "heph.error.code"), ["ACME-GONE-404".into()]);
    assert_eq!((values(&span, "error.type"), span.status), (vec![], Status::Unset));
    assert_eq!(capture.log.lines()[0]["heph.error.code"], "ACME-GONE-404");
}

#[tokio::test]
async fn neither_path_nor_query_nor_a_made_up_method_is_recorded() {
    let capture = Capture::start("trace");
    send(app(), Request::get(format!("/guests/{ADA}?email={ADA}"))).await;
    send(app(), Request::builder().method("ada").uri(format!("/{ADA}"))).await;

    let all = format!("{}{:?}", capture.log.text(), capture.spans.all());
    assert!(all.contains("/guests/{id}") && !all.contains(ADA), "{all}");
    assert_eq!(values(&capture.spans.named("HTTP"), "http.request.method"), ["_OTHER".into()]);
}

#[tokio::test]
async fn no_body_credential_or_stored_response_is_recorded_at_any_level() {
    let capture = Capture::start("trace");
    let idempotency = Idempotency::builder(MemoryStore::new()).build().unwrap();
    let keyed = post(async |body: String| body).layer(IdempotencyLayer::single_tenant(&idempotency));
    let verified = post(async || ()).layer(VerifyLayer::new(Verifier::new(Secret::generate().unwrap())));
    let closed = post(async |_: Json<Money>| ());
    let app = Router::new().route("/keyed", keyed).route("/verified", verified).route("/closed", closed);
    let app = app.layer(ProblemLayer::new());

    let whole = format!(r#"{{"amount":"{ADA}"}}"#);
    let cut = format!(r#"{{"amount":"{ADA}"#);
    for path in ["/keyed", "/verified", "/closed"] {
        for body in [&whole, &whole, &cut] {
            let request =
                Request::post(path).header("content-type", "application/json").header("idempotency-key", "k1");
            let request = request.header("authorization", ADA).header("webhook-signature", ADA);
            app.clone().oneshot(request.body(Body::from(body.clone())).unwrap()).await.unwrap();
        }
    }
    let all = format!("{}{:?}", capture.log.text(), capture.spans.all());
    assert!(["k1", "HEPH-WH-401", "HEPH-MONEY-422"].iter().all(|kept| all.contains(kept)), "{all}");
    assert!(!all.contains(ADA), "{all}");
}

#[tokio::test]
async fn a_code_that_the_layer_has_to_make_do_with_is_explained_in_the_log() {
    static SHORT: Entry = Entry::new("ACME-PAY-402", 402, "Not enough", "https://acme.example/402", "Top up.")
        .with_members(&[Member::new("balance", "integer", MemberType::Integer, "").required()]);
    let capture = Capture::start("warn");
    let app = Router::new()
        .route("/unlisted", get(http::StatusCode::from_u16(499).unwrap()))
        .route("/incomplete", get(Problem::new(&SHORT)));
    for path in ["/unlisted", "/incomplete"] {
        send(app.clone().layer(ProblemLayer::new()), Request::get(path)).await;
    }

    let [unlisted, incomplete] = capture.log.lines().try_into().unwrap();
    assert!(unlisted["message"].as_str().unwrap().starts_with("no code has the status 499, so HEPH-HTTP-400 is sent"));
    assert_eq!(incomplete["message"], "ACME-PAY-402 requires the member `balance`; add it");
}

#[tokio::test]
async fn the_span_declares_every_registered_attribute() {
    let capture = Capture::start("info");
    send(app(), Request::get("/all")).await;

    let span = capture.spans.named("GET /all");
    for attribute in Attribute::ALL {
        let expected = if attribute.is_pii() { "[redacted]" } else { "recorded" };
        assert_eq!(values(&span, attribute.as_str()), [expected.into()], "{attribute}");
    }
}

#[tokio::test]
async fn two_layers_make_one_span_and_the_inner_one_names_the_route() {
    let capture = Capture::start("info");
    send(Router::new().fallback_service(app()).layer(ProblemLayer::new()), Request::get("/all")).await;

    let [span] = capture.spans.all().try_into().unwrap();
    assert_eq!(span.name, "GET /all");
}

#[tokio::test]
async fn what_is_logged_when_the_caller_hangs_up_is_in_the_trace() {
    struct Rollback;

    impl Drop for Rollback {
        fn drop(&mut self) {
            error!("rolled back");
        }
    }

    async fn stall() {
        let _rollback = Rollback;
        std::future::pending().await
    }

    let capture = Capture::start("info");
    let app = Router::new().route("/guests/7", get(stall)).layer(ProblemLayer::new());
    assert_eq!(send(app, traced()).now_or_never(), None);

    let [line] = capture.log.lines().try_into().unwrap();
    assert_eq!([&line["message"], &line["trace_id"]], ["rolled back", TRACE_ID]);
}

#[test]
fn a_span_that_never_declared_the_code_carries_it() {
    let capture = Capture::start("info");
    let response = info_span!("job").in_scope(|| Problem::new(ErrorCode::Nf404).into_response());

    let span = capture.spans.named("job");
    assert_eq!(values(&span, "heph.error.code"), ["HEPH-NF-404".into()]);
    let sent = response.extensions().get::<Problem>().unwrap().trace_id().unwrap();
    assert_eq!(sent.to_bytes(), span.span_context.trace_id().to_bytes());
}

#[tokio::test]
async fn a_replayed_problem_puts_its_code_on_the_span() {
    async fn replay(Extension(exchange): Extension<Exchange>) -> impl IntoResponse {
        let stored = r#"{"code":"ACME-PAY-402"}"#;
        let (mut head, _) = http::StatusCode::PAYMENT_REQUIRED.into_response().into_parts();
        exchange.replay(&mut head, stored.as_bytes());
        (head, stored)
    }

    let capture = Capture::start("info");
    send(Router::new().route("/", get(replay)).layer(ProblemLayer::new()), Request::get("/")).await;
    assert_eq!(values(&capture.spans.named("GET /"), "heph.error.code"), ["ACME-PAY-402".into()]);
}

#[tokio::test]
async fn the_scheme_is_the_one_that_the_client_used() {
    let cases = [
        (Request::get("/all"), "http"),
        (Request::get("https://hotel.example/all"), "https"),
        (Request::get("/all").header("x-forwarded-proto", "https, http"), "https"),
        (Request::get("/all").header("forwarded", r#"for=192.0.2.1; Proto="https", proto=http"#), "https"),
        (Request::get("/all").header("x-forwarded-proto", ADA), "http"),
    ];
    for (request, scheme) in cases {
        let capture = Capture::start("info");
        send(app(), request).await;
        assert_eq!(values(&capture.spans.named("GET /all"), "url.scheme"), [scheme.into()]);
    }
}

#[test]
fn a_server_without_tower_names_the_route_once_it_knows_it() {
    let capture = Capture::start("info");
    let exchange = Exchange::begin(&mut Request::put("/rooms/7").body(()).unwrap().into_parts().0, None);
    exchange.in_scope(|| exchange.record_route("/rooms/{number}"));
    drop(exchange);
    assert_eq!(values(&capture.spans.named("PUT /rooms/{number}"), "http.route"), ["/rooms/{number}".into()]);
}
