//! Which of the producers' manifests are in force.

use futures_util::future::join_all;
use hephkit_hos::manifest::Clash;
use hephkit_hos::retrieval::Refresher;
use hephkit_hos::{Manifests, TrustedManifest};
use tokio::sync::{mpsc, watch};
use tokio::task::JoinSet;

use super::config::{Producer, Supply};

/// The index of a producer, and its manifest if it has one.
pub type Offer = (usize, Option<TrustedManifest>);

/// For each producer, the manifest that it last offered and the one that was accepted.
pub struct Trust {
    offered: Vec<Option<TrustedManifest>>,
    accepted: Vec<Option<TrustedManifest>>,
}

impl Trust {
    /// Tries once to retrieve each manifest, and starts the chores that send later changes to `offers`.
    ///
    /// Start-up waits for this, or the quicker server would win a disputed authority.
    pub async fn gather(mut producers: Vec<Producer>, offers: &mpsc::Sender<Offer>, chores: &mut JoinSet<()>) -> Self {
        let refreshers = producers.iter_mut().filter_map(|producer| match &mut producer.manifest {
            Supply::Retrieved(refresher) => Some(&mut **refresher),
            Supply::Installed(_) => None,
        });
        // A refresher that fails here tries again at once below, and then logs why.
        join_all(refreshers.map(Refresher::refresh)).await;

        let first = |(index, producer): (_, Producer)| match producer.manifest {
            Supply::Installed(manifest) => Some(manifest),
            Supply::Retrieved(refresher) => {
                let mut changes = refresher.subscribe();
                let manifest = changes.borrow_and_update().clone();
                chores.spawn(forward(index, changes, offers.clone()));
                chores.spawn(refresher.run());
                manifest
            }
        };
        let offered: Vec<_> = producers.into_iter().enumerate().map(first).collect();
        Self { accepted: offered.clone(), offered }
    }

    pub fn manifests(&self) -> Manifests {
        self.accepted.iter().flatten().cloned().collect()
    }

    /// Takes a producer's new manifest, or its loss. One that would make a second authority is refused, and waits until
    /// the first gives way.
    pub fn offer(&mut self, producer: usize, manifest: Option<TrustedManifest>) {
        self.offered[producer] = manifest;
        for clash in self.try_to_accept(producer) {
            tracing::error!("the manifest is refused: {clash}");
        }
        for waiting in 0..self.accepted.len() {
            if self.accepted[waiting].is_none() && self.offered[waiting].is_some() {
                self.try_to_accept(waiting);
            }
        }
    }

    fn try_to_accept(&mut self, producer: usize) -> Vec<Clash> {
        self.accepted[producer] = self.offered[producer].clone();
        let clashes = self.manifests().clashes();
        if !clashes.is_empty() {
            self.accepted[producer] = None;
        }
        clashes
    }
}

async fn forward(producer: usize, mut changes: watch::Receiver<Option<TrustedManifest>>, offers: mpsc::Sender<Offer>) {
    while changes.changed().await.is_ok() {
        let manifest = changes.borrow_and_update().clone();
        if offers.send((producer, manifest)).await.is_err() {
            return;
        }
    }
}
