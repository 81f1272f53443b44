use std::io;

use serde_json::json;
use tracing::{info, info_span};

use crate::capture::Capture;

#[test]
fn a_line_has_the_fields_of_its_event_and_spans_with_their_types() {
    let capture = Capture::start("info");
    let _outer = info_span!("outer", job.name = "nightly", step = 1, otel.kind = "consumer").entered();
    let inner = info_span!("inner", step = 2, done = false).entered();
    inner.record("done", true);
    info!(rate = 0.5, note = "a \"b\"\nc", "step {} of {}", 2, 3);

    let [mut line] = capture.log.lines().try_into().unwrap();
    assert!(line["timestamp"].take().as_str().unwrap().ends_with('Z'));
    let expected = json!({
        "timestamp": null,
        "level": "INFO",
        "target": "telemetry::logs",
        "message": "step 2 of 3",
        "trace_id": hephkit::telemetry::trace_id().unwrap(),
        "rate": 0.5,
        "note": "a \"b\"\nc",
        "step": 2,
        "done": true,
        "job.name": "nightly",
    });
    assert_eq!(line, expected);
}

#[test]
fn a_field_named_as_a_member_of_the_line_does_not_repeat_the_name() {
    let capture = Capture::start("info");
    let _span = info_span!("job", timestamp = 1).entered();
    info!(trace_id = "mine", message = "also mine", level = 3, target = "t", "hello");

    let text = capture.log.text();
    let line = &capture.log.lines()[0];
    for name in ["timestamp", "level", "target", "message", "trace_id"] {
        assert_eq!(text.matches(&format!("\"{name}\":")).count(), 1, "{text}");
    }
    assert_eq!([&line["message"], &line["field.message"], &line["field.trace_id"]], ["hello", "also mine", "mine"]);
    assert_eq!(line["trace_id"], hephkit::telemetry::trace_id().unwrap().to_string());
}

#[test]
fn outside_any_trace_a_line_has_no_trace_id() {
    let capture = Capture::start("info");
    info!("starting");
    assert_eq!(capture.log.lines()[0].get("trace_id"), None);
}

#[test]
fn an_event_with_an_explicit_parent_has_the_trace_of_that_parent() {
    let capture = Capture::start("info");
    let parent = info_span!("parent");
    info_span!("unrelated").in_scope(|| info!(parent: &parent, "hello"));
    drop(parent);

    assert_eq!(capture.log.lines()[0]["trace_id"], capture.spans.named("parent").span_context.trace_id().to_string());
}

#[test]
fn the_cause_of_a_response_is_logged_with_its_sources() {
    #[derive(Debug, thiserror::Error)]
    #[error("cannot save")]
    struct Save(#[source] io::Error);

    let capture = Capture::start("error");
    let problem = hephkit::Problem::new(hephkit::ErrorCode::Gen500).with_cause(Save(io::Error::other("disk full")));
    drop(http::Response::<bytes::Bytes>::from(problem));

    assert_eq!(capture.log.lines()[0]["exception.message"], "cannot save: disk full");
}
