//! Logs as JSON, one object a line.

use std::error::Error;
use std::fmt;
use std::sync::OnceLock;

use hephkit_core::__private::{Chain, REDACTED};
use serde_json::Value;
use tracing::dispatcher::WeakDispatch;
use tracing::field::{Field, Visit};
use tracing::span::{Attributes, Id, Record};
use tracing::{Dispatch, Event, Subscriber};
use tracing_subscriber::fmt::MakeWriter;
use tracing_subscriber::layer::{Context, Layer};
use tracing_subscriber::registry::LookupSpan;

use super::line::Line;
use super::{QueuedStdout, Redaction};
use crate::TraceId;
use crate::trace::REQUEST_TARGET;
use crate::trace::context::trace_id_in;

/// Where a field is written if its name is that of a member which every line may have.
const MOVED_FIELDS: [&str; 5] = ["field.timestamp", "field.level", "field.target", "field.message", "field.trace_id"];

/// A `tracing` layer that writes each event as one line of JSON, with the trace id and without personal data.
///
/// A line is flat. It has the fields of its event and of every span around it; of two with one name, the innermost.
///
/// ```
/// use hephkit::telemetry::{JsonLogs, Redaction};
/// use tracing_subscriber::prelude::*;
///
/// let logs = JsonLogs::new(Redaction::new(hephkit::Attribute::ALL)).with_writer(std::io::stderr);
/// tracing_subscriber::registry().with(logs).init();
/// ```
#[derive(Debug)]
pub struct JsonLogs<W = QueuedStdout> {
    redaction: Redaction,
    writer: W,
    subscriber: OnceLock<WeakDispatch>,
}

impl JsonLogs {
    /// Logs to standard output, without waiting for it.
    pub fn new(redaction: Redaction) -> Self {
        Self { redaction, writer: QueuedStdout, subscriber: OnceLock::new() }
    }
}

impl<W> JsonLogs<W> {
    /// Logs somewhere else. Whoever logs a line then waits for `writer`.
    pub fn with_writer<Other: for<'a> MakeWriter<'a>>(self, writer: Other) -> JsonLogs<Other> {
        JsonLogs { redaction: self.redaction, writer, subscriber: self.subscriber }
    }

    /// The trace of the event's span, which need not be the current one.
    fn trace_id(&self, span: Option<Id>) -> Option<TraceId> {
        let of_span = || tracing_opentelemetry::get_otel_context(&span?, &self.subscriber.get()?.upgrade()?);
        of_span().as_ref().and_then(trace_id_in).or_else(|| opentelemetry::Context::map_current(trace_id_in))
    }

    fn add(&self, line: &mut Line, name: &'static str, value: &Value) {
        let written = MOVED_FIELDS.into_iter().find(|moved| moved.strip_prefix("field.") == Some(name)).unwrap_or(name);
        if self.redaction.covers(name) { line.add(written, REDACTED) } else { line.add(written, value) }
    }
}

impl<S, W> Layer<S> for JsonLogs<W>
where
    S: Subscriber + for<'a> LookupSpan<'a>,
    W: for<'a> MakeWriter<'a> + 'static,
{
    fn on_register_dispatch(&self, subscriber: &Dispatch) {
        self.subscriber.get_or_init(|| subscriber.downgrade());
    }

    fn on_new_span(&self, attributes: &Attributes<'_>, id: &Id, context: Context<'_, S>) {
        let mut fields = Fields::default();
        attributes.record(&mut fields);
        if let Some(span) = context.span(id) {
            span.extensions_mut().replace(fields);
        }
    }

    fn on_record(&self, id: &Id, values: &Record<'_>, context: Context<'_, S>) {
        // Read before the span is locked, since a `Debug` impl may log.
        let mut recorded = Fields::default();
        values.record(&mut recorded);
        if let Some(span) = context.span(id)
            && let Some(Fields(fields)) = span.extensions_mut().get_mut()
        {
            fields.retain(|(name, _)| recorded.0.iter().all(|(newer, _)| newer != name));
            fields.append(&mut recorded.0);
        }
    }

    fn on_event(&self, event: &Event<'_>, context: Context<'_, S>) {
        let mut fields = Fields::default();
        event.record(&mut fields);
        let metadata = event.metadata();
        let mut line = Line::now(*metadata.level());
        // A record of the `log` crate arrives with its target, and its place in the source, as fields.
        let log_target = (metadata.target() == "log").then(|| fields.take("log.target")).flatten();
        if log_target.is_some() {
            fields.0.retain(|(name, _)| !name.starts_with("log."));
        }
        line.add("target", log_target.as_ref().and_then(Value::as_str).unwrap_or(metadata.target()));
        if let Some(message) = fields.take("message") {
            line.add("message", message);
        }
        if let Some(trace_id) = self.trace_id(context.event_span(event).map(|span| span.id())) {
            line.add("trace_id", format_args!("{trace_id}"));
        }
        for (name, value) in &fields.0 {
            self.add(&mut line, name, value);
        }
        for span in context.event_scope(event).into_iter().flatten() {
            let is_request = span.metadata().target() == REQUEST_TARGET;
            for (name, value) in span.extensions().get().into_iter().flat_map(|Fields(fields)| fields) {
                if is_request && *name == "trace_id" {
                    // With no OpenTelemetry layer, this is all that is known of the trace.
                    line.add("trace_id", value);
                } else {
                    self.add(&mut line, name, value);
                }
            }
        }
        // A log that cannot be written, as into a closed pipe, has nowhere to say so.
        let _ = line.write_to(self.writer.make_writer_for(metadata));
    }
}

/// What an event or a span recorded. Each `JsonLogs` of a subscriber reads the same, so it is not yet redacted.
#[derive(Default)]
struct Fields(Vec<(&'static str, Value)>);

impl Fields {
    /// Fields named `otel.` instruct the tracer, and are no part of a log.
    fn keep<V: Into<Value>>(&mut self, field: &Field, value: impl FnOnce() -> V) {
        if !field.name().starts_with("otel.") {
            self.0.push((field.name(), value().into()));
        }
    }

    fn take(&mut self, name: &str) -> Option<Value> {
        self.0.iter().position(|(candidate, _)| *candidate == name).map(|at| self.0.remove(at).1)
    }
}

macro_rules! record_as_json {
    ($($method:ident: $type:ty),*) => {$(
        fn $method(&mut self, field: &Field, value: $type) {
            self.keep(field, || value);
        }
    )*};
}

impl Visit for Fields {
    record_as_json!(record_bool: bool, record_i64: i64, record_u64: u64, record_f64: f64, record_str: &str);

    fn record_error(&mut self, field: &Field, error: &(dyn Error + 'static)) {
        self.keep(field, || Chain(error).to_string());
    }

    fn record_debug(&mut self, field: &Field, value: &dyn fmt::Debug) {
        self.keep(field, || format!("{value:?}"));
    }
}
