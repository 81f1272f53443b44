//! Whether OpenTelemetry's standard variables ask for an export. The exporters read the rest of them.

use std::env;

use opentelemetry::Key;
use opentelemetry_otlp::{MetricExporter, SpanExporter};
use opentelemetry_sdk::Resource;
use rustls::crypto::ring;

use super::InitError;

/// Describes the process. `service` names it unless the variables do.
pub(super) fn resource(service: &str) -> Resource {
    let detected = Resource::builder().build();
    let name = detected.get(&Key::from_static_str("service.name"));
    if name.is_some_and(|name| !name.as_str().starts_with("unknown_service")) {
        return detected;
    }
    Resource::builder().with_service_name(service.to_owned()).build()
}

pub(super) fn span_exporter() -> Result<Option<SpanExporter>, InitError> {
    exporter("TRACES", || SpanExporter::builder().with_http().build())
}

pub(super) fn metric_exporter() -> Result<Option<MetricExporter>, InitError> {
    exporter("METRICS", || MetricExporter::builder().with_http().build())
}

fn exporter<T, E>(signal: &str, build: impl FnOnce() -> Result<T, E>) -> Result<Option<T>, InitError>
where
    E: std::error::Error + Send + Sync + 'static,
{
    if !is_requested(signal)? {
        return Ok(None);
    }
    // The HTTP client takes its cryptography from the process. If the program has chosen one, that stays.
    #[allow(deprecated, reason = "the provider with post-quantum key exchange needs a C build of aws-lc")]
    let _ = ring::default_provider().install_default();
    build().map(Some).map_err(|error| InitError::Exporter(error.into()))
}

/// Left to itself an exporter would send to localhost, so it is made only when a variable asks.
fn is_requested(signal: &str) -> Result<bool, InitError> {
    let setting = |name: &str| {
        read(format!("OTEL_EXPORTER_OTLP_{signal}_{name}")).or_else(|| read(format!("OTEL_EXPORTER_OTLP_{name}")))
    };
    if read("OTEL_SDK_DISABLED".to_owned()).is_some_and(|disabled| disabled.is("true")) {
        return Ok(false);
    }
    match read(format!("OTEL_{signal}_EXPORTER")) {
        Some(exporter) if exporter.is("none") => return Ok(false),
        Some(exporter) if !exporter.is("otlp") => return Err(exporter.unsupported("\"otlp\" or \"none\"")),
        None if setting("ENDPOINT").is_none() => return Ok(false),
        _ => {}
    }
    match setting("PROTOCOL") {
        Some(protocol) if !protocol.is("http/protobuf") => Err(protocol.unsupported("\"http/protobuf\"")),
        _ => Ok(true),
    }
}

struct Variable {
    name: String,
    value: String,
}

/// OpenTelemetry counts an empty variable as unset.
fn read(name: String) -> Option<Variable> {
    env::var(&name).ok().filter(|value| !value.is_empty()).map(|value| Variable { name, value })
}

impl Variable {
    fn is(&self, value: &str) -> bool {
        self.value.eq_ignore_ascii_case(value)
    }

    fn unsupported(self, supported: &'static str) -> InitError {
        InitError::Unsupported { variable: self.name, value: self.value, supported }
    }
}
