//! Judges again the stored events that were undeclared, whichever consumer logged them.

use std::sync::Arc;

use foldhash::HashSet;

use super::admission::Standings;
use super::{Consumer, Delivery, Disposition, Error};
use crate::Manifests;
use crate::store::{Group, Logged, PAGE, Selection};

/// The groups that these manifests have been found not to declare.
#[derive(Default)]
pub(super) struct StillUndeclared {
    manifests: Arc<Manifests>,
    groups: HashSet<Group>,
}

impl Consumer {
    /// Processes each stored event that was undeclared and that the manifests in force declare, and gives their number.
    ///
    /// Another consumer of the store may have other manifests, as during a deploy, so call this regularly. An
    /// [`Intake`](crate::Intake) does. It reads one event for each source, property and type that is undeclared, however
    /// many there are.
    ///
    /// # Errors
    ///
    /// As [`deliver`](Self::deliver). Another call goes on where this one stopped.
    pub async fn apply_newly_declared(&self) -> Result<usize, Error> {
        let mut known = self.still_undeclared.lock().await;
        let manifests = self.manifests();
        if !Arc::ptr_eq(&known.manifests, &manifests) {
            *known = StillUndeclared { manifests: Arc::clone(&manifests), groups: HashSet::default() };
        }

        let mut seqs = Vec::new();
        for group in self.store.undeclared_groups().await? {
            if known.groups.contains(&group) {
                continue;
            }
            if group.is_classified() && !self.declares(group, &manifests).await? {
                known.groups.insert(group);
            } else {
                seqs.extend(self.store.undeclared_seqs(group, i64::MAX).await?);
            }
        }
        // Projections see the events in the order in which they arrived.
        seqs.sort_unstable();

        let mut declared = 0;
        let mut rest = seqs.as_slice();
        while !rest.is_empty() {
            let page = self.store.log(&Selection::Among(&rest[..rest.len().min(PAGE)]), 0).await?;
            // If the page is empty, those entries have been purged meanwhile.
            let done = page.last().map_or(rest.len().min(PAGE), |last| rest.partition_point(|&seq| seq <= last.seq));
            rest = &rest[done..];
            declared += self.apply_page(&page, &manifests).await?;
        }
        Ok(declared)
    }

    /// Goes by the group's first event. It says yes where it cannot tell, since each event is then judged by itself.
    async fn declares(&self, group: Group, manifests: &Manifests) -> Result<bool, Error> {
        let first = self.store.undeclared_seqs(group, 1).await?;
        let Some(logged) = self.store.log(&Selection::Among(&first), 0).await?.pop() else { return Ok(true) };
        let is_in_group = group.has_parts(logged.undeclared);
        Ok(!is_in_group || parse(&logged).is_none_or(|delivery| is_declared(&logged, &delivery, manifests)))
    }

    async fn apply_page(&self, page: &[Logged], manifests: &Manifests) -> Result<usize, Error> {
        let parsed = page.iter().filter_map(|logged| Some((logged, parse(logged)?)));
        let (ready, waiting): (Vec<_>, Vec<_>) =
            parsed.partition(|(logged, delivery)| is_declared(logged, delivery, manifests));
        if !waiting.is_empty() {
            let entries = Vec::from_iter(waiting.iter().map(|(logged, delivery)| (logged.seq, delivery.event())));
            self.store.classify(&entries).await?;
        }
        let receipts = self.deliver_all(&Vec::from_iter(ready.into_iter().map(|(_, delivery)| delivery))).await?;
        Ok(receipts.iter().filter(|receipt| receipt.disposition != Disposition::Duplicate).count())
    }
}

/// Only another release can have logged an event that this one cannot read.
fn parse(logged: &Logged) -> Option<Delivery> {
    Delivery::from_json(&logged.json).ok()
}

fn is_declared(logged: &Logged, delivery: &Delivery, manifests: &Manifests) -> bool {
    Standings::of(delivery.event(), manifests).declares_any_of(logged.undeclared)
}
