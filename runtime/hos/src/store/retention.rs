//! Bounds the log and the seen ids without ever changing the state.

use std::time::Duration;

use serde::Serialize;

use super::{Backend, Selection, Store, StoreError, Writes, now, on_backend};
use crate::consumer::{Delivery, for_each_claim};
use crate::state::Property;

const SETTING: &str = "retention_seconds";

/// What a purge did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Purged {
    /// Events removed from the log, whose ids are no longer known.
    pub events: u64,
    /// Events as old as those, which stay because the state rests on them.
    pub kept: u64,
    /// Situations removed.
    pub situations: u64,
}

impl Store {
    /// Thirty days, the replay window that HOS Events 0.1 asks of a certified producer.
    pub const DEFAULT_RETENTION: Duration = Duration::from_secs(30 * 24 * 60 * 60);

    /// How long after its receipt an event is sure to stay.
    ///
    /// # Errors
    ///
    /// If the database fails.
    pub async fn retention(&self) -> Result<Duration, StoreError> {
        Ok(self.setting(SETTING).await?.map_or(Self::DEFAULT_RETENTION, Duration::from_secs))
    }

    /// Sets the retention, in whole seconds, for every user of the store, so that no [purge](Self::purge) removes what
    /// another user means to keep.
    ///
    /// # Errors
    ///
    /// If the database fails.
    pub async fn set_retention(&self, retention: Duration) -> Result<(), StoreError> {
        self.set_setting(SETTING, &retention.as_secs()).await
    }

    /// Removes the events and situations that are past [retention](Self::retention), in short transactions.
    ///
    /// An event stays while it holds a value, an observation, a cancellation or a release, and is looked at again one
    /// retention later. A declared event that is removed has thus been overtaken, and changes nothing if it is delivered
    /// again. One that is still undeclared is removed too, and is new if it comes again.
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
        let retention = i64::try_from(retention.as_micros()).unwrap_or(i64::MAX);
        let before = now().saturating_sub(retention);
        let (mut purged, mut after) = (Purged::default(), 0);
        loop {
            let page = self.log(&Selection::KeptBefore(before), after).await?;
            let Some(last) = page.last() else { break };
            after = last.seq;

            let (mut writes, mut seqs, mut deliveries) = (Writes::default(), Vec::new(), Vec::new());
            for logged in &page {
                match Delivery::from_json(&logged.json) {
                    Ok(delivery) => {
                        seqs.push(logged.seq);
                        deliveries.push(delivery);
                    }
                    // Only another release can have logged it, and may need it.
                    Err(_) => writes.renewed.push(logged.seq),
                }
            }
            let (mut transaction, indices) = self.begin(&deliveries).await?;
            let find_holders = |properties: &mut [Property]| -> Vec<bool> {
                deliveries.iter().zip(&indices).map(|(delivery, &index)| holds(delivery, &properties[index])).collect()
            };
            let holders = transaction.settle(find_holders).await?;
            for ((seq, delivery), holds) in seqs.into_iter().zip(&deliveries).zip(holders) {
                if holds { writes.renewed.push(seq) } else { writes.forgotten.push((seq, delivery)) }
            }
            purged.events += writes.forgotten.len() as u64;
            purged.kept += writes.renewed.len() as u64;
            transaction.commit(writes).await?;
        }
        purged.situations = on_backend!(Backend, &self.0.backend, backend => backend.finish_purge(before).await?);
        Ok(purged)
    }
}

fn holds(delivery: &Delivery, property: &Property) -> bool {
    let (envelope, mut holds) = (delivery.event().envelope(), false);
    for_each_claim(delivery.event(), |claim| {
        holds |= property.get(claim.kind, claim.id).is_held_by(&envelope.source, &envelope.id);
    });
    holds
}
