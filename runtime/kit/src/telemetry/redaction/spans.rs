//! Redaction of spans as they are exported, which is after every way of adding an attribute.

use std::time::Duration;

use opentelemetry::KeyValue;
use opentelemetry_sdk::Resource;
use opentelemetry_sdk::error::OTelSdkResult;
use opentelemetry_sdk::trace::{SpanData, SpanExporter};

use super::{REDACTED, Redacted, Redaction};

impl<E: SpanExporter> SpanExporter for Redacted<E> {
    fn export(&self, mut batch: Vec<SpanData>) -> impl Future<Output = OTelSdkResult> + Send {
        batch.iter_mut().for_each(|span| self.redaction.redact_span(span));
        self.inner.export(batch)
    }

    fn shutdown_with_timeout(&self, timeout: Duration) -> OTelSdkResult {
        self.inner.shutdown_with_timeout(timeout)
    }

    fn force_flush(&self) -> OTelSdkResult {
        self.inner.force_flush()
    }

    fn set_resource(&mut self, resource: &Resource) {
        self.inner.set_resource(resource);
    }
}

impl Redaction {
    fn redact_span(&self, span: &mut SpanData) {
        // tracing-opentelemetry writes an error's sources under `<name>.chain`, and copies both to `exception.*`.
        let is_personal_chain = |key: &str| key.strip_suffix(".chain").is_some_and(|name| self.covers(name));
        let has_personal_error = attributes(span).any(|attribute| is_personal_chain(attribute.key.as_str()));
        for attribute in attributes(span) {
            let key = attribute.key.as_str();
            if self.covers(key) || has_personal_error && (is_personal_chain(key) || key.starts_with("exception.")) {
                attribute.value = REDACTED.into();
            }
        }
    }
}

fn attributes(span: &mut SpanData) -> impl Iterator<Item = &mut KeyValue> {
    let of_events = span.events.events.iter_mut().flat_map(|event| &mut event.attributes);
    let of_links = span.links.links.iter_mut().flat_map(|link| &mut link.attributes);
    span.attributes.iter_mut().chain(of_events).chain(of_links)
}
