//! The metrics as OpenTelemetry's instruments. They are exported if the standard `OTEL_` variables ask for it.

use hephkit::telemetry::opentelemetry::metrics::{AsyncInstrument, Histogram, Meter};
use hephkit::telemetry::opentelemetry::{KeyValue, global};

use super::tally::COMMIT_SECONDS;
use super::{COMMIT_DURATION, Description, Metrics, PRODUCER_METRICS, QUEUE_DEPTH, Values};

fn meter() -> Meter {
    global::meter("hos")
}

impl Description {
    fn unit(&self) -> &'static str {
        if self.is_in_seconds { "s" } else { "" }
    }
}

pub(super) fn commit_histogram() -> Histogram<f64> {
    let meter = meter();
    let histogram = meter.f64_histogram(COMMIT_DURATION.name).with_description(COMMIT_DURATION.help);
    histogram.with_unit(COMMIT_DURATION.unit()).with_boundaries(COMMIT_SECONDS.into()).build()
}

/// The collector is the operator's, so it gets every tenant's.
pub(super) fn export(metrics: &Metrics) {
    let meter = meter();
    let intake = metrics.intake.clone();
    let depth = meter.u64_observable_gauge(QUEUE_DEPTH.name).with_description(QUEUE_DEPTH.help);
    depth.with_callback(move |gauge| gauge.observe(intake.queue_depth() as u64, &[])).build();

    for metric in &PRODUCER_METRICS {
        let metrics = metrics.clone();
        let observe = move |instrument: &dyn AsyncInstrument<u64>| {
            for (labels, value) in metric.samples(&metrics.activities(None)) {
                let labels = Vec::from_iter(labels.into_iter().map(|(key, value)| KeyValue::new(key, value)));
                instrument.observe(value, &labels);
            }
        };
        let Description { name, help, .. } = metric.description;
        let unit = metric.description.unit();
        match metric.values {
            Values::Counter(..) => {
                meter
                    .u64_observable_counter(name)
                    .with_description(help)
                    .with_unit(unit)
                    .with_callback(observe)
                    .build();
            }
            Values::Gauge(_) => {
                meter.u64_observable_gauge(name).with_description(help).with_unit(unit).with_callback(observe).build();
            }
        }
    }
}
