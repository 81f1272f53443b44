//! Keeps the links from units and reservations back to the stays and windows that name them.
//!
//! A stay that is over or called off leaves its unit's links, so the work of a delivery does not grow with history.

use super::Change;
use crate::data::Id;
use crate::state::{Aspect, Edit, Entity, Kind, Link, Property, ReservationStatus, Role, Value};

/// What an entity was tied to before one of its values changed.
pub(super) enum LinksBefore {
    Stay {
        reservation: Option<Id>,
        unit: Option<(Id, Role)>,
    },
    Window {
        unit: Option<(Id, Role)>,
    },
    Reservation,
    /// The value has no bearing on any other entity.
    None,
}

impl LinksBefore {
    pub fn of(entity: &Entity, changing: Aspect) -> Self {
        match changing {
            Aspect::Plan | Aspect::Assignment | Aspect::Presence => {
                Self::Stay { reservation: reservation_of(entity), unit: unit_of_stay(entity) }
            }
            Aspect::Schedule => Self::Window { unit: unit_of_window(entity) },
            Aspect::Status => Self::Reservation,
            _ => Self::None,
        }
    }
}

/// Brings links in line with the entity's new value, and adds the entities that it bears on to `changes`.
pub(super) fn update(property: &mut Property, id: &Id, before: LinksBefore, changes: &mut Vec<Change>) {
    match before {
        LinksBefore::Stay { reservation: before, unit } => {
            let now = reservation_of(property.get(Kind::Stay, id));
            if now != before {
                if let Some(before) = before {
                    property.edit(Kind::Reservation, &before, Edit::Unlink(Link(Role::Stay, id.clone())));
                }
                if let Some(now) = &now {
                    property.edit(Kind::Reservation, now, Edit::Link(Link(Role::Stay, id.clone())));
                }
                let called_off = now.is_some_and(|now| is_called_off(property.get(Kind::Reservation, &now)));
                property.edit(Kind::Stay, id, Edit::CalledOff(called_off));
            }
            let now = unit_of_stay(property.get(Kind::Stay, id));
            move_between_units(property, id, unit, now, changes);
        }
        LinksBefore::Window { unit } => {
            let now = unit_of_window(property.get(Kind::Window, id));
            move_between_units(property, id, unit, now, changes);
        }
        LinksBefore::Reservation => {
            let reservation = property.get(Kind::Reservation, id);
            let called_off = is_called_off(reservation);
            for id in reservation.stays().cloned().collect::<Vec<_>>() {
                let stay = property.get(Kind::Stay, &id);
                if stay.is_called_off() != called_off {
                    let before = unit_of_stay(stay);
                    property.edit(Kind::Stay, &id, Edit::CalledOff(called_off));
                    let now = unit_of_stay(property.get(Kind::Stay, &id));
                    move_between_units(property, &id, before, now, changes);
                    changes.push(Change { kind: Kind::Stay, id, aspect: Aspect::Status });
                }
            }
        }
        LinksBefore::None => {}
    }
}

fn move_between_units(
    property: &mut Property,
    id: &Id,
    before: Option<(Id, Role)>,
    now: Option<(Id, Role)>,
    changes: &mut Vec<Change>,
) {
    let before = before.filter(|before| now.as_ref() != Some(before)).map(|before| (before, true));
    for ((unit, role), is_left) in before.into_iter().chain(now.map(|now| (now, false))) {
        let link = Link(role, id.clone());
        property.edit(Kind::Unit, &unit, if is_left { Edit::Unlink(link) } else { Edit::Link(link) });
        let aspect = match role {
            Role::Occupant => Aspect::Presence,
            Role::Window => Aspect::Schedule,
            Role::Expected | Role::Stay => continue,
        };
        changes.push(Change { kind: Kind::Unit, id: unit, aspect });
    }
}

fn is_called_off(reservation: &Entity) -> bool {
    use ReservationStatus::{Cancelled, NoShow};
    matches!(reservation.value(Aspect::Status), Some(Value::Status(Cancelled | NoShow)))
}

fn reservation_of(stay: &Entity) -> Option<Id> {
    stay.plan().map(|plan| plan.reservation_id.clone())
}

fn unit_of_stay(stay: &Entity) -> Option<(Id, Role)> {
    let (unit, role) = match stay.value(Aspect::Presence) {
        // The check-in's own unit counts only while nothing has been said of an assignment.
        Some(Value::CheckedIn(unit)) if stay.fact(Aspect::Assignment).is_none() => (unit, Role::Occupant),
        Some(Value::CheckedIn(_)) => (stay.assigned_unit()?, Role::Occupant),
        Some(Value::CheckedOut(_)) => return None,
        _ if stay.is_called_off() => return None,
        _ => (stay.assigned_unit()?, Role::Expected),
    };
    Some((unit.clone(), role))
}

fn unit_of_window(window: &Entity) -> Option<(Id, Role)> {
    match window.value(Aspect::Schedule)? {
        Value::Scheduled(window) => Some((window.unit_id.clone(), Role::Window)),
        _ => None,
    }
}
