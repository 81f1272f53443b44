//! Which of the producers' manifests are in force.

use std::collections::{HashMap, HashSet};
use std::mem;

use futures_util::future::join_all;
use hephkit_hos::consumer::Error;
use hephkit_hos::data::{Dimension, EventType, Id, Uri};
use hephkit_hos::manifest::Clash;
use hephkit_hos::retrieval::Refresher;
use hephkit_hos::store::StoreError;
use hephkit_hos::{Manifests, Store, TrustedManifest};
use tokio::sync::{mpsc, watch};
use tokio::task::JoinSet;

use super::config::{Producer, Properties, Supply};

/// The index of a producer, and its manifest if it has one.
pub type Offer = (usize, Option<TrustedManifest>);

/// What only one producer may be the authority for, at one property.
type Authority = (Id, EventType, Option<Dimension>);

const SETTING: &str = "authorities";

pub struct Trust {
    sources: HashSet<Uri>,
    /// For each producer, the manifest that it last offered. It is in force if the producer holds all that it claims.
    offered: Vec<Option<TrustedManifest>>,
    /// An authority is held until its holder offers a manifest without it, so that an outage hands it to no rival.
    holders: HashMap<Authority, Uri>,
    /// Why offered manifests are not in force.
    refusals: Vec<Clash>,
}

impl Trust {
    /// Tries once to retrieve each manifest, and starts the chores that send later changes to `offers`.
    ///
    /// Start-up waits for this, or the quicker server would win a disputed authority.
    pub async fn gather(
        mut producers: Vec<Producer>,
        store: &Store,
        offers: &mpsc::Sender<Offer>,
        chores: &mut JoinSet<()>,
    ) -> Result<Self, Error> {
        let sources = producers.iter().map(|producer| producer.source.clone()).collect();
        let refreshers = producers.iter_mut().filter_map(|producer| match &mut producer.manifest {
            Supply::Retrieved(refresher) => Some(&mut **refresher),
            Supply::Installed(_) => None,
        });
        // A refresher that fails here tries again at once below, and then logs why.
        join_all(refreshers.map(Refresher::refresh)).await;

        let first = |(index, Producer { manifest, properties, .. })| match manifest {
            Supply::Installed(manifest) => Some(limited(&manifest, &properties)),
            Supply::Retrieved(refresher) => {
                let mut changes = refresher.subscribe();
                let manifest = changes.borrow_and_update().as_ref().map(|manifest| limited(manifest, &properties));
                chores.spawn(forward(index, properties, changes, offers.clone()));
                chores.spawn(refresher.run());
                manifest
            }
        };
        let offered: Vec<_> = producers.into_iter().enumerate().map(first).collect();
        let clashes = offered.iter().flatten().cloned().collect::<Manifests>().clashes();
        if !clashes.is_empty() {
            return Err(Error::TwoAuthorities(clashes));
        }
        let mut trust = Self { sources, offered, holders: HashMap::new(), refusals: Vec::new() };
        trust.settle(store).await?;
        Ok(trust)
    }

    /// The manifests in force.
    pub fn manifests(&self) -> Manifests {
        let holds_its_claims = |trusted: &&TrustedManifest| {
            claims(trusted).all(|claim| self.holders.get(&claim) == Some(&trusted.manifest().producer))
        };
        self.offered.iter().flatten().filter(holds_its_claims).cloned().collect()
    }

    /// Takes a producer's new manifest, or its loss. Its new claims count once they are [settled](Self::settle).
    pub fn offer(&mut self, producer: usize, manifest: Option<TrustedManifest>) {
        self.offered[producer] = manifest;
    }

    /// Whether a manifest would make a second authority, and waits for the first to give way.
    pub fn is_disputed(&self) -> bool {
        !self.refusals.is_empty()
    }

    /// Decides who holds what, and tells whether that has changed.
    ///
    /// It starts from the store's record, which outlasts a restart during a holder's outage, and which brings servers
    /// that saw two claims in opposite orders to one answer.
    pub async fn settle(&mut self, store: &Store) -> Result<bool, StoreError> {
        let stored: Vec<(Authority, Uri)> = store.setting(SETTING).await?.unwrap_or_default();
        let stored = HashMap::from_iter(stored);
        let before = mem::replace(&mut self.holders, stored.clone());
        self.free_unclaimed();
        let refusals = self.grant_claims();
        for clash in refusals.iter().filter(|clash| !self.refusals.contains(clash)) {
            tracing::error!(producer = %clash.second, "the manifest is refused: {clash}");
        }
        self.refusals = refusals;
        if self.holders != stored {
            store.set_setting(SETTING, &Vec::from_iter(&self.holders)).await?;
        }
        Ok(self.holders != before)
    }

    fn free_unclaimed(&mut self) {
        self.holders.retain(|_, holder| self.sources.contains(holder));
        for trusted in self.offered.iter().flatten() {
            let claimed: HashSet<_> = claims(trusted).collect();
            self.holders.retain(|held, holder| *holder != trusted.manifest().producer || claimed.contains(held));
        }
    }

    /// Grants each manifest all of its claims or none, and gives a clash for each that got none.
    fn grant_claims(&mut self) -> Vec<Clash> {
        let mut refusals = Vec::new();
        for trusted in self.offered.iter().flatten() {
            let producer = &trusted.manifest().producer;
            let clash = claims(trusted).find_map(|claim| {
                let first = self.holders.get(&claim).filter(|holder| *holder != producer)?.clone();
                let (property, event_type, dimension) = claim;
                Some(Clash { property, event_type, dimension, first, second: producer.clone() })
            });
            match clash {
                Some(clash) => refusals.push(clash),
                None => self.holders.extend(claims(trusted).map(|claim| (claim, producer.clone()))),
            }
        }
        refusals
    }
}

fn claims(trusted: &TrustedManifest) -> impl Iterator<Item = Authority> {
    let manifest = trusted.manifest();
    manifest.authorities().flat_map(|(event_type, dimension)| {
        manifest.property_ids.iter().map(move |property| (property.clone(), event_type, dimension))
    })
}

fn limited(manifest: &TrustedManifest, properties: &Properties) -> TrustedManifest {
    manifest.limited_to(|property| properties.contains_key(property))
}

async fn forward(
    producer: usize,
    properties: Properties,
    mut changes: watch::Receiver<Option<TrustedManifest>>,
    offers: mpsc::Sender<Offer>,
) {
    while changes.changed().await.is_ok() {
        let manifest = changes.borrow_and_update().as_ref().map(|manifest| limited(manifest, &properties));
        if offers.send((producer, manifest)).await.is_err() {
            return;
        }
    }
}
