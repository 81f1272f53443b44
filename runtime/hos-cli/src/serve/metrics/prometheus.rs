//! The metrics in Prometheus's text format, under the names that a collector gives those of OTLP.
//!
//! Each token sees other series, which is why no exporter's one registry will do.

use std::collections::BTreeSet;

use hephkit_hos::data::Id;

use super::tally::COMMIT_SECONDS;
use super::{COMMIT_DURATION, Description, Metrics, PRODUCER_METRICS, QUEUE_DEPTH, Values};

pub const MEDIA_TYPE: &str = "text/plain; version=0.0.4; charset=utf-8";

pub fn text(metrics: &Metrics, tenants: &BTreeSet<Id>) -> String {
    let activities = metrics.activities(Some(tenants));
    let mut text = String::new();
    for metric in &PRODUCER_METRICS {
        let kind = if matches!(metric.values, Values::Counter(..)) { "counter" } else { "gauge" };
        let name = begin(&mut text, &metric.description, kind);
        for (labels, value) in metric.samples(&activities) {
            // The values are ids and words of our own, none of which has anything to escape.
            let labels = labels.iter().map(|(key, value)| format!("{}=\"{value}\"", key.replace('.', "_")));
            text += &format!("{name}{{{}}} {value}\n", Vec::from_iter(labels).join(","));
        }
    }

    let name = begin(&mut text, &QUEUE_DEPTH, "gauge");
    text += &format!("{name} {}\n", metrics.intake.queue_depth());

    let name = begin(&mut text, &COMMIT_DURATION, "histogram");
    let commits = metrics.tally.commits();
    for (bound, count) in COMMIT_SECONDS.iter().zip(commits.within) {
        text += &format!("{name}_bucket{{le=\"{bound}\"}} {count}\n");
    }
    text += &format!("{name}_bucket{{le=\"+Inf\"}} {}\n", commits.count);
    text + &format!("{name}_sum {}\n{name}_count {}\n", commits.seconds, commits.count)
}

/// Writes a metric's heading, and gives its name.
fn begin(text: &mut String, description: &Description, kind: &str) -> String {
    let unit = if description.is_in_seconds { "_seconds" } else { "" };
    let total = if kind == "counter" { "_total" } else { "" };
    let name = [&description.name.replace('.', "_"), unit, total].concat();
    *text += &format!("# HELP {name} {}\n# TYPE {name} {kind}\n", description.help);
    name
}
