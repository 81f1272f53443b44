//! The server's metrics. Each is defined once, for Prometheus and for OTLP.

mod otlp;
pub mod prometheus;
mod tally;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use hephkit::Attribute;
use hephkit_hos::data::{Id, Uri};
use hephkit_hos::{Intake, TrustedManifest};
use tokio::sync::watch;

use crate::config::Directory;
use tally::Counts;
pub use tally::Tally;

const SHARE_EVERY: Duration = Duration::from_secs(5);

#[derive(Clone)]
pub struct Metrics {
    intake: Intake,
    pub tally: Arc<Tally>,
}

/// What one producer has done for one tenant.
pub struct Activity {
    pub producer: Id,
    pub source: Uri,
    /// `None` for what a producer of several tenants sent without naming one of them.
    pub tenant: Option<Id>,
    pub counts: Counts,
    /// With only that tenant's properties.
    pub manifest: Option<TrustedManifest>,
}

impl Metrics {
    /// Starts to count and to export.
    pub fn start(intake: Intake, directory: watch::Receiver<Arc<Directory>>) -> Self {
        let tally = Arc::new(Tally::new(directory, otlp::commit_histogram()));
        intake.observe(tally.clone());
        let metrics = Self { intake, tally };
        otlp::export(&metrics);
        metrics
    }

    pub async fn share(&self) {
        // Whatever else uses the store reports its outage.
        let _ = self.tally.share_last_events(self.intake.store()).await;
    }

    pub async fn share_regularly(&self) {
        loop {
            self.share().await;
            tokio::time::sleep(SHARE_EVERY).await;
        }
    }

    /// Those of the `visible` tenants, or of all. What names no tenant is only for whoever sees all of the producer's.
    pub fn activities(&self, visible: Option<&BTreeSet<Id>>) -> Vec<Activity> {
        let directory = self.tally.directory();
        let manifests = self.intake.manifests();
        let is_visible = |tenant: &Id| visible.is_none_or(|visible| visible.contains(tenant));
        let mut activities = Vec::new();
        for producer in &directory.producers {
            let manifest = manifests.iter().find(|trusted| trusted.manifest().producer == producer.source);
            let named = producer.tenants.iter().filter(|tenant| is_visible(tenant)).map(Some);
            let unnamed = (producer.tenants.len() > 1 && producer.tenants.iter().all(is_visible)).then_some(None);
            for tenant in named.chain(unnamed) {
                let manifest = manifest.zip(tenant).map(|(trusted, tenant)| directory.limit_to_tenant(trusted, tenant));
                activities.push(Activity {
                    producer: producer.name.clone(),
                    source: producer.source.clone(),
                    tenant: tenant.cloned(),
                    counts: self.tally.counts(&producer.source, tenant),
                    manifest: manifest.filter(|trusted| !trusted.manifest().property_ids.is_empty()),
                });
            }
        }
        activities
    }
}

/// A metric's name as OpenTelemetry has it, its unit if it has one, and what it means.
struct Description {
    name: &'static str,
    is_in_seconds: bool,
    help: &'static str,
}

const COMMIT_DURATION: Description =
    Description { name: "hos.commit.duration", is_in_seconds: true, help: "The time of each transaction of events." };
const QUEUE_DEPTH: Description =
    Description { name: "hos.queue.depth", is_in_seconds: false, help: "Batches that wait for the next commit." };

/// A metric that each producer has for each tenant.
struct ProducerMetric {
    description: Description,
    values: Values,
}

enum Values {
    /// A label of its own, and a count for each value of that.
    Counter(&'static str, fn(&Counts) -> Vec<(String, u64)>),
    Gauge(fn(&Activity) -> Option<u64>),
}

static PRODUCER_METRICS: [ProducerMetric; 6] = [
    ProducerMetric {
        description: Description {
            name: "hos.producer.deliveries",
            is_in_seconds: false,
            help: "Valid events that were answered, by disposition.",
        },
        values: Values::Counter("disposition", |counts| counts.deliveries().collect()),
    },
    ProducerMetric {
        description: Description {
            name: "hos.producer.refusals",
            is_in_seconds: false,
            help: "Events and requests that were refused, by the rule that they broke.",
        },
        values: Values::Counter("rule", |counts| counts.refusals.iter().map(owned).collect()),
    },
    ProducerMetric {
        description: Description {
            name: "hos.producer.deferrals",
            is_in_seconds: false,
            help: "Events that could not be taken for now, by cause.",
        },
        values: Values::Counter("cause", |counts| counts.deferrals.iter().map(owned).collect()),
    },
    ProducerMetric {
        description: Description {
            name: "hos.producer.last_event_age",
            is_in_seconds: true,
            help: "The time since a new event was last stored.",
        },
        values: Values::Gauge(|activity| activity.counts.last_event_age()),
    },
    ProducerMetric {
        description: Description {
            name: "hos.producer.manifest_in_force",
            is_in_seconds: false,
            help: "1 while the producer has a manifest in force, and otherwise 0.",
        },
        values: Values::Gauge(|activity| activity.tenant.as_ref().map(|_| activity.manifest.is_some().into())),
    },
    ProducerMetric {
        description: Description {
            name: "hos.producer.manifest_expiry_timestamp",
            is_in_seconds: true,
            help: "When the signature of the manifest expires, in Unix time.",
        },
        values: Values::Gauge(|activity| activity.manifest.as_ref()?.expires_at()?.try_into().ok()),
    },
];

fn owned((name, count): (&&str, &u64)) -> (String, u64) {
    ((*name).to_owned(), *count)
}

type Labels = Vec<(&'static str, String)>;

impl ProducerMetric {
    fn samples(&self, activities: &[Activity]) -> Vec<(Labels, u64)> {
        let mut samples = Vec::new();
        for activity in activities {
            let mut labels = vec![("producer", activity.producer.to_string())];
            labels.extend(activity.tenant.iter().map(|tenant| (Attribute::TenantId.as_str(), tenant.to_string())));
            match self.values {
                Values::Gauge(value) => samples.extend(value(activity).map(|value| (labels, value))),
                Values::Counter(label, counts) => {
                    for (value, count) in counts(&activity.counts) {
                        samples.push(([&labels[..], &[(label, value)]].concat(), count));
                    }
                }
            }
        }
        samples
    }
}
