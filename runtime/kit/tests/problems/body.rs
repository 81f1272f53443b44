use std::collections::BTreeMap;
use std::error::Error;
use std::io;

use bytes::Bytes;
use hephkit::problem::RESERVED_MEMBERS;
use hephkit::{ErrorCode, Problem, TraceId};
use http::Response;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::TRACE_ID;

fn text(problem: &Problem) -> String {
    String::from_utf8(problem.to_json()).unwrap()
}

#[test]
fn the_example_of_the_standard_is_written_member_for_member() {
    let problem = Problem::new(ErrorCode::Idemp409).with_detail("Busy.").with_trace_id(TRACE_ID.parse().unwrap());
    let response = Response::<Bytes>::from(problem);

    assert_eq!(response.status(), 409);
    assert_eq!(response.headers()["content-type"], "application/problem+json");
    assert_eq!(
        response.body(),
        concat!(
            r#"{"type":"https://hephkit.dev/errors/HEPH-IDEMP-409","title":"Original request still in flight","#,
            r#""status":409,"detail":"Busy.","code":"HEPH-IDEMP-409","trace_id":"4bf92f3577b34da6a3ce929d0e0e4736"}"#
        )
    );
}

#[test]
fn without_a_trace_the_member_is_absent() {
    assert!(!text(&Problem::new(ErrorCode::Gen500)).contains("trace_id"));
}

#[test]
fn an_extension_cannot_take_a_reserved_name() {
    let plain = Problem::new(ErrorCode::Nf404);
    for name in RESERVED_MEMBERS {
        assert_eq!(text(&plain.clone().with_extension(name, 200)), text(&plain));
    }
}

#[test]
fn an_extension_given_twice_is_sent_once() {
    let problem = Problem::new(ErrorCode::Nf404).with_extension("n", 1).with_extension("n", 2);
    assert!(text(&problem).ends_with(r#""code":"HEPH-NF-404","n":2}"#));
}

#[test]
fn an_extension_that_is_not_json_is_left_out() {
    let plain = Problem::new(ErrorCode::Nf404);
    assert_eq!(text(&plain.clone().with_extension("grid", BTreeMap::from([((1, 2), 3)]))), text(&plain));
}

#[test]
fn headers_are_sent_unless_they_are_malformed_or_describe_the_body() {
    let problem = Problem::new(ErrorCode::Auth401)
        .with_header("WWW-Authenticate", "Bearer")
        .with_header("WWW-Authenticate", "Basic")
        .with_header("Content-Type", "text/html")
        .with_header("Content-Length", 0)
        .with_header("X-Note", "a\r\nSet-Cookie: b")
        .with_header("no name", "a");
    let response = Response::<Bytes>::from(problem);

    assert_eq!(response.headers().get_all("www-authenticate").iter().collect::<Vec<_>>(), ["Bearer", "Basic"]);
    assert_eq!(response.headers()["content-type"], "application/problem+json");
    assert_eq!(response.headers().len(), 3);
}

#[test]
fn the_cause_is_kept_and_not_sent() {
    let problem = Problem::new(ErrorCode::Gen500).with_cause(io::Error::other("/etc/secret"));

    assert!(problem.source().unwrap().is::<io::Error>());
    assert_eq!(text(&problem), text(&Problem::new(ErrorCode::Gen500)));
    assert!(!problem.to_string().contains("secret"));
}

#[test]
fn a_trace_id_is_32_lowercase_hex_digits_and_not_zero() {
    assert_eq!(TRACE_ID.parse::<TraceId>().unwrap().to_string(), TRACE_ID);
    let signed = format!("+{}", &TRACE_ID[1..]);
    for bad in ["", &TRACE_ID[1..], &TRACE_ID.to_uppercase(), &"0".repeat(32), &signed, &format!("{TRACE_ID}\n")] {
        assert!(bad.parse::<TraceId>().is_err(), "{bad:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(9457), failure_persistence: None, ..Default::default() })]

    #[test]
    fn to_json_writes_what_serde_json_does(
        code in proptest::sample::select(ErrorCode::ALL.to_vec()),
        detail in proptest::option::of("[a-zé ]{0,70}[\\x00-\\x7f\"\\\\]?[a-z]{0,9}"),
        trace in proptest::option::of(1..=u128::MAX),
    ) {
        let mut problem = Problem::new(code);
        if let Some(detail) = detail {
            problem = problem.with_detail(detail);
        }
        if let Some(trace) = trace {
            problem = problem.with_trace_id(TraceId::from_bytes(trace.to_be_bytes()).unwrap());
            let member = format!(r#""trace_id":"{trace:032x}""#);
            prop_assert!(text(&problem).contains(&member));
        }
        prop_assert_eq!(text(&problem), serde_json::to_string(&problem).unwrap());
    }
}
