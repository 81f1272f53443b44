//! Delivery rules 1 and 3, which need no state but the log: is the event new, and what may its source say?

use std::collections::hash_map::Entry;

use foldhash::{HashMap, HashMapExt};

use super::Delivery;
use crate::data::Dimension;
use crate::delivery::{Parts, part};
use crate::store::Logged;
use crate::stream::same_content;
use crate::{Event, Manifests, Standing};

pub(super) enum Admission {
    /// Never seen before.
    New(Standings),
    /// Seen before as entry `seq` of the log, when some of it was undeclared that now is declared.
    Declared {
        seq: i64,
        standings: Standings,
    },
    Duplicate {
        clash: bool,
    },
}

/// Which parts of an event come from the authority, from an observer, or from neither.
#[derive(Clone, Copy, Default)]
pub(super) struct Standings {
    authority: Parts,
    observer: Parts,
    pub denied: Parts,
}

impl Standings {
    pub fn of(event: &Event, manifests: &Manifests) -> Self {
        let mut standings = Self::default();
        let mut judge = |dimension| {
            *match manifests.standing(event, dimension) {
                Standing::Authority => &mut standings.authority,
                Standing::Observer => &mut standings.observer,
                Standing::Denied => &mut standings.denied,
            } |= part(dimension);
        };
        let mut dimensions = event.statuses().map(|(dimension, _)| Some(dimension));
        judge(dimensions.next().flatten());
        dimensions.for_each(judge);
        standings
    }

    pub fn get(self, dimension: Option<Dimension>) -> Standing {
        if self.authority & part(dimension) != 0 {
            Standing::Authority
        } else if self.observer & part(dimension) != 0 {
            Standing::Observer
        } else {
            Standing::Denied
        }
    }

    pub fn declares_any_of(self, parts: Parts) -> bool {
        (self.authority | self.observer) & parts != 0
    }

    fn only(self, parts: Parts) -> Self {
        Self { authority: self.authority & parts, observer: self.observer & parts, denied: self.denied & parts }
    }
}

/// Decides for each delivery, given the entry that the log has for it, whether it goes on to the rules.
pub(super) fn admit(deliveries: &[Delivery], logged: &[Option<Logged>], manifests: &Manifests) -> Vec<Admission> {
    let mut judged = HashMap::<_, &Delivery>::with_capacity(deliveries.len());
    let admit_one = |(delivery, logged): (_, &Option<Logged>)| {
        let Delivery { identity, json, .. }: &Delivery = delivery;
        let slot = match judged.entry(identity) {
            Entry::Occupied(first) => return Admission::Duplicate { clash: !same_content(&first.get().json, json) },
            Entry::Vacant(slot) => slot,
        };
        let standings = Standings::of(delivery.event(), manifests);
        let admission = match logged {
            None => Admission::New(standings),
            Some(first) if !same_content(&first.json, json) => return Admission::Duplicate { clash: true },
            Some(first) if standings.declares_any_of(first.undeclared) => {
                Admission::Declared { seq: first.seq, standings: standings.only(first.undeclared) }
            }
            Some(_) => Admission::Duplicate { clash: false },
        };
        slot.insert(delivery);
        admission
    };
    deliveries.iter().zip(logged).map(admit_one).collect()
}
