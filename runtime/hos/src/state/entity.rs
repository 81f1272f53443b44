//! One reservation, stay, unit or window: its facts, and its links to the others.

use std::mem;

use hephkit::Closed;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Aspect, Fact, Plan, Value};
use crate::TimeZone;
use crate::data::{Id, Timestamp, Uri};

/// The sorts of entity. Each has identifiers of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Closed)]
#[closed(rename_all = "snake_case")]
pub enum Kind {
    /// A booking.
    Reservation,
    /// A visit to one unit.
    Stay,
    /// A room, apartment or pitch.
    Unit,
    /// A maintenance window.
    Window,
    /// The property itself. It has no facts, and is there for the notes of projections.
    Property,
}

impl Kind {
    /// Every kind, in order.
    pub const ALL: [Self; 5] = [Self::Reservation, Self::Stay, Self::Unit, Self::Window, Self::Property];

    /// Its name in lower case.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Reservation => "reservation",
            Self::Stay => "stay",
            Self::Unit => "unit",
            Self::Window => "window",
            Self::Property => "property",
        }
    }
}

display_as_serialized!(Kind);

/// All that is known of one reservation, stay, unit or window. One that no event has named is simply empty.
#[derive(Debug, Default)]
pub struct Entity(pub(crate) Record);

/// An entity as it is stored.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Record {
    #[serde(with = "super::fact::stored")]
    facts: Vec<Fact>,
    /// Sorted.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    links: Vec<Link>,
    /// Copied to a stay from its reservation, which most assessments then need not read.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    called_off: bool,
    /// A projection's name and its JSON.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<(String, String)>,
    /// The time of the latest event of each voice that has been purged.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    purged_until: Vec<(Voice, Timestamp)>,
    /// Only on the property itself: the zone of its first event.
    #[serde(skip_serializing_if = "Option::is_none")]
    time_zone: Option<TimeZone>,
}

/// An aspect and who speaks of it: an observer, or else the authority.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Voice(pub Aspect, pub Option<Uri>);

/// Points back at an entity whose facts name this one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Link(pub Role, pub Id);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Role {
    Stay,
    Expected,
    Occupant,
    Window,
}

/// The only ways in which an entity changes.
#[derive(Debug)]
pub(crate) enum Edit {
    /// Replaces the fact at an index, or appends one.
    Put(usize, Fact),
    Remove(usize),
    Insert(usize, Fact),
    Link(Link),
    Unlink(Link),
    CalledOff(bool),
    Note(String, Option<String>),
    PurgedUntil(Voice, Option<Timestamp>),
    TimeZone(Option<TimeZone>),
    Replace(Box<Record>),
}

/// A fact that the authority's value disagrees with and has not overtaken.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Conflict<'a> {
    /// The value that counts.
    pub authority: &'a Fact,
    /// What another source said, no earlier.
    pub observed: &'a Fact,
}

impl Entity {
    pub(super) const fn empty() -> Self {
        Self(Record {
            facts: Vec::new(),
            links: Vec::new(),
            called_off: false,
            notes: Vec::new(),
            purged_until: Vec::new(),
            time_zone: None,
        })
    }

    /// The authority's current word on `aspect`.
    ///
    /// For [`Aspect::Assignment`] that is the latest assignment, unless its unit was released later. A stay that holds
    /// no unit gives its latest release.
    pub fn fact(&self, aspect: Aspect) -> Option<&Fact> {
        let mut facts = self.0.facts.iter().filter(|fact| fact.authoritative && fact.aspect() == aspect);
        if aspect != Aspect::Assignment {
            return facts.next();
        }
        let held = facts.clone().find(|fact| matches!(fact.value, Value::Assigned(_)) && !self.is_undone(fact));
        held.or_else(|| facts.max_by_key(|fact| fact.rank()))
    }

    /// The current value of `aspect`.
    pub fn value(&self, aspect: Aspect) -> Option<&Value> {
        self.fact(aspect).map(Fact::value)
    }

