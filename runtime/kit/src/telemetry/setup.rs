//! The one call that sets telemetry up.

use opentelemetry::global;
use opentelemetry::trace::TracerProvider;
use opentelemetry_sdk::metrics::SdkMeterProvider;
use opentelemetry_sdk::propagation::TraceContextPropagator;
use opentelemetry_sdk::trace::SdkTracerProvider;
use tracing::dispatcher::with_default;
use tracing::{Dispatch, Level};
use tracing_log::{AsLog, LogTracer};
use tracing_subscriber::filter::{FilterExt, LevelFilter, filter_fn};
use tracing_subscriber::layer::{Layer, SubscriberExt};

use super::{JsonLogs, Redaction, filter, otlp, panics, stdout, trace_problems};
use crate::AttributeKey;

/// Sets up JSON logs on standard output, traces and metrics for the whole process.
///
/// `attributes` is your catalogue's `Attribute::ALL`. Those marked `pii` are redacted, and so are the kit's own.
///
/// `RUST_LOG` filters the logs, and is `info` by default. Traces and metrics are exported over OTLP only if the
/// standard `OTEL_` variables ask for it. `service` is the service's name unless those give another.
///
/// From here on a panic in a span, a task or another thread is logged with its place and without its message, which
/// could hold personal data. A panic hook of your own must be set after this call.
///
/// # Errors
///
/// If the process has a subscriber already. A variable that cannot be honoured is only a warning in the log.
pub fn init(service: &str, attributes: &[impl AttributeKey]) -> Result<Telemetry, InitError> {
    init_with(service, Redaction::new(attributes))
}

/// Does what [`init`] does, with a `redaction` that covers more than one catalogue.
///
/// # Errors
///
/// As for [`init`].
pub fn init_with(service: &str, redaction: Redaction) -> Result<Telemetry, InitError> {
    // The subscriber is made from the filter and the providers, so warnings about their settings need one of their own.
    let warnings = tracing_subscriber::registry().with(JsonLogs::new(redaction.clone())).with(LevelFilter::WARN);
    let warnings = Dispatch::new(warnings);
    let wanted = with_default(&warnings, filter::from_env);
    let telemetry = with_default(&warnings, || Telemetry::start(service, &redaction));
    drop(warnings);

    // A quiet log must not thin the traces, nor lose the fields of the spans around the lines that remain.
    let spans = filter_fn(|site| site.is_span() && *site.level() <= Level::INFO).with_max_level_hint(Level::INFO);
    let logs = JsonLogs::new(redaction.clone()).with_filter(spans.or(wanted.clone()));
    let tracer = tracing_opentelemetry::layer()
        .with_tracer(telemetry.traces.tracer(env!("CARGO_PKG_NAME")))
        .with_location(false)
        .with_target(false)
        .with_threads(false)
        .with_tracked_inactivity(false)
        .with_filter(LevelFilter::INFO.or(wanted));
    let subscriber = tracing_subscriber::registry().with(tracer).with(logs);
    tracing::subscriber::set_global_default(subscriber).map_err(|_| InitError::AlreadySet)?;
    LogTracer::init_with_filter(LevelFilter::current().as_log()).map_err(|_| InitError::AlreadySet)?;

    global::set_text_map_propagator(TraceContextPropagator::new());
    // OpenTelemetry announces each of these at `info`, which is no news to the service's log.
    with_default(&Dispatch::none(), || {
        if let Some(metrics) = &telemetry.metrics {
            global::set_meter_provider(redaction.wrap(metrics.clone()));
        }
        global::set_tracer_provider(telemetry.traces.clone());
    });
    trace_problems();
    panics::report_in_the_log();
    Ok(telemetry)
}

/// Keeps exports running. Dropping it sends what is still waiting and flushes the log, so hold it until `main` ends.
#[derive(Debug)]
#[must_use = "dropping this stops the exports; write `let _telemetry = ...`"]
pub struct Telemetry {
    traces: SdkTracerProvider,
    /// `None` without an exporter, since the provider would then log an error for each observable instrument.
    metrics: Option<SdkMeterProvider>,
}

impl Telemetry {
    fn start(service: &str, redaction: &Redaction) -> Self {
        let resource = otlp::resource(service);
        let mut traces = SdkTracerProvider::builder().with_resource(resource.clone());
        if let Some(exporter) = otlp::span_exporter() {
            traces = traces.with_batch_exporter(redaction.wrap(exporter));
        }
        let metrics = otlp::metric_exporter().map(|exporter| {
            SdkMeterProvider::builder().with_resource(resource).with_periodic_exporter(exporter).build()
        });
        Self { traces: traces.build(), metrics }
    }
}

impl Drop for Telemetry {
    fn drop(&mut self) {
        let outcomes = [self.traces.shutdown(), self.metrics.as_ref().map_or(Ok(()), SdkMeterProvider::shutdown)];
        for error in outcomes.into_iter().filter_map(Result::err) {
            tracing::warn!("the last telemetry was not exported: {error}");
        }
        stdout::flush();
    }
}

/// Why telemetry could not be set up.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum InitError {
    /// The process has a `tracing` subscriber or a `log` logger already.
    #[error("this process has a subscriber or a logger already; add `JsonLogs` and `Redaction` to that instead")]
    AlreadySet,
}
