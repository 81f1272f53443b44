//! Building a problem, and what the layer adds to a request that succeeds.

use std::convert::Infallible;
use std::future::{Ready, ready};
use std::hint::black_box;
use std::pin::pin;
use std::task::{Context, Waker};
use std::time::Duration;

use hephkit::http::ProblemLayer;
use hephkit::{ErrorCode, Problem, TraceId};
use hephkit_bench::{Contender, Row, race};
use http::{HeaderValue, Request, Response, StatusCode, Uri};
use problem_details::ProblemDetails;
use serde::Serialize;
use tower::{Layer, Service, service_fn};
use tracing::field::Empty;

const TRACE_ID: &str = "4bf92f3577b34da6a3ce929d0e0e4736";
const TRACEPARENT: &str = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01";
const LAYER_BUDGET: Duration = Duration::from_micros(1);

fn main() {
    problems();
    layer("no subscriber");
    let _telemetry = hephkit::telemetry::init("bench").expect("the process has no subscriber yet");
    layer("`telemetry::init`");
    floor();
}

#[derive(Problem)]
#[problem(code = ErrorCode::Nf404, detail = "Invoice {number} does not exist.")]
struct NoInvoice {
    number: u64,
}

fn problems() {
    let trace_id: TraceId = TRACE_ID.parse().expect("a valid id");
    let code = || black_box(ErrorCode::Nf404);
    let detail = || black_box("That invoice does not exist.");
    let number = || black_box(20_417);

    compare("the hint", || Problem::new(code()).to_json(), || peer(code(), code().detail_hint().into(), None));
    compare(
        "its own detail and a trace id",
        || Problem::new(code()).with_detail(detail()).with_trace_id(black_box(trace_id)).to_json(),
        || peer(code(), detail().into(), Some(TRACE_ID)),
    );
    compare(
        "derived, with a formatted detail",
        || Problem::from(NoInvoice { number: number() }).to_json(),
        || peer(code(), format!("Invoice {} does not exist.", number()), None),
    );
}

fn compare(case: &str, ours: impl Fn() -> Vec<u8>, theirs: impl Fn() -> Vec<u8>) {
    let parse = |body: Vec<u8>| serde_json::from_slice::<serde_json::Value>(&body).expect("a body is JSON");
    assert_eq!(parse(ours()), parse(theirs()), "both write the same problem");
    let [ours, theirs] = race([Contender::new(ours), Contender::new(theirs)]);
    Row::new(format!("Build and serialise a problem: {case}"), ours)
        .against("problem_details", theirs)
        .target(5.0)
        .print();
}

fn peer(code: ErrorCode, detail: String, trace_id: Option<&'static str>) -> Vec<u8> {
    #[derive(Serialize)]
    struct Members {
        code: &'static str,
        #[serde(skip_serializing_if = "Option::is_none")]
        trace_id: Option<&'static str>,
    }

    let problem = ProblemDetails::new()
        .with_type(Uri::from_static(code.type_url()))
        .with_status(StatusCode::from_u16(code.status()).expect("a registered status"))
        .with_title(code.title())
        .with_detail(detail)
        .with_extensions(Members { code: code.as_str(), trace_id });
    serde_json::to_vec(&problem).expect("a problem is JSON")
}

fn layer(setting: &str) {
    let bare = service_fn(succeed);
    for (case, traceparent) in [("", None), (", with a traceparent", Some(TRACEPARENT))] {
        let request = || {
            let mut request = Request::new(());
            if let Some(traceparent) = traceparent {
                request.headers_mut().insert("traceparent", HeaderValue::from_static(traceparent));
            }
            request
        };
        let (mut without, mut with) = (bare, ProblemLayer::new().layer(bare));
        let [without, with] =
            race([Contender::new(|| answer(&mut without, request())), Contender::new(|| answer(&mut with, request()))]);
        Row::new(format!("The layer on a success: {setting}{case}"), with.minus(without)).budget(LAYER_BUDGET).print();
    }
}

/// What the subscriber charges any middleware for a request's span, which is entered to call and again to poll.
fn floor() {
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

fn succeed(_: Request<()>) -> Ready<Result<Response<()>, Infallible>> {
    ready(Ok(Response::new(())))
}

fn answer<S: Service<Request<()>>>(service: &mut S, request: Request<()>) -> impl Sized + use<S> {
    let mut cx = Context::from_waker(Waker::noop());
    assert!(service.poll_ready(&mut cx).is_ready());
    let response = pin!(service.call(black_box(request))).poll(&mut cx);
    assert!(response.is_ready());
    response
}
