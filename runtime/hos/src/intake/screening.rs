//! The checks that an event has to pass before the consumer sees it.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use foldhash::HashMap;

use super::authorities::Holders;
use super::bindings::DEFAULT_FUTURE_MARGIN;
use super::{Bindings, Refusal};
use crate::consumer::Error;
use crate::data::{Id, Uri};
use crate::manifest::Clash;
use crate::store::{Scope, StoreError};
use crate::{Envelope, Fault, Manifests, Rule, Store};

const TENANTS_SETTING: &str = "tenants";

pub(super) enum Policy {
    Bound(Bound),
    /// No producer is known. A property that the store has bound is held to its tenant, and any other is free.
    Recorded {
        tenants: BTreeMap<Id, Id>,
    },
}

pub(super) struct Bound {
    pub bindings: Bindings,
    tenants_of_source: HashMap<Uri, BTreeSet<Id>>,
    holders: Holders,
    /// Why offered manifests are not in force.
    disputes: Vec<Clash>,
}

impl Policy {
    /// Records the bindings in the store, and gives the manifests that are in force under them.
    pub async fn bind(bindings: Bindings, store: &Store) -> Result<(Self, Manifests), Error> {
        let clashes = Manifests::from_iter(bindings.offered()).clashes();
        if !clashes.is_empty() {
            return Err(Error::TwoAuthorities(clashes));
        }
        let tenants_of_source = bindings.producers.iter().map(|it| (it.source.clone(), it.tenants.clone())).collect();
        let mut bound = Bound { bindings, tenants_of_source, holders: Holders::default(), disputes: Vec::new() };
        bound.settle(store).await?;

        // A property that has left the bindings keeps its tenant, since its events are still there.
        let mut tenants: BTreeMap<Id, Id> = store.setting(TENANTS_SETTING).await?.unwrap_or_default();
        tenants.extend(bound.bindings.tenants.clone());
        store.set_setting(TENANTS_SETTING, &tenants).await?;
        let manifests = bound.manifests();
        Ok((Self::Bound(bound), manifests))
    }

    pub async fn recorded(manifests: &Manifests, store: &Store) -> Result<Self, Error> {
        let holders = Holders::load(store).await?;
        let disputes = Vec::from_iter(manifests.iter().filter_map(|trusted| holders.dispute(trusted)));
        if !disputes.is_empty() {
            return Err(Error::HeldByAnother(disputes));
        }
        let tenants = match store.setting(TENANTS_SETTING).await? {
            Some(tenants) => tenants,
            None if holders.is_empty() => BTreeMap::new(),
            // The server of an earlier release recorded only authorities, but took events only for bound tenants.
            None => sole_tenants(store).await?,
        };
        Ok(Self::Recorded { tenants })
    }

    /// `sender` is `None` for an operator's file, in which each event speaks for its own source.
    pub fn check_sender(&self, sender: Option<&Uri>, envelope: &Envelope) -> Result<(), Refusal> {
        if sender.is_some_and(|sender| *sender != envelope.source) {
            return Err(Refusal::OtherSource);
        }
        match self {
            Self::Bound(bound) => {
                let served = bound.tenants_of_source.get(&envelope.source).ok_or(Refusal::UnknownSource)?;
                let is_bound = bound.bindings.tenants.get(&envelope.property) == Some(&envelope.tenant);
                if is_bound && served.contains(&envelope.tenant) { Ok(()) } else { Err(Refusal::OtherProperty) }
            }
            Self::Recorded { .. } if sender.is_some() => Err(Refusal::UnknownSource),
            Self::Recorded { tenants } => match tenants.get(&envelope.property) {
                Some(tenant) if *tenant != envelope.tenant => {
                    let message = format!("must be {tenant}, to which the store has bound {}", envelope.property);
                    Err(Refusal::Invalid(Fault::new("/hostenant", message, Rule::ENTITIES).into()))
                }
                _ => Ok(()),
            },
        }
    }

    /// `now` is the store's time in seconds, for an event from a live source.
    pub fn check_time(&self, envelope: &Envelope, now: Option<i64>) -> Result<(), Refusal> {
        if let Some(fault) = envelope.time_after_recording() {
            return Err(Refusal::Future(fault.into()));
        }
        let margin = match self {
            Self::Bound(bound) => bound.bindings.future_margin,
            Self::Recorded { .. } => DEFAULT_FUTURE_MARGIN,
        };
        let ahead = now.and_then(|now| u64::try_from(envelope.time.instant().unix_seconds() - now).ok());
        if ahead.is_some_and(|ahead| Duration::from_secs(ahead) > margin) {
            let message = format!("is more than {} hours ahead of the store's clock", margin.as_secs_f64() / 3600.0);
            return Err(Refusal::Future(Fault::new("/time", message, Rule::HONEST_TIME_AND_ACTOR).into()));
        }
        Ok(())
    }
}

impl Bound {
    /// Decides who holds what under the manifests that are offered now, and tells whether that has changed.
    pub async fn settle(&mut self, store: &Store) -> Result<bool, StoreError> {
        let recorded = Holders::load(store).await?;
        let offered = self.bindings.offered();
        let mut holders = recorded.clone();
        holders.release(|source| self.tenants_of_source.contains_key(source), &offered);
        let disputes = holders.grant(&offered);
        if holders != recorded {
            holders.save(store).await?;
        }
        for clash in disputes.iter().filter(|clash| !self.disputes.contains(clash)) {
            tracing::error!(producer = %clash.second, "the manifest is refused: {clash}");
        }
        self.disputes = disputes;
        Ok(std::mem::replace(&mut self.holders, holders) != self.holders)
    }

    /// The manifests in force. A new claim counts once it has been [settled](Self::settle).
    pub fn manifests(&self) -> Manifests {
        self.holders.in_force(self.bindings.offered())
    }

    pub fn is_disputed(&self) -> bool {
        !self.disputes.is_empty()
    }
}

/// The tenant of each property that has events of only one.
async fn sole_tenants(store: &Store) -> Result<BTreeMap<Id, Id>, StoreError> {
    let mut tenants = BTreeMap::new();
    for place in store.places(&Scope::default()).await? {
        tenants.entry(place.property).and_modify(|tenant| *tenant = None).or_insert(Some(place.tenant));
    }
    Ok(tenants.into_iter().filter_map(|(property, tenant)| Some((property, tenant?))).collect())
}
