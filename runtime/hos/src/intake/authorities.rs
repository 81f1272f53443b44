//! Who holds each authority, and so which of the offered manifests are in force.

use std::collections::{HashMap, HashSet};

use crate::data::{Dimension, EventType, Id, Uri};
use crate::manifest::Clash;
use crate::store::StoreError;
use crate::{Manifests, Store, TrustedManifest};

/// What only one producer may be the authority for, at one property.
type Authority = (Id, EventType, Option<Dimension>);

const SETTING: &str = "authorities";

/// An authority is held until its holder offers a manifest without it, so that an outage hands it to no rival.
///
/// The store records the holders. They thus outlast a restart, and servers that share the store agree on them.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Holders(HashMap<Authority, Uri>);

impl Holders {
    pub async fn load(store: &Store) -> Result<Self, StoreError> {
        let recorded: Vec<(Authority, Uri)> = store.setting(SETTING).await?.unwrap_or_default();
        Ok(Self(recorded.into_iter().collect()))
    }

    pub async fn save(&self, store: &Store) -> Result<(), StoreError> {
        store.set_setting(SETTING, &Vec::from_iter(&self.0)).await
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Frees what its holder no longer claims, and all that is held by a producer who is no longer known.
    pub fn release(&mut self, is_known: impl Fn(&Uri) -> bool, offered: &[TrustedManifest]) {
        self.0.retain(|_, holder| is_known(holder));
        for trusted in offered {
            let claimed: HashSet<_> = claims(trusted).collect();
            self.0.retain(|held, holder| *holder != trusted.manifest().producer || claimed.contains(held));
        }
    }

    /// Grants each manifest all of its claims or none, and gives a clash for each that got none.
    pub fn grant(&mut self, offered: &[TrustedManifest]) -> Vec<Clash> {
        let mut disputes = Vec::new();
        for trusted in offered {
            match self.dispute(trusted) {
                Some(clash) => disputes.push(clash),
                None => self.0.extend(claims(trusted).map(|claim| (claim, trusted.manifest().producer.clone()))),
            }
        }
        disputes
    }

    /// The manifest's first claim to something that another producer holds.
    pub fn dispute(&self, trusted: &TrustedManifest) -> Option<Clash> {
        let producer = &trusted.manifest().producer;
        claims(trusted).find_map(|claim| {
            let first = self.0.get(&claim).filter(|holder| *holder != producer)?.clone();
            let (property, event_type, dimension) = claim;
            Some(Clash { property, event_type, dimension, first, second: producer.clone() })
        })
    }

    /// The manifests whose producers hold all that they claim.
    pub fn in_force(&self, offered: Vec<TrustedManifest>) -> Manifests {
        let holds_its_claims = |trusted: &TrustedManifest| {
            claims(trusted).all(|claim| self.0.get(&claim) == Some(&trusted.manifest().producer))
        };
        offered.into_iter().filter(holds_its_claims).collect()
    }
}

fn claims(trusted: &TrustedManifest) -> impl Iterator<Item = Authority> {
    let manifest = trusted.manifest();
    manifest.authorities().flat_map(|(event_type, dimension)| {
        manifest.property_ids.iter().map(move |property| (property.clone(), event_type, dimension))
    })
}
