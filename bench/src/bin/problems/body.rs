//! Building and serialising a problem.

use std::hint::black_box;

use hephkit::{ErrorCode, Problem, TraceId};
use hephkit_bench::{Contender, Row, race};
use http::{StatusCode, Uri};
use problem_details::ProblemDetails;
use serde::Serialize;

const TRACE_ID: &str = "4bf92f3577b34da6a3ce929d0e0e4736";

#[derive(Problem)]
#[problem(code = ErrorCode::Nf404, detail = "Invoice {number} does not exist.")]
struct NoInvoice {
    number: u64,
}

pub fn rows() {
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
