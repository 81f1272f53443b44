//! Ties problems and requests to the active OpenTelemetry trace (heph-spec 1.6 and 6.3).

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use hephkit_core::__private::Hook;
use http::HeaderMap;
use opentelemetry::Context;
use opentelemetry::trace::{SpanContext, TraceContextExt, TraceFlags};
use tracing::Span;
use tracing_opentelemetry::{OpenTelemetrySpanExt, SetParentError};

use super::REQUEST_TARGET;
use super::traceparent::Traceparent;
use crate::{Attribute, Problem, TraceId};

/// Each release of these two has types of its own, and cannot see the spans of another.
const FITTING_VERSIONS: &str = "tracing-opentelemetry 0.34 and opentelemetry 0.33";

/// Has every problem take its `trace_id` from the active trace, and put its code on the active span.
///
/// `init` and [`ProblemLayer`](crate::http::ProblemLayer) call this; a program that uses neither calls it once.
pub fn trace_problems() {
    Hook { trace_id, record }.install();
}

/// The id of the active trace.
pub fn trace_id() -> Option<TraceId> {
    // A subscriber can be set not to make the context of its spans current, so the span is asked first.
    trace_id_of(&Span::current()).or_else(|| Context::map_current(trace_id_in))
}

/// Puts the problem's code on the active span, whether or not that declared the field.
///
/// This happens by itself when a problem becomes a response. Call it for one that does not, as in a background job.
pub fn record(problem: &Problem) {
    let span = Span::current();
    let key = Attribute::HephErrorCode.as_str();
    if span.metadata().is_some_and(|span| span.target() == REQUEST_TARGET) {
        // The layer records the code that leaves, which may be a replacement for this one.
        return;
    }
    if problem.trace_id().is_none() {
        explain_missing_trace(&span);
    }
    if span.has_field(key) {
        span.record(key, problem.code());
    } else {
        span.set_attribute(key, problem.code());
    }
}

/// Warns, once in the process, if `span` has no trace because the subscriber lacks a layer that the kit can talk to.
///
/// A layer of another version cannot be told from none at all, so the warning covers both.
pub(crate) fn explain_missing_trace(span: &Span) {
    static HAS_WARNED: AtomicBool = AtomicBool::new(false);

    // Only `set_parent` reports a missing layer. It changes nothing here, since the span is not traced.
    let has_no_layer = || matches!(span.set_parent(Context::new()), Err(SetParentError::LayerNotFound));
    if !HAS_WARNED.load(Relaxed) && trace_id_of(span).is_none() && has_no_layer() && !HAS_WARNED.swap(true, Relaxed) {
        tracing::warn!(
            target: "hephkit::telemetry",
            "a problem has no trace_id, because the subscriber has no OpenTelemetry layer or has one of another \
             version; hephkit needs {FITTING_VERSIONS}"
        );
    }
}

/// Makes `span`, not yet entered, a child of the caller's. If it is not traced, returns the caller's context.
pub(crate) fn join(span: &Span, caller: Traceparent, headers: &HeaderMap) -> Option<Context> {
    if Context::map_current(trace_id_in) == Some(caller.trace_id) {
        // Middleware further out has joined the trace, and its span is the parent.
        return None;
    }
    let state: Vec<&str> = headers.get_all("tracestate").iter().filter_map(|line| line.to_str().ok()).collect();
    let context = Context::new().with_remote_span_context(SpanContext::new(
        opentelemetry::TraceId::from_bytes(caller.trace_id.to_bytes()),
        caller.span_id.into(),
        TraceFlags::default().with_sampled(caller.is_sampled),
        true,
        state.join(",").parse().unwrap_or_default(),
    ));
    span.set_parent(context.clone()).is_err().then_some(context)
}

/// Recording `otel.name` has no effect once a span has started.
pub(crate) fn rename(span: &Span, name: String) {
    span.context().span().update_name(name);
}

pub(crate) fn trace_id_of(span: &Span) -> Option<TraceId> {
    span.with_subscriber(|(id, dispatch)| trace_id_in(&tracing_opentelemetry::get_otel_context(id, dispatch)?))?
}

pub(crate) fn trace_id_in(context: &Context) -> Option<TraceId> {
    TraceId::from_bytes(context.span().span_context().trace_id().to_bytes())
}
