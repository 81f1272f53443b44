//! The exporters that OpenTelemetry's standard variables ask for.
//!
//! OpenTelemetry's specification has a setting that cannot be used ignored with a warning. None stops the service.

mod transport;
mod variables;

use opentelemetry::Key;
use opentelemetry_otlp::{
    ExporterBuildError, MetricExporter, Protocol, SpanExporter, WithExportConfig, WithHttpConfig,
};
use opentelemetry_sdk::Resource;

use self::transport::Transport;
use self::variables::Signal;
use super::TARGET;
use crate::http_client::ClientError;

/// Describes the process. `service` names it unless the variables do.
pub(super) fn resource(service: &str) -> Resource {
    let detected = Resource::builder().build();
    let name = detected.get(&Key::from_static_str("service.name"));
    if name.is_some_and(|name| !name.as_str().starts_with("unknown_service")) {
        return detected;
    }
    Resource::builder().with_service_name(service.to_owned()).build()
}

pub(super) fn span_exporter() -> Option<SpanExporter> {
    exporter(Signal::Traces, |transport| {
        let builder = SpanExporter::builder().with_http().with_protocol(Protocol::HttpBinary);
        builder.with_timeout(Signal::Traces.timeout()).with_http_client(transport).build()
    })
}

pub(super) fn metric_exporter() -> Option<MetricExporter> {
    exporter(Signal::Metrics, |transport| {
        let builder = MetricExporter::builder().with_http().with_protocol(Protocol::HttpBinary);
        builder.with_timeout(Signal::Metrics.timeout()).with_http_client(transport).build()
    })
}

fn exporter<T>(signal: Signal, build: impl FnOnce(Transport) -> Result<T, ExporterBuildError>) -> Option<T> {
    // Left to itself an exporter would send to localhost, so it is made only when a variable asks.
    if !signal.is_requested() {
        return None;
    }
    signal.check_protocol();
    let exporter = || Ok::<_, ClientError>(build(Transport::start(signal, signal.tls()?)?)?);
    exporter().inspect_err(|error| tracing::warn!(target: TARGET, "{signal} are not exported: {error}")).ok()
}
