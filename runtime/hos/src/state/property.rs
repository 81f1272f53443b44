//! The entities of one property, of which a database store may have loaded only some.

use std::sync::{Mutex, PoisonError};
use std::{fmt, mem};

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::{Edit, Entity, Kind};
use crate::TimeZone;
use crate::data::Id;

/// A property within its tenant. Nothing is shared between two places, even under equal ids.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Place {
    /// The tenant.
    pub tenant: Id,
    /// The property.
    pub property: Id,
}

impl fmt::Display for Place {
    /// `tenant/property`, which is unambiguous because no id holds a slash.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.tenant, self.property)
    }
}

/// The state of one property.
///
/// A database store loads entities on demand: it runs the code that reads them, fetches what that code asked for, and
/// runs it again if anything turned up. So the rules and projections are plain functions, the same for every store.
#[derive(Debug)]
pub struct Property {
    place: Place,
    entities: [HashMap<Id, Entity>; Kind::ALL.len()],
    /// The entities that a memory store pretends not to have loaded.
    hidden: [HashMap<Id, Entity>; Kind::ALL.len()],
    /// How to take back each edit that is not yet committed, oldest first.
    undo: Vec<(Kind, Id, Edit)>,
    /// `None` if every entity is here. Otherwise what was asked for and was not.
    pub(crate) missed: Option<Mutex<Missed>>,
    /// The commit that these entities reflect, or 0 before the first.
    #[cfg(any(feature = "postgres", feature = "sqlite"))]
    pub(crate) stamp: i64,
}

#[derive(Debug, Default)]
pub(crate) struct Missed {
    pub entities: Vec<(Kind, Id)>,
    pub everything: bool,
}

impl Property {
    pub(crate) fn new(place: Place) -> Self {
        Self {
            place,
            entities: Default::default(),
            hidden: Default::default(),
            undo: Vec::new(),
            missed: None,
            #[cfg(any(feature = "postgres", feature = "sqlite"))]
            stamp: 0,
        }
    }

    /// Which property this is.
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// The entity of this kind and id, which is empty if nothing is known of it.
    pub fn get(&self, kind: Kind, id: &Id) -> &Entity {
        static EMPTY: Entity = Entity::empty();
        self.entities[kind as usize].get(id).unwrap_or_else(|| {
            self.miss(|missed| missed.entities.push((kind, id.clone())));
            &EMPTY
        })
    }

    /// Every known entity of a kind, in order of id. A database store has to load the whole property for this.
    pub fn all(&self, kind: Kind) -> Vec<(&Id, &Entity)> {
        self.miss(|missed| missed.everything = true);
        let mut all: Vec<_> = self.entities[kind as usize].iter().filter(|(_, entity)| entity.is_known()).collect();
        all.sort_unstable_by_key(|(id, _)| *id);
        all
    }

    /// The time zone of the property's first event. It is `None` until an event arrives, also in a store that release
    /// 0.1.0 wrote.
    pub fn time_zone(&self) -> Option<TimeZone> {
        self.get(Kind::Property, &self.place.property).time_zone()
    }

    pub(crate) fn set_time_zone(&mut self, zone: Option<TimeZone>) {
        self.edit(Kind::Property, &self.place.property.clone(), Edit::TimeZone(zone));
    }

    /// Every entity that holds anything, be it only a link, in order.
    pub(crate) fn stored(&self) -> Vec<(Kind, &Id, &Entity)> {
        self.miss(|missed| missed.everything = true);
        let of_kind = |kind| self.entities[kind as usize].iter().map(move |(id, entity)| (kind, id, entity));
        let mut stored: Vec<_> =
            Kind::ALL.into_iter().flat_map(of_kind).filter(|(.., entity)| !entity.is_empty()).collect();
        stored.sort_unstable_by_key(|&(kind, id, _)| (kind, id));
        stored
    }

