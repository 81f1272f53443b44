//! Logs and spans caught in memory, from a subscriber built as a user would build their own.

use std::io;
use std::sync::{Arc, Mutex};

use hephkit::telemetry::{JsonLogs, Redaction};
use opentelemetry::trace::TracerProvider;
use opentelemetry_sdk::error::OTelSdkResult;
use opentelemetry_sdk::trace::{SdkTracerProvider, SpanData, SpanExporter};
use serde_json::Value;
use tracing::subscriber::DefaultGuard;
use tracing_subscriber::fmt::MakeWriter;
use tracing_subscriber::prelude::*;
use tracing_subscriber::{EnvFilter, registry};

use crate::HOTEL;

#[derive(Clone, Default)]
pub struct Log(Arc<Mutex<Vec<u8>>>);

impl Log {
    pub fn text(&self) -> String {
        String::from_utf8(self.0.lock().unwrap().clone()).unwrap()
    }

    pub fn lines(&self) -> Vec<Value> {
        self.text().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

impl io::Write for Log {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl MakeWriter<'_> for Log {
    type Writer = Self;

    fn make_writer(&self) -> Self {
        self.clone()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Spans(Arc<Mutex<Vec<SpanData>>>);

impl Spans {
    pub fn all(&self) -> Vec<SpanData> {
        self.0.lock().unwrap().clone()
    }

    pub fn named(&self, name: &str) -> SpanData {
        self.all().into_iter().find(|span| span.name == name).unwrap_or_else(|| panic!("no {name} in {self:#?}"))
    }
}

impl SpanExporter for Spans {
    async fn export(&self, batch: Vec<SpanData>) -> OTelSdkResult {
        self.0.lock().unwrap().extend(batch);
        Ok(())
    }
}

/// Each value that the span has for `key`.
pub fn values(span: &SpanData, key: &str) -> Vec<opentelemetry::Value> {
    span.attributes.iter().filter(|pair| pair.key.as_str() == key).map(|pair| pair.value.clone()).collect()
}

pub struct Capture {
    pub log: Log,
    pub spans: Spans,
    _subscriber: DefaultGuard,
}

impl Capture {
    /// Catches what this thread does, under one filter for the whole subscriber.
    pub fn start(filter: &str) -> Self {
        hephkit::telemetry::trace_problems();
        let log = Log::default();
        let spans = Spans::default();
        let redaction = Redaction::new(HOTEL);
        let provider = SdkTracerProvider::builder().with_simple_exporter(redaction.wrap(spans.clone())).build();
        let subscriber = registry()
            .with(tracing_opentelemetry::layer().with_tracer(provider.tracer("test")))
            .with(JsonLogs::new(redaction).with_writer(log.clone()))
            .with(EnvFilter::new(format!("{filter},opentelemetry=off,hyper=off")));
        Self { log, spans, _subscriber: subscribe(subscriber) }
    }
}

/// Makes `subscriber` that of this thread.
pub fn subscribe(subscriber: impl tracing::Subscriber + Send + Sync) -> DefaultGuard {
    // While there is one subscriber, tracing asks only the thread that first reaches a call site whether it is wanted,
    // and a test that has none would switch the site off for all.
    static SECOND: std::sync::OnceLock<tracing::Dispatch> = std::sync::OnceLock::new();
    SECOND.get_or_init(|| tracing::Dispatch::new(registry()));
    tracing::subscriber::set_default(subscriber)
}
