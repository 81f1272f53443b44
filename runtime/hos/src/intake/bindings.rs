//! What an operator says that no manifest can: whose each property is, and whom each producer serves.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use tokio::sync::watch;

use crate::TrustedManifest;
use crate::data::{Id, Uri};

pub(super) const DEFAULT_FUTURE_MARGIN: Duration = Duration::from_hours(24);

/// Who may send what to an [`Intake`](super::Intake).
#[derive(Clone, Debug)]
#[must_use]
pub struct Bindings {
    /// The tenant of each property.
    pub(super) tenants: BTreeMap<Id, Id>,
    pub(super) producers: Vec<Producer>,
    pub(super) future_margin: Duration,
}

impl Bindings {
    /// Binds each property to its tenant. Events about any other property are refused.
    pub fn new(properties: impl IntoIterator<Item = (Id, Id)>) -> Self {
        Self { tenants: properties.into_iter().collect(), producers: Vec::new(), future_margin: DEFAULT_FUTURE_MARGIN }
    }

    /// Adds a producer, in place of any other with its source.
    pub fn with_producer(mut self, producer: Producer) -> Self {
        self.producers.retain(|other| other.source != producer.source);
        self.producers.push(producer);
        self
    }

    /// Sets how far ahead of the store's clock the `time` of a live event may be. The default is 24 hours.
    pub fn with_future_margin(self, future_margin: Duration) -> Self {
        Self { future_margin, ..self }
    }

    /// Each producer's latest manifest. It counts only at the properties of that producer's tenants.
    pub(super) fn offered(&self) -> Vec<TrustedManifest> {
        let limited = |producer: &Producer| {
            let is_served = |property: &Id| self.tenants.get(property).is_some_and(|it| producer.tenants.contains(it));
            let manifest = producer.manifest.borrow().clone()?;
            (manifest.manifest().producer == producer.source).then(|| manifest.limited_to(is_served))
        };
        self.producers.iter().filter_map(limited).collect()
    }
}

/// A source, the tenants that it may send events for, and where its manifest comes from.
#[derive(Clone, Debug)]
pub struct Producer {
    pub(super) source: Uri,
    pub(super) tenants: BTreeSet<Id>,
    pub(super) manifest: watch::Receiver<Option<TrustedManifest>>,
}

impl Producer {
    /// One whose manifest does not change.
    pub fn installed(manifest: TrustedManifest, tenants: impl IntoIterator<Item = Id>) -> Self {
        let source = manifest.manifest().producer.clone();
        Self::followed(source, watch::channel(Some(manifest)).1, tenants)
    }

    /// One whose manifest comes and goes, as that of a `retrieval::Refresher` does. A manifest of another source counts
    /// as none.
    pub fn followed(
        source: Uri,
        manifest: watch::Receiver<Option<TrustedManifest>>,
        tenants: impl IntoIterator<Item = Id>,
    ) -> Self {
        Self { source, tenants: tenants.into_iter().collect(), manifest }
    }
}