    /// The authority's current word on each aspect, in the order of [`Aspect`].
    pub fn facts(&self) -> Vec<&Fact> {
        let mut facts: Vec<_> = self.0.facts.iter().filter_map(|fact| self.fact(fact.aspect())).collect();
        facts.sort_by_key(|fact| fact.aspect());
        facts.dedup_by_key(|fact| fact.aspect());
        facts
    }

    /// The latest word of each source that is not the authority, agreeing or not, by aspect and then by rank.
    pub fn observations(&self) -> Vec<&Fact> {
        let mut facts: Vec<_> =
            self.0.facts.iter().filter(|fact| !fact.authoritative && !self.is_undone(fact)).collect();
        facts.sort_by_key(|fact| (fact.aspect(), fact.rank()));
        facts
    }

    /// The observations that contradict the authority and rank later than its fact, by aspect and then by rank.
    pub fn conflicts(&self) -> impl Iterator<Item = Conflict<'_>> {
        self.observations().into_iter().filter_map(|observed| {
            let authority = self.fact(observed.aspect())?;
            (observed.value.contradicts(&authority.value) && observed.rank() >= authority.rank())
                .then_some(Conflict { authority, observed })
        })
    }

    /// A stay's plan.
    pub fn plan(&self) -> Option<&Plan> {
        match self.value(Aspect::Plan)? {
            Value::Plan(plan) => Some(plan),
            _ => None,
        }
    }

    /// The unit that is assigned to a stay and not released.
    pub fn assigned_unit(&self) -> Option<&Id> {
        match self.value(Aspect::Assignment)? {
            Value::Assigned(unit) => Some(unit),
            _ => None,
        }
    }

    /// Whether the reservation in a stay's plan is cancelled or a no-show.
    pub fn is_called_off(&self) -> bool {
        self.0.called_off
    }

    /// The stays whose plans name a reservation, in order of id.
    pub fn stays(&self) -> impl Iterator<Item = &Id> {
        self.linked(Role::Stay)
    }

    /// The stays that are assigned to a unit and have neither begun nor been called off, in order of id.
    pub fn expected_stays(&self) -> impl Iterator<Item = &Id> {
        self.linked(Role::Expected)
    }

    /// The checked-in stays that hold a unit, in order of id.
    pub fn occupants(&self) -> impl Iterator<Item = &Id> {
        self.linked(Role::Occupant)
    }

    /// The windows that are scheduled on a unit, past ones included, in order of id.
    pub fn windows(&self) -> impl Iterator<Item = &Id> {
        self.linked(Role::Window)
    }

    /// What the projection named `projection` last [remembered](crate::consumer::Step::remember) here.
    ///
    /// # Errors
    ///
    /// If the note is not a `T`.
    pub fn note<T: DeserializeOwned>(&self, projection: &str) -> serde_json::Result<Option<T>> {
        self.0.notes.iter().find(|(name, _)| name == projection).map(|(_, json)| serde_json::from_str(json)).transpose()
    }

    fn linked(&self, role: Role) -> impl Iterator<Item = &Id> {
        self.0.links.iter().filter(move |link| link.0 == role).map(|link| &link.1)
    }

    /// Whether the same voice later released the unit that `fact` assigns, or assigned the unit that it releases.
    fn is_undone(&self, fact: &Fact) -> bool {
        self.0.facts.iter().any(|other| match (&fact.value, &other.value) {
            (Value::Assigned(ours), Value::Released(theirs)) | (Value::Released(ours), Value::Assigned(theirs)) => {
                ours == theirs && other.has_voice_of(fact) && other.rank() > fact.rank()
            }
            _ => false,
        })
    }

    /// Whether any event has said something about this entity, or any projection noted something.
    pub(super) fn is_known(&self) -> bool {
        !(self.0.facts.is_empty() && self.0.notes.is_empty())
    }

    /// Whether the event with this identity holds any place here, be it only as a release that is no longer shown.
    pub(crate) fn is_held_by(&self, source: &str, id: &str) -> bool {
        self.0.facts.iter().any(|fact| *fact.event.id == *id && *fact.event.source == *source)
    }

    /// Whether there is nothing to store.
    pub(super) fn is_empty(&self) -> bool {
        self.0 == Self::empty().0
    }

    /// Every fact that it holds, at the indices that edits use.
    pub(crate) fn held_facts(&self) -> &[Fact] {
        &self.0.facts
    }

    pub(crate) fn purged_until(&self, voice: &Voice) -> Option<&Timestamp> {
        self.0.purged_until.iter().find(|mark| mark.0 == *voice).map(|(_, time)| time)
    }

    /// Whose word a claim in the log was, which the log does not say.
    ///
    /// An entity keeps each observer's latest word, or the time of its last purged one. So a claim was an observation
    /// if its source has made one that is no earlier.
    pub(crate) fn voice_of(&self, claim: &Fact) -> Voice {
        let observer = Voice(claim.aspect(), Some(claim.event.source.clone()));
        let is_later_observation = |held: &Fact| {
            !held.authoritative
                && held.event.source == claim.event.source
                && held.value.competes_with(&claim.value)
                && held.rank() >= claim.rank()
        };
        let is_observation = self.0.facts.iter().any(is_later_observation)
            || self.purged_until(&observer).is_some_and(|time| time.instant() >= claim.event.time.instant());
        if is_observation { observer } else { Voice(claim.aspect(), None) }
    }

    pub(crate) fn time_zone(&self) -> Option<TimeZone> {
        self.0.time_zone
    }

    /// The index at which `fact` belongs, unless a fact that ranks no earlier is there.
    pub(crate) fn place_for(&self, fact: &Fact) -> Option<usize> {
        let facts = &self.0.facts;
        match facts.iter().position(|held| held.value.competes_with(&fact.value) && held.has_voice_of(fact)) {
            Some(index) => (fact.rank() > facts[index].rank()).then_some(index),
            None => Some(facts.len()),
        }
    }

    /// Makes the change, and returns the one that takes it back.
    pub(super) fn edit(&mut self, edit: Edit) -> Option<Edit> {
        let Record { facts, links, called_off, notes, purged_until, time_zone } = &mut self.0;
        Some(match edit {
            Edit::Put(index, fact) => match facts.get_mut(index) {
                Some(held) => Edit::Put(index, mem::replace(held, fact)),
                None => {
                    facts.push(fact);
                    Edit::Remove(facts.len() - 1)
                }
            },
            Edit::Remove(index) => Edit::Insert(index, facts.remove(index)),
            Edit::Insert(index, fact) => {
                facts.insert(index, fact);
                Edit::Remove(index)
            }
            Edit::Link(link) => {
                links.insert(links.binary_search(&link).err()?, link.clone());
                Edit::Unlink(link)
            }
            Edit::Unlink(link) => Edit::Link(links.remove(links.binary_search(&link).ok()?)),
            Edit::CalledOff(now) => Edit::CalledOff(mem::replace(called_off, now)),
            Edit::Note(name, json) => {
                let before = notes.iter().position(|note| note.0 == name).map(|index| notes.remove(index).1);
                notes.extend(json.map(|json| (name.clone(), json)));
                Edit::Note(name, before)
            }
            Edit::PurgedUntil(voice, time) => {
                let index = purged_until.iter().position(|mark| mark.0 == voice);
                let before = index.map(|index| purged_until.remove(index).1);
                purged_until.extend(time.map(|time| (voice.clone(), time)));
                Edit::PurgedUntil(voice, before)
            }
            Edit::TimeZone(zone) => Edit::TimeZone(mem::replace(time_zone, zone)),
            Edit::Replace(record) => Edit::Replace(Box::new(mem::replace(&mut self.0, *record))),
        })
    }
}
