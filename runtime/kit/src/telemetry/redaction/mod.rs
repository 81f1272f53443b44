//! Keeps attributes marked `pii` out of logs, spans and metric labels (heph-spec 6.2).

mod layer;
mod metrics;
mod spans;

use std::sync::Arc;

use hephkit_core::__private::REDACTED;

use crate::{Attribute, AttributeKey};

/// The attributes whose values are personal data.
///
/// A name matches with `_` for `.` and in any letter case, so `user.id` also covers the argument `user_id` of a
/// function under `#[instrument]`.
#[derive(Clone, Debug)]
pub struct Redaction {
    /// Sorted by [`folded`].
    names: Arc<[&'static str]>,
}

impl Redaction {
    /// Covers those of `attributes` that are marked `pii`, and the kit's own. Pass your catalogue's `Attribute::ALL`.
    pub fn new(attributes: &[impl AttributeKey]) -> Self {
        Self { names: Arc::default() }.with(Attribute::ALL).with(attributes)
    }

    /// Also covers the `pii` attributes of another catalogue.
    #[must_use]
    pub fn with(self, attributes: &[impl AttributeKey]) -> Self {
        let mut names = self.names.to_vec();
        names.extend(attributes.iter().filter(|attribute| attribute.is_pii()).map(|attribute| attribute.name()));
        names.sort_by(|a, b| folded(a).cmp(folded(b)));
        Self { names: names.into() }
    }

    /// Puts this redaction in front of a piece of your own telemetry.
    ///
    /// | `inner` | What it then gets |
    /// |---|---|
    /// | a `tracing` layer that writes logs, in any format | `[redacted]` for each personal value |
    /// | an OpenTelemetry `SpanExporter` | the same in attributes, events and links |
    /// | an OpenTelemetry `MeterProvider` | measurements without the personal labels |
    ///
    /// For traces, wrap the exporter and not tracing-opentelemetry's layer: only the exporter sees every attribute,
    /// and a wrapped layer cannot be found by `set_parent`.
    ///
    /// ```
    /// use hephkit::telemetry::Redaction;
    /// use tracing_subscriber::prelude::*;
    ///
    /// let redaction = Redaction::new(hephkit::Attribute::ALL);
    /// tracing_subscriber::registry().with(redaction.wrap(tracing_subscriber::fmt::layer())).init();
    /// ```
    pub fn wrap<T>(&self, inner: T) -> Redacted<T> {
        Redacted { inner, redaction: self.clone() }
    }

    pub(super) fn covers(&self, name: &str) -> bool {
        self.names.binary_search_by(|covered| folded(covered).cmp(folded(name))).is_ok()
    }
}

fn folded(name: &str) -> impl Iterator<Item = u8> {
    name.bytes().map(|byte| if byte == b'_' { b'.' } else { byte.to_ascii_lowercase() })
}

/// A layer, span exporter or meter provider that never sees personal data. [`Redaction::wrap`] makes it.
#[derive(Clone, Debug)]
pub struct Redacted<T> {
    inner: T,
    redaction: Redaction,
}
