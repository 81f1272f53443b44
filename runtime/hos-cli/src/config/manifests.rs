//! Turns a configuration into an intake's bindings, and keeps its retrieved manifests fresh.

use std::sync::Arc;

use futures_util::future::join_all;
use hephkit_hos::TrustedManifest;
use hephkit_hos::intake::{Bindings, Producer};
use tokio::sync::watch;
use tokio::task::JoinSet;

use super::{Config, ManifestSource, Retrieval, RetrievalSettings};

/// The tasks that refresh a configuration's manifests. They stop when this is dropped.
#[derive(Default)]
pub struct Refreshers(Vec<Arc<Running>>);

struct Running {
    settings: RetrievalSettings,
    manifest: watch::Receiver<Option<TrustedManifest>>,
    _task: JoinSet<()>,
}

impl Config {
    /// Tries once to retrieve each manifest, and gives `on_failure` the causes. A refresher of `earlier` whose settings
    /// are unchanged goes on, so that a reload during a producer's outage does not lose its manifest.
    pub async fn into_bindings(self, earlier: &Refreshers, on_failure: fn(String)) -> (Bindings, Refreshers) {
        let bind = async |producer: super::Producer| match producer.manifest {
            ManifestSource::Installed(manifest) => (Producer::installed(manifest, producer.tenants), None),
            ManifestSource::Retrieved(retrieval) => {
                let running = match earlier.0.iter().find(|running| running.settings == retrieval.settings) {
                    Some(running) => Arc::clone(running),
                    None => Arc::new(retrieval.start(on_failure).await),
                };
                (Producer::followed(producer.source, running.manifest.clone(), producer.tenants), Some(running))
            }
        };
        let mut bindings = Bindings::new(self.properties);
        if let Some(margin) = self.future_margin {
            bindings = bindings.with_future_margin(margin);
        }
        let mut refreshers = Refreshers::default();
        for (producer, running) in join_all(self.producers.into_iter().map(bind)).await {
            bindings = bindings.with_producer(producer);
            refreshers.0.extend(running);
        }
        (bindings, refreshers)
    }
}

impl Retrieval {
    async fn start(self, on_failure: fn(String)) -> Running {
        let Self { settings, mut refresher } = self;
        if let Err(error) = refresher.refresh().await {
            on_failure(format!("no manifest of {} was retrieved: {error}", settings.location.producer));
        }
        let manifest = refresher.subscribe();
        let mut task = JoinSet::new();
        task.spawn(refresher.run());
        Running { settings, manifest, _task: task }
    }
}
