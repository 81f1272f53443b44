//! The one call that sets telemetry up.

use std::error::Error;

use opentelemetry::global;
use opentelemetry::trace::TracerProvider;
use opentelemetry_sdk::metrics::SdkMeterProvider;
use opentelemetry_sdk::propagation::TraceContextPropagator;
use opentelemetry_sdk::trace::SdkTracerProvider;
use tracing::{Dispatch, Level};
use tracing_subscriber::filter::{EnvFilter, FilterExt, LevelFilter, filter_fn};
use tracing_subscriber::layer::{Layer, SubscriberExt};
use tracing_subscriber::util::SubscriberInitExt;

use super::{JsonLogs, Redaction, otlp, panics, trace_problems};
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
/// If the variables ask for something that cannot be done, or the process has a subscriber already.
pub fn init(service: &str, attributes: &[impl AttributeKey]) -> Result<Telemetry, InitError> {
    init_with(service, Redaction::new(attributes))
}

/// Does what [`init`] does, with a `redaction` that covers more than one catalogue.
///
/// # Errors
///
/// As for [`init`].
pub fn init_with(service: &str, redaction: Redaction) -> Result<Telemetry, InitError> {
    let resource = otlp::resource(service);
    let mut traces = SdkTracerProvider::builder().with_resource(resource.clone());
    if let Some(exporter) = otlp::span_exporter()? {
        traces = traces.with_batch_exporter(redaction.wrap(exporter));
    }
    let mut metrics = SdkMeterProvider::builder().with_resource(resource);
    if let Some(exporter) = otlp::metric_exporter()? {
        metrics = metrics.with_periodic_exporter(exporter);
    }
    let telemetry = Telemetry { traces: traces.build(), metrics: metrics.build() };

    // A quiet log must not thin the traces, nor lose the fields of the spans around the lines that remain.
    let wanted = EnvFilter::builder().with_default_directive(LevelFilter::INFO.into()).from_env_lossy();
    let spans = filter_fn(|site| site.is_span() && *site.level() <= Level::INFO).with_max_level_hint(Level::INFO);
    let logs = JsonLogs::new(redaction.clone()).with_filter(spans.or(wanted.clone()));
    let tracer = tracing_opentelemetry::layer()
        .with_tracer(telemetry.traces.tracer(env!("CARGO_PKG_NAME")))
        .with_location(false)
        .with_target(false)
        .with_threads(false)
        .with_tracked_inactivity(false)
        .with_filter(LevelFilter::INFO.or(wanted));
    tracing_subscriber::registry().with(tracer).with(logs).try_init().map_err(|_| InitError::AlreadySet)?;

    global::set_text_map_propagator(TraceContextPropagator::new());
    // OpenTelemetry announces each of these at `info`, which is no news to the service's log.
    tracing::dispatcher::with_default(&Dispatch::none(), || {
        global::set_meter_provider(redaction.wrap(telemetry.metrics.clone()));
        global::set_tracer_provider(telemetry.traces.clone());
    });
    trace_problems();
    panics::report_in_the_log();
    Ok(telemetry)
}

/// Keeps exports running. Dropping it sends what is still waiting, so hold it until `main` ends.
#[derive(Debug)]
#[must_use = "dropping this stops the exports; write `let _telemetry = ...`"]
pub struct Telemetry {
    traces: SdkTracerProvider,
    metrics: SdkMeterProvider,
}

impl Drop for Telemetry {
    fn drop(&mut self) {
        for error in [self.traces.shutdown(), self.metrics.shutdown()].into_iter().filter_map(Result::err) {
            tracing::warn!("the last telemetry was not exported: {error}");
        }
    }
}

/// Why telemetry could not be set up.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum InitError {
    /// A variable has a value that the kit does not support.
    #[error("{variable} is {value:?}, which is not supported; set it to {supported}")]
    Unsupported {
        /// Its name.
        variable: String,
        /// Its value.
        value: String,
        /// The values that work.
        supported: &'static str,
    },
    /// An exporter could not be made from the `OTEL_` variables.
    #[error("cannot export telemetry: {0}")]
    Exporter(Box<dyn Error + Send + Sync>),
    /// The process has a `tracing` subscriber or a `log` logger already.
    #[error("this process has a subscriber or a logger already; add `JsonLogs` and `Redaction` to that instead")]
    AlreadySet,
}
