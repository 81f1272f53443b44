//! Decides which old events a store may forget without changing any value.

use std::time::Duration;

use super::Delivery;
use super::claims::{facts_of, for_each_claim};
use crate::state::{Edit, Property};
use crate::store::{Logged, Purged, Selection, Store, StoreError, Writes};

impl Store {
    /// Removes the events and situations that are past [retention](Self::retention), in short transactions.
    ///
    /// An event stays while it holds a value, an observation, a cancellation or a release, and is looked at again one
    /// retention later. A declared event that is removed has thus been overtaken, and changes nothing if it is delivered
    /// again. One that is still undeclared is removed too, and is new if it comes again.
    ///
    /// More than two days between one purge and the next may be a wrong clock, and do not count towards any event's age.
    ///
    /// # Errors
    ///
    /// If the database fails. What was removed until then stays removed.
    pub async fn purge(&self) -> Result<Purged, StoreError> {
        self.purge_older_than(self.retention().await?).await
    }

    /// A [purge](Self::purge) that goes by `retention` in place of the store's own, which stays as it is.
    ///
    /// # Errors
    ///
    /// As [`purge`](Self::purge).
    pub async fn purge_older_than(&self, retention: Duration) -> Result<Purged, StoreError> {
        let clock = self.note_the_time().await?;
        let cutoff = clock.cutoff(retention);
        let mut purged = Purged::default();
        let mut after = 0;
        loop {
            let page = self.log(&Selection::KeptBefore(cutoff), after).await?;
            let Some(last) = page.last() else { break };
            after = last.seq;
            self.purge_page(&page, &mut purged).await?;
        }
        purged.situations = self.finish_purge(cutoff).await?;

        let skipped = clock.skipped_within(retention);
        if !skipped.is_zero() && !self.log(&Selection::KeptBefore(clock.ago(retention)), 0).await?.is_empty() {
            purged.doubted_days = skipped.as_secs() / (24 * 60 * 60);
        }
        Ok(purged)
    }

    async fn purge_page(&self, page: &[Logged], purged: &mut Purged) -> Result<(), StoreError> {
        let mut writes = Writes::default();
        let mut entries = Vec::new();
        for logged in page {
            match Delivery::from_json(&logged.json) {
                Ok(delivery) => entries.push((logged, delivery)),
                // Only another release can have logged it, and may need it.
                Err(_) => writes.renewed.push(logged.seq),
            }
        }
        let places = Vec::from_iter(entries.iter().map(|(_, delivery)| delivery.place()));
        let (mut transaction, indices) = self.begin(&places).await?;
        let find_holders = |properties: &mut [Property]| -> Vec<bool> {
            let keep_or_note = |((logged, delivery), &index): (&(&Logged, Delivery), &usize)| {
                let is_holder = holds(delivery, &properties[index]);
                if !is_holder {
                    note_loss(logged, delivery, &mut properties[index]);
                }
                is_holder
            };
            entries.iter().zip(&indices).map(keep_or_note).collect()
        };
        let holders = transaction.settle(find_holders).await?;
        for ((logged, delivery), is_holder) in entries.iter().zip(holders) {
            if is_holder { writes.renewed.push(logged.seq) } else { writes.forgotten.push((logged.seq, delivery)) }
        }
        purged.events += writes.forgotten.len() as u64;
        purged.kept += writes.renewed.len() as u64;
        transaction.commit(writes).await
    }
}

fn holds(delivery: &Delivery, property: &Property) -> bool {
    let envelope = delivery.event().envelope();
    let mut holds = false;
    for_each_claim(delivery.event(), |claim| {
        holds |= property.get(claim.kind, claim.id).is_held_by(&envelope.source, &envelope.id);
    });
    holds
}

/// Marks the gap that the event leaves, so that a retraction does not fall back across it to a stale value.
fn note_loss(logged: &Logged, delivery: &Delivery, property: &mut Property) {
    for (kind, id, fact) in facts_of(delivery, logged.undeclared) {
        let entity = property.get(kind, &id);
        let voice = entity.voice_of(&fact);
        if entity.purged_until(&voice).is_none_or(|mark| mark.instant() < fact.event.time.instant()) {
            property.edit(kind, &id, Edit::PurgedUntil(voice, Some(fact.event.time.clone())));
        }
    }
}
