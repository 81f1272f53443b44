//! Takes a stored event out of the state. HOS has no such step: this departs from delivery rule 4.

use std::slice;

use serde::Serialize;

use super::batch::project;
use super::claims::facts_of;
use super::links::{self, LinksBefore};
use super::{Change, Consumer, Delivery, Disposition, Error};
use crate::Store;
use crate::data::Id;
use crate::state::{Aspect, Edit, Entity, Fact, Kind, Property, Voice};
use crate::store::{ALL_TIME, RETRACTED, Retraction, Scope, Selection, StoreError, Writes};

/// What [`Consumer::retract`] did.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Retracted {
    /// The record that the store keeps. If the event was already retracted, it is the first one.
    #[serde(flatten)]
    pub retraction: Retraction,
    /// Whether the event was already retracted, so that nothing was done.
    pub is_repeat: bool,
    /// Each value or observation that the event held.
    pub reverted: Vec<Reverted>,
    /// What projections raised because of it, each as JSON.
    #[serde(skip)]
    pub situations: Vec<String>,
}

/// A value or an observation that a retracted event held.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Reverted {
    /// The sort of entity.
    pub kind: Kind,
    /// Its id.
    pub id: Id,
    /// What the event was about.
    pub aspect: Aspect,
    /// Whether it was only an observation.
    pub is_observation: bool,
    /// What holds now, or `None` if that is unknown.
    pub now: Option<Fact>,
    /// Whether it is unknown because the event before the retracted one has been purged.
    pub is_purged: bool,
}

/// The other claims in the log that compete with those of the retracted event.
struct Rivals<'a> {
    retracted: &'a Delivery,
    facts: Vec<(Kind, Id, Fact)>,
    read_until: i64,
    has_other_events: bool,
}

impl Consumer {
    /// Takes a stored event out of the state for good, and records why. It gives `None` if the log has no such event.
    ///
    /// Each value that the event holds goes back to that of the event before it, or becomes unknown if that has been
    /// purged. Projections then react. The event is left out of exports, and is a duplicate whenever it comes again.
    /// This reads all of the property's log.
    ///
    /// # Errors
    ///
    /// If the store or a projection fails. The retraction has then been committed whole or not at all.
    pub async fn retract(&self, source: &str, id: &str, reason: &str) -> Result<Option<Retracted>, Error> {
        let found = self.store.log(&Selection::Named(source, id), 0).await?.pop();
        let Some(found) = found else { return Ok(None) };
        let delivery = Delivery::from_json(&found.json).map_err(|invalid| StoreError::record(id, invalid))?;
        let place = delivery.place();

        // The long read comes before the lock, which is then held only for what was logged meanwhile. If another
        // retraction has come between, it may have taken away one of the rivals.
        let (mut transaction, index, rivals) = loop {
            let retractions = self.store.retractions().await?.len();
            let mut rivals = Rivals { retracted: &delivery, facts: Vec::new(), read_until: 0, has_other_events: false };
            rivals.read_on(&self.store).await?;
            let (transaction, indices) = self.store.begin(slice::from_ref(&place)).await?;
            if self.store.retractions().await?.len() == retractions {
                rivals.read_on(&self.store).await?;
                break (transaction, indices[0], rivals);
            }
        };
        let Some(logged) = transaction.logged(slice::from_ref(&delivery)).await?.pop().flatten() else {
            return Ok(None);
        };
        if logged.kept_since == RETRACTED {
            let first = self.store.retraction(source, id).await?;
            let repeat = |retraction| Retracted { retraction, is_repeat: true, reverted: vec![], situations: vec![] };
            return Ok(first.map(repeat));
        }

        let revert_and_project = |properties: &mut [Property]| -> Result<_, Error> {
            let property = &mut properties[index];
            let mut changes = Vec::new();
            let reverted = rivals.revert(property, &mut changes);
            let situations = project(&self.projections, property, delivery.event(), Disposition::Superseded, &changes)?;
            if !rivals.has_other_events {
                property.set_time_zone(None);
            }
            Ok((reverted, situations))
        };
        let (reverted, situations) = transaction.settle(revert_and_project).await??;

        let now = jiff::Timestamp::from_microsecond(self.store.clock().await?).unwrap_or_default();
        let retraction = Retraction {
            place: place.clone(),
            source: delivery.citation().source.clone(),
            id: delivery.citation().id.clone(),
            reason: reason.into(),
            retracted_at: now.to_string().parse().map_err(|cause| StoreError::record("the time", cause))?,
        };
        let (name, json) = retraction.to_setting();
        let mut writes = Writes { retracted: vec![logged.seq], ..Writes::default() };
        writes.bookkeeping.settings.push((&name, &json));
        writes.situations.extend(situations.iter().map(|json| (place.clone(), json.as_str())));
        transaction.commit(writes).await?;
        Ok(Some(Retracted { retraction, is_repeat: false, reverted, situations }))
    }
}

