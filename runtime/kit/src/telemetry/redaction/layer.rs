//! Redaction in front of a `tracing` layer: it is handed a copy of each event and span, with other values.

use std::error::Error;
use std::fmt;

use hephkit_core::__private::Chain;
use tracing::field::{Field, Value, ValueSet, Visit, display};
use tracing::span::{Attributes, Id, Record};
use tracing::subscriber::Interest;
use tracing::{Dispatch, Event, Metadata, Subscriber};
use tracing_subscriber::layer::{Context, Layer};
use tracing_subscriber::registry::LookupSpan;

use super::{REDACTED, Redacted, Redaction};

// `max_level_hint` is not passed on: the subscriber cannot see that a filter inside is for that layer alone, and would
// apply its level to every layer.
impl<S: Subscriber + for<'a> LookupSpan<'a>, L: Layer<S>> Layer<S> for Redacted<L> {
    fn on_new_span(&self, attributes: &Attributes<'_>, id: &Id, context: Context<'_, S>) {
        let site = attributes.metadata();
        let Some(mut copy) = self.redaction.copy_for(site) else {
            return self.inner.on_new_span(attributes, id, context);
        };
        attributes.record(&mut copy);
        copy.lend(|values| {
            let attributes = match attributes.parent() {
                Some(parent) => Attributes::child_of(parent.clone(), site, values),
                None if attributes.is_root() => Attributes::new_root(site, values),
                None => Attributes::new(site, values),
            };
            self.inner.on_new_span(&attributes, id, context);
        });
    }

    fn on_record(&self, id: &Id, values: &Record<'_>, context: Context<'_, S>) {
        let Some(site) = context.metadata(id) else { return };
        let Some(mut copy) = self.redaction.copy_for(site) else { return self.inner.on_record(id, values, context) };
        values.record(&mut copy);
        copy.lend(|values| self.inner.on_record(id, &Record::new(values), context));
    }

    fn on_event(&self, event: &Event<'_>, context: Context<'_, S>) {
        let site = event.metadata();
        let Some(mut copy) = self.redaction.copy_for(site) else { return self.inner.on_event(event, context) };
        event.record(&mut copy);
        copy.lend(|values| {
            let event = match event.is_contextual() {
                true => Event::new(site, values),
                false => Event::new_child_of(event.parent().cloned(), site, values),
            };
            self.inner.on_event(&event, context);
        });
    }

    fn on_register_dispatch(&self, subscriber: &Dispatch) {
        self.inner.on_register_dispatch(subscriber);
    }

    fn on_layer(&mut self, subscriber: &mut S) {
        self.inner.on_layer(subscriber);
    }

    fn register_callsite(&self, site: &'static Metadata<'static>) -> Interest {
        self.inner.register_callsite(site)
    }

    fn enabled(&self, site: &Metadata<'_>, context: Context<'_, S>) -> bool {
        self.inner.enabled(site, context)
    }

    fn event_enabled(&self, event: &Event<'_>, context: Context<'_, S>) -> bool {
        self.inner.event_enabled(event, context)
    }

    fn on_follows_from(&self, id: &Id, follows: &Id, context: Context<'_, S>) {
        self.inner.on_follows_from(id, follows, context);
    }

    fn on_enter(&self, id: &Id, context: Context<'_, S>) {
        self.inner.on_enter(id, context);
    }

    fn on_exit(&self, id: &Id, context: Context<'_, S>) {
        self.inner.on_exit(id, context);
    }

    fn on_close(&self, id: Id, context: Context<'_, S>) {
        self.inner.on_close(id, context);
    }

    fn on_id_change(&self, old: &Id, new: &Id, context: Context<'_, S>) {
        self.inner.on_id_change(old, new, context);
    }
}

impl Redaction {
    /// An empty copy, if the site declares a personal field at all.
    fn copy_for(&self, site: &'static Metadata<'static>) -> Option<RedactedCopy<'_>> {
        let is_needed = site.fields().iter().any(|field| self.covers(field.name()));
        is_needed.then(|| RedactedCopy { redaction: self, site, values: site.fields().iter().map(|_| None).collect() })
    }
}

struct RedactedCopy<'a> {
    redaction: &'a Redaction,
    site: &'static Metadata<'static>,
    values: Vec<Option<Box<dyn Value>>>,
}

impl RedactedCopy<'_> {
    fn keep(&mut self, field: &Field, value: impl Value + 'static) {
        if let Some(slot) = self.values.get_mut(field.index()) {
            *slot = Some(if self.redaction.covers(field.name()) { Box::new(REDACTED) } else { Box::new(value) });
        }
    }

    fn lend(&self, borrower: impl FnOnce(&ValueSet<'_>)) {
        let values: Vec<Option<&dyn Value>> = self.values.iter().map(Option::as_deref).collect();
        // Hidden from the docs, but `tracing`'s macros expand to this call, so no compatible tracing-core can drop it.
        borrower(&self.site.fields().value_set_all(&values));
    }
}

macro_rules! keep_as_is {
    ($($method:ident: $type:ty),*) => {$(
        fn $method(&mut self, field: &Field, value: $type) {
            self.keep(field, value);
        }
    )*};
}

impl Visit for RedactedCopy<'_> {
    keep_as_is!(record_bool: bool, record_f64: f64, record_i64: i64, record_u64: u64, record_i128: i128, record_u128: u128);

    fn record_str(&mut self, field: &Field, value: &str) {
        self.keep(field, value.to_owned());
    }

    fn record_error(&mut self, field: &Field, error: &(dyn Error + 'static)) {
        self.keep(field, display(Chain(error).to_string()));
    }

    fn record_debug(&mut self, field: &Field, value: &dyn fmt::Debug) {
        self.keep(field, display(format!("{value:?}")));
    }
}
