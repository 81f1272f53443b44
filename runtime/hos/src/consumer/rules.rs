//! Delivery rules 2 and 4: the latest fact wins, and only the authority's changes a value.

use std::sync::Arc;

use super::admission::Standings;
use super::claims::{Claim, for_each_claim};
use super::links::{self, LinksBefore};
use super::{Change, Delivery, Disposition};
use crate::Standing;
use crate::state::{Aspect, Edit, Entity, Fact, Property};

/// Offers each declared claim of the event to its entity, and adds what that changes to `changes`.
pub(super) fn apply(
    property: &mut Property,
    delivery: &Delivery,
    standings: Standings,
    changes: &mut Vec<Change>,
) -> Disposition {
    let mut decided: Option<Disposition> = None;
    for_each_claim(delivery.event(), |claim| {
        let decisive = claim.decisive;
        let is_unit_status = claim.dimension.is_some();
        let disposition = match standings.get(claim.dimension) {
            Standing::Denied => Disposition::UndeclaredCapability,
            Standing::Authority => match offer(property, delivery, claim, true, changes) {
                true => Disposition::Applied,
                false => Disposition::Superseded,
            },
            Standing::Observer => match offer(property, delivery, claim, false, changes) {
                // Other implementations compare an observer's events only for a unit's status.
                false if is_unit_status => Disposition::Superseded,
                _ => Disposition::NonAuthoritative,
            },
        };
        if decisive {
            decided = Some(decided.map_or(disposition, |earlier| earlier.min(disposition)));
        }
    });
    decided.unwrap_or(match standings.get(None) {
        Standing::Authority => Disposition::Applied,
        Standing::Observer => Disposition::NonAuthoritative,
        Standing::Denied => Disposition::UndeclaredCapability,
    })
}

/// Keeps the claim if it is the latest of its voice, and tells whether that made a difference.
fn offer(
    property: &mut Property,
    delivery: &Delivery,
    Claim { kind, id, value, .. }: Claim<'_>,
    authoritative: bool,
    changes: &mut Vec<Change>,
) -> bool {
    let fact = Fact { value, event: Arc::clone(&delivery.identity.citation), authoritative };
    let aspect = fact.aspect();
    let entity = property.get(kind, id);
    let Some(index) = entity.place_for(&fact) else { return false };
    if !authoritative {
        property.edit(kind, id, Edit::Put(index, fact));
        return true;
    }

    let assignment = |stay: &Entity| stay.fact(Aspect::Assignment).map(|fact| Arc::clone(&fact.event));
    let assignment_before = (aspect == Aspect::Assignment).then(|| assignment(entity));
    let links_before = LinksBefore::of(entity, aspect);
    property.edit(kind, id, Edit::Put(index, fact));
    // Such as the release of a unit that the stay does not hold: kept for later, but no change now.
    if assignment_before.is_some_and(|before| before == assignment(property.get(kind, id))) {
        return false;
    }
    changes.push(Change { kind, id: id.clone(), aspect });
    links::update(property, id, links_before, changes);
    true
}