    fn miss(&self, record: impl FnOnce(&mut Missed)) {
        if let Some(missed) = &self.missed {
            record(&mut missed.lock().unwrap_or_else(PoisonError::into_inner));
        }
    }

    pub(crate) fn edit(&mut self, kind: Kind, id: &Id, edit: Edit) {
        let inverse = match self.entities[kind as usize].get_mut(id) {
            Some(entity) => entity.edit(edit),
            None => {
                self.miss(|missed| missed.entities.push((kind, id.clone())));
                self.entities[kind as usize].entry(id.clone()).or_default().edit(edit)
            }
        };
        self.undo.extend(inverse.map(|inverse| (kind, id.clone(), inverse)));
    }

    pub(super) fn keep_edits(&mut self) {
        self.undo.clear();
    }

    pub(crate) fn undo_edits(&mut self) {
        while let Some((kind, id, inverse)) = self.undo.pop() {
            if let Some(entity) = self.entities[kind as usize].get_mut(&id) {
                entity.edit(inverse);
            }
        }
    }
}

/// How a memory store acts out the loading of a database's.
impl Property {
    /// Makes every entity read as empty until it has been asked for.
    pub(crate) fn hide_all(&mut self) {
        for (shown, hidden) in self.entities.iter_mut().zip(&mut self.hidden) {
            hidden.extend(mem::take(shown).into_iter().filter(|(_, entity)| !entity.is_empty()));
        }
        self.missed = Some(Mutex::default());
    }

    /// Takes what was asked for since the last call, and tells whether any of it is hidden.
    pub(crate) fn take_missed(&mut self) -> (Missed, bool) {
        let Some(record) = &mut self.missed else { return Default::default() };
        let missed = mem::take(record.get_mut().unwrap_or_else(PoisonError::into_inner));
        let is_hidden = missed.everything && self.hidden.iter().any(|hidden| !hidden.is_empty())
            || missed.entities.iter().any(|(kind, id)| self.hidden[*kind as usize].contains_key(id));
        (missed, is_hidden)
    }

    pub(crate) fn reveal(&mut self, missed: Missed) {
        for (kind, id) in missed.entities {
            self.entities[kind as usize].extend(self.hidden[kind as usize].remove_entry(&id));
        }
        if missed.everything {
            self.entities.iter_mut().zip(&mut self.hidden).for_each(|(shown, hidden)| shown.extend(hidden.drain()));
            self.missed = None;
        }
    }
}

#[cfg(any(feature = "postgres", feature = "sqlite"))]
impl Property {
    /// Drops every entity, so that each is loaded again when it is next needed.
    pub(crate) fn unload(&mut self) {
        self.entities = Default::default();
        self.missed = Some(Mutex::default());
    }

    pub(crate) fn loaded(&self) -> usize {
        self.entities.iter().map(HashMap::len).sum()
    }

    /// The entity's slot, which from now on counts as loaded.
    pub(crate) fn slot(&mut self, kind: Kind, id: Id) -> &mut Entity {
        self.entities[kind as usize].entry(id).or_default()
    }

    /// Takes from `other` whatever was asked for and is loaded there, and tells whether there was any.
    pub(crate) fn copy_missed(&mut self, other: &Self) -> bool {
        let Some(missed) = &mut self.missed else { return false };
        let missed = &mut missed.get_mut().unwrap_or_else(PoisonError::into_inner).entities;
        let asked = missed.len();
        missed.retain(|(kind, id)| {
            let Some(entity) = other.entities[*kind as usize].get(id) else { return true };
            self.entities[*kind as usize].entry(id.clone()).or_insert_with(|| Entity(entity.0.clone()));
            false
        });
        missed.len() < asked
    }

    /// The entities with uncommitted edits, in order.
    pub(crate) fn edited(&self) -> Vec<(Kind, &Id)> {
        let mut edited: Vec<_> = self.undo.iter().map(|(kind, id, _)| (*kind, id)).collect();
        edited.sort_unstable();
        edited.dedup();
        edited
    }
}
