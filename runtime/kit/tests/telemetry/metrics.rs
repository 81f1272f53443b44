use std::sync::{Arc, Mutex};
use std::time::Duration;

use hephkit::Attribute;
use hephkit::telemetry::{Redaction, label};
use opentelemetry::KeyValue;
use opentelemetry::metrics::MeterProvider;
use opentelemetry_sdk::error::OTelSdkResult;
use opentelemetry_sdk::metrics::data::ResourceMetrics;
use opentelemetry_sdk::metrics::exporter::PushMetricExporter;
use opentelemetry_sdk::metrics::{SdkMeterProvider, Temporality};

use crate::{ADA, HOTEL};

/// The `Debug` text of each exported metric.
#[derive(Clone, Default)]
struct Exported(Arc<Mutex<Vec<String>>>);

impl PushMetricExporter for Exported {
    async fn export(&self, metrics: &ResourceMetrics) -> OTelSdkResult {
        let metrics = metrics.scope_metrics().flat_map(|scope| scope.metrics());
        *self.0.lock().unwrap() = metrics.map(|metric| format!("{metric:?}")).collect();
        Ok(())
    }

    fn force_flush(&self) -> OTelSdkResult {
        Ok(())
    }

    fn shutdown_with_timeout(&self, _: Duration) -> OTelSdkResult {
        Ok(())
    }

    fn temporality(&self) -> Temporality {
        Temporality::Cumulative
    }
}

fn export(measure: impl FnOnce(opentelemetry::metrics::Meter)) -> Vec<String> {
    let exported = Exported::default();
    let provider = SdkMeterProvider::builder().with_periodic_exporter(exported.clone()).build();
    measure(Redaction::new(HOTEL).wrap(provider.clone()).meter("test"));
    provider.force_flush().unwrap();
    exported.0.lock().unwrap().clone()
}

fn labels() -> [KeyValue; 3] {
    [KeyValue::new("user.id", ADA), label!(Attribute::TenantId, "acme"), KeyValue::new("guest.email", ADA)]
}

#[test]
fn every_kind_of_instrument_drops_personal_labels_and_keeps_the_rest() {
    let metrics = export(|meter| {
        macro_rules! measure {
            ($($kind:ident.$method:ident($value:expr)),*) => {
                $(meter.$kind(stringify!($kind)).with_unit("{charge}").build().$method($value, &labels());)*
            };
        }
        macro_rules! observe {
            ($($kind:ident($value:expr)),*) => {$(
                let instrument = meter.$kind(stringify!($kind)).with_unit("{charge}");
                instrument.with_callback(|observer| observer.observe($value, &labels())).build();
            )*};
        }
        measure!(u64_counter.add(1), f64_counter.add(1.0), i64_up_down_counter.add(1), f64_up_down_counter.add(1.0));
        measure!(u64_gauge.record(1), i64_gauge.record(1), f64_gauge.record(1.0));
        measure!(u64_histogram.record(1), f64_histogram.record(1.0));
        observe!(u64_observable_counter(1), f64_observable_counter(1.0));
        observe!(i64_observable_up_down_counter(1), f64_observable_up_down_counter(1.0));
        observe!(u64_observable_gauge(1), i64_observable_gauge(1), f64_observable_gauge(1.0));
    });

    assert_eq!(metrics.len(), 16);
    for metric in metrics {
        assert!(!metric.contains(ADA) && !metric.contains("user.id"), "{metric}");
        assert!(metric.contains("tenant.id") && metric.contains("{charge}"), "{metric}");
    }
}

#[test]
fn series_that_differ_only_in_a_personal_label_add_up() {
    let [metric] = export(|meter| {
        let sizes = meter.u64_histogram("sizes").with_boundaries(vec![12.5]).build();
        sizes.record(20, &[KeyValue::new("user.id", "a")]);
        sizes.record(22, &[KeyValue::new("user.id", "b")]);
    })
    .try_into()
    .unwrap();

    assert!(metric.contains("sum: 42") && metric.contains("bounds: [12.5]"), "{metric}");
}
