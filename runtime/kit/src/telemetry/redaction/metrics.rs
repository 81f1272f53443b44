//! Redaction of metric labels as they are measured, so that series which differ only in one add up.

use std::borrow::Cow;
use std::sync::Arc;

use opentelemetry::metrics::{
    AsyncInstrument, AsyncInstrumentBuilder, Callback, Counter, Gauge, Histogram, HistogramBuilder, InstrumentBuilder,
    InstrumentProvider, Meter, MeterProvider, ObservableCounter, ObservableGauge, ObservableUpDownCounter,
    SyncInstrument, UpDownCounter,
};
use opentelemetry::{InstrumentationScope, KeyValue};

use super::{Redacted, Redaction};

impl<P: MeterProvider> MeterProvider for Redacted<P> {
    fn meter_with_scope(&self, scope: InstrumentationScope) -> Meter {
        // Hidden from the docs, but every SDK makes its meters so, and no compatible release of the API can drop it.
        Meter::new(Arc::new(self.redaction.wrap(Instruments(self.inner.meter_with_scope(scope)))))
    }
}

struct Instruments(Meter);

macro_rules! measured {
    ($($method:ident: $builder:ident<$instrument:ident<$value:ty>> by $measure:ident $(and $setting:ident)?;)*) => {$(
        fn $method(&self, asked: $builder<'_, $instrument<$value>>) -> $instrument<$value> {
            let mut builder = self.inner.0.$method(asked.name);
            (builder.description, builder.unit) = (asked.description, asked.unit);
            $(builder.$setting = asked.$setting;)?
            let instrument = builder.build();
            let sink = Sink(move |value: $value, labels: &[KeyValue]| instrument.$measure(value, labels));
            $instrument::new(Arc::new(self.redaction.wrap(sink)))
        }
    )*};
}

macro_rules! observed {
    ($($method:ident: $instrument:ident<$value:ty>;)*) => {$(
        fn $method(&self, asked: AsyncInstrumentBuilder<'_, $instrument<$value>, $value>) -> $instrument<$value> {
            let mut builder = self.inner.0.$method(asked.name);
            (builder.description, builder.unit) = (asked.description, asked.unit);
            builder.callbacks = asked.callbacks.into_iter().map(|callback| self.redaction.observe(callback)).collect();
            builder.build()
        }
    )*};
}

impl InstrumentProvider for Redacted<Instruments> {
    measured! {
        u64_counter: InstrumentBuilder<Counter<u64>> by add;
        f64_counter: InstrumentBuilder<Counter<f64>> by add;
        i64_up_down_counter: InstrumentBuilder<UpDownCounter<i64>> by add;
        f64_up_down_counter: InstrumentBuilder<UpDownCounter<f64>> by add;
        u64_gauge: InstrumentBuilder<Gauge<u64>> by record;
        i64_gauge: InstrumentBuilder<Gauge<i64>> by record;
        f64_gauge: InstrumentBuilder<Gauge<f64>> by record;
        u64_histogram: HistogramBuilder<Histogram<u64>> by record and boundaries;
        f64_histogram: HistogramBuilder<Histogram<f64>> by record and boundaries;
    }

    observed! {
        u64_observable_counter: ObservableCounter<u64>;
        f64_observable_counter: ObservableCounter<f64>;
        i64_observable_up_down_counter: ObservableUpDownCounter<i64>;
        f64_observable_up_down_counter: ObservableUpDownCounter<f64>;
        u64_observable_gauge: ObservableGauge<u64>;
        i64_observable_gauge: ObservableGauge<i64>;
        f64_observable_gauge: ObservableGauge<f64>;
    }
}

/// Where a measurement goes once its labels are clean.
struct Sink<F>(F);

impl<T, F: Fn(T, &[KeyValue]) + Send + Sync> SyncInstrument<T> for Redacted<Sink<F>> {
    fn measure(&self, value: T, labels: &[KeyValue]) {
        (self.inner.0)(value, &self.redaction.without_personal(labels));
    }
}

impl<T, F: Fn(T, &[KeyValue]) + Send + Sync> AsyncInstrument<T> for Redacted<Sink<F>> {
    fn observe(&self, value: T, labels: &[KeyValue]) {
        self.measure(value, labels);
    }
}

impl Redaction {
    fn observe<T: 'static>(&self, callback: Callback<T>) -> Callback<T> {
        let redaction = self.clone();
        Box::new(move |observer| {
            callback(&redaction.wrap(Sink(|value: T, labels: &[KeyValue]| observer.observe(value, labels))));
        })
    }

    fn without_personal<'a>(&self, labels: &'a [KeyValue]) -> Cow<'a, [KeyValue]> {
        let is_allowed = |label: &KeyValue| !self.covers(label.key.as_str());
        if labels.iter().all(is_allowed) {
            return Cow::Borrowed(labels);
        }
        labels.iter().filter(|label| is_allowed(label)).cloned().collect()
    }
}