impl Rivals<'_> {
    async fn read_on(&mut self, store: &Store) -> Result<(), StoreError> {
        let own = facts_of(self.retracted, 0);
        let competes = |(kind, id, fact): &(Kind, Id, Fact)| {
            own.iter().any(|own| own.0 == *kind && own.1 == *id && own.2.value.competes_with(&fact.value))
        };
        let scope = Scope::of(&self.retracted.place());
        loop {
            let page = store.log(&Selection::Occurred(&scope, ALL_TIME), self.read_until).await?;
            let Some(last) = page.last() else { return Ok(()) };
            self.read_until = last.seq;
            for logged in page {
                let other = Delivery::from_json(&logged.json).ok().filter(|it| it.identity != self.retracted.identity);
                if let Some(other) = other {
                    self.has_other_events = true;
                    self.facts.extend(facts_of(&other, logged.undeclared).into_iter().filter(competes));
                }
            }
        }
    }

    /// Replaces or removes each fact that the retracted event holds.
    fn revert(&self, property: &mut Property, changes: &mut Vec<Change>) -> Vec<Reverted> {
        let mut reverted = Vec::new();
        for (kind, id, own) in facts_of(self.retracted, 0) {
            let entity = property.get(kind, &id);
            let is_own = |held: &Fact| held.rank() == own.rank() && held.value.competes_with(&own.value);
            let Some(index) = entity.held_facts().iter().position(is_own) else { continue };
            let held = &entity.held_facts()[index];
            let aspect = held.aspect();
            let is_observation = !held.authoritative;

            let voice = Voice(aspect, is_observation.then(|| held.event.source.clone()));
            let purged_until = entity.purged_until(&voice);
            let is_past_the_gap =
                |fact: &Fact| purged_until.is_none_or(|time| time.instant() < fact.event.time.instant());
            let now = self.fact_before(held, &voice, entity, kind, &id).filter(is_past_the_gap);
            let is_purged = now.is_none() && purged_until.is_some();
            let ties = LinksBefore::of(entity, aspect);
            property.edit(kind, &id, now.clone().map_or(Edit::Remove(index), |fact| Edit::Put(index, fact)));
            if !is_observation {
                changes.push(Change { kind, id: id.clone(), aspect });
                links::update(property, &id, ties, changes);
            }
            reverted.push(Reverted { kind, id, aspect, is_observation, now, is_purged });
        }
        reverted
    }

    /// The latest rival before `held` that spoke with its `voice`.
    fn fact_before(&self, held: &Fact, voice: &Voice, entity: &Entity, kind: Kind, id: &Id) -> Option<Fact> {
        // A source may have been the authority once, and its word from then is no observation.
        let holds_the_value = |rival: &Fact| entity.held_facts().iter().any(|other| other == rival);
        let rivals = self.facts.iter().filter(|rival| rival.0 == kind && rival.1 == *id).map(|(.., fact)| fact);
        let latest = rivals
            .filter(|rival| rival.value.competes_with(&held.value) && rival.rank() < held.rank())
            .filter(|rival| entity.voice_of(rival) == *voice && !holds_the_value(rival))
            .max_by_key(|rival| rival.rank())?;
        Some(Fact { authoritative: held.authoritative, ..latest.clone() })
    }
}
