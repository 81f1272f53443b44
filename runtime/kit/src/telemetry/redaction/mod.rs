//! Keeps attributes marked `pii` out of logs, spans and metric labels (heph-spec 6.2).

mod layer;
mod metrics;
mod names;
mod spans;

use std::collections::HashSet;
use std::sync::Arc;

use hephkit_core::__private::REDACTED;

use self::names::{Match, Names};
use crate::{Attribute, AttributeKey};

/// The attributes whose values are personal data.
///
/// A name matches however it is spelled, and after any prefix. So `guest.email` also covers the fields `guest_email`,
/// `guestEmail` and `contact.guest_email`. A field that is itself a registered attribute keeps its own marking. A
/// template such as `http.request.header` also covers every name that continues it.
#[derive(Clone, Debug)]
pub struct Redaction(Arc<Attributes>);

#[derive(Clone, Debug, Default)]
struct Attributes {
    personal: Names,
    /// Those of them that are templates.
    personal_templates: Names,
    /// The exact names of the others.
    harmless: HashSet<&'static str>,
}

impl Redaction {
    /// Covers those of `attributes` that are marked `pii`, and the kit's own. Pass your catalogue's `Attribute::ALL`.
    pub fn new(attributes: &[impl AttributeKey]) -> Self {
        Self(Arc::default()).with(Attribute::ALL).with(attributes)
    }

    /// Also covers the `pii` attributes of another catalogue.
    #[must_use]
    pub fn with(mut self, attributes: &[impl AttributeKey]) -> Self {
        let known = Arc::make_mut(&mut self.0);
        for attribute in attributes {
            if attribute.is_pii() {
                known.personal.insert(attribute.name());
                if attribute.is_template() {
                    known.personal_templates.insert(attribute.name());
                }
            } else {
                known.harmless.insert(attribute.name());
            }
        }
        self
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
        match self.0.personal.find(name) {
            Some(Match::Whole) => true,
            Some(Match::AfterPrefix) => !self.0.harmless.contains(name),
            None => self.0.personal_templates.is_continued_by(name) && !self.0.harmless.contains(name),
        }
    }
}

/// A layer, span exporter or meter provider that never sees personal data. [`Redaction::wrap`] makes it.
#[derive(Clone, Debug)]
pub struct Redacted<T> {
    inner: T,
    redaction: Redaction,
}
