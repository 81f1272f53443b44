//! The hook on which situations are derived from the state.

use serde::Serialize;

use super::Disposition;
use crate::Event;
use crate::data::Id;
use crate::state::{Aspect, Edit, Kind, Property};

/// Why a projection could not react. The delivery fails with it, and nothing is marked seen.
pub type ProjectionError = Box<dyn std::error::Error + Send + Sync>;

/// Derives situations from the state, inside the transaction of each delivery.
///
/// [`ArrivalReadiness`](crate::arrival::ArrivalReadiness) is one, and uses nothing that yours cannot.
///
/// A projection must act only through its [`Step`]. A database store may call it several times for one delivery, as it
/// loads the entities that were asked for, and only the last call counts. Until it is loaded an entity reads as empty,
/// so return an error, and do not panic, if one lacks what you expect.
pub trait Projection: Send + Sync + 'static {
    /// The name under which its notes are stored. It must differ from that of every other projection on the store.
    fn name(&self) -> &str;

    /// Called after the rules have dealt with an event that is neither a duplicate nor wholly undeclared.
    ///
    /// It is also called when an event has been [retracted](super::Consumer::retract). The step then has that event, the
    /// disposition `Superseded`, and a change for each value that went back.
    ///
    /// # Errors
    ///
    /// An error takes back the delivery, and the others of its batch.
    fn react(&self, step: &mut Step<'_>) -> Result<(), ProjectionError>;
}

/// An entity that a delivery bore on.
///
/// Besides each value that changed, there is one for a unit whose occupant ([`Aspect::Presence`]) or window
/// ([`Aspect::Schedule`]) came, went or changed, and one for a stay that its reservation called off or restored
/// ([`Aspect::Status`]).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// The sort of entity.
    pub kind: Kind,
    /// Its id.
    pub id: Id,
    /// What changed.
    pub aspect: Aspect,
}

/// One delivery as a projection sees it.
pub struct Step<'a> {
    pub(super) projection: &'a str,
    pub(super) event: &'a Event,
    pub(super) disposition: Disposition,
    pub(super) changes: &'a [Change],
    pub(super) property: &'a Property,
    pub(super) notes: Vec<(Kind, Id, Edit)>,
    pub(super) situations: &'a mut Vec<String>,
}

impl<'a> Step<'a> {
    /// The event that was delivered.
    pub fn event(&self) -> &'a Event {
        self.event
    }

    /// What the rules made of it.
    pub fn disposition(&self) -> Disposition {
        self.disposition
    }

    /// What it changed. An entity may be listed more than once.
    pub fn changes(&self) -> &'a [Change] {
        self.changes
    }

    /// The state of the event's property, with the event applied.
    pub fn property(&self) -> &'a Property {
        self.property
    }

    /// Keeps a note on an entity, in place of this projection's last one. Later steps read it with
    /// [`Entity::note`](crate::state::Entity::note).
    ///
    /// # Errors
    ///
    /// If `note` has no JSON form.
    pub fn remember(&mut self, kind: Kind, id: &Id, note: &impl Serialize) -> serde_json::Result<()> {
        self.notes.push((kind, id.clone(), Edit::Note(self.projection.into(), Some(serde_json::to_string(note)?))));
        Ok(())
    }

    /// Raises a situation. It is committed with the delivery, and then appears in its [`Receipt`](super::Receipt) and
    /// in [`Store::situations`](crate::Store::situations).
    ///
    /// # Errors
    ///
    /// If `situation` has no JSON form.
    pub fn raise(&mut self, situation: &impl Serialize) -> serde_json::Result<()> {
        self.situations.push(serde_json::to_string(situation)?);
        Ok(())
    }
}
