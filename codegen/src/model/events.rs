//! The validated event registry.

use std::sync::Arc;

use serde::{Serialize, Serializer};

use super::{Choice, Object};

/// What spec/events.yaml says. Everything is in registry order.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Events {
    /// The event types.
    pub types: Vec<EventType>,
    /// Every set of values, shared or written in place.
    #[serde(serialize_with = "each_shared")]
    pub choices: Vec<Arc<Choice>>,
    /// Every object that is not itself an event's data.
    #[serde(serialize_with = "each_shared")]
    pub objects: Vec<Arc<Object>>,
}

fn each_shared<T: Serialize, S: Serializer>(items: &[Arc<T>], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(items.iter().map(Arc::as_ref))
}

impl Events {
    /// The names of the event types.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.types.iter().map(|event| event.name.as_str())
    }

    /// Whether there is no event type.
    pub fn is_empty(&self) -> bool {
        self.types.is_empty()
    }

    pub(crate) fn forms(&self) -> impl Iterator<Item = Form<'_>> + Clone {
        self.types.iter().flat_map(EventType::forms)
    }
}

/// An event type, and its data in each mode.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct EventType {
    /// Such as `stay.checked_in`.
    pub name: String,
    /// Its usual data. The description is the event type's own.
    pub delta: Object,
    /// The data that is sent with `hosdatamode: snapshot`.
    pub snapshot: Option<Object>,
}

impl EventType {
    pub(crate) fn forms(&self) -> impl Iterator<Item = Form<'_>> + Clone {
        let form = |data, is_snapshot| Form { event: self, data, is_snapshot };
        std::iter::once(form(&self.delta, false)).chain(self.snapshot.as_ref().map(|data| form(data, true)))
    }
}

/// An event type in one data mode.
#[derive(Clone, Copy)]
pub(crate) struct Form<'a> {
    pub event: &'a EventType,
    pub data: &'a Object,
    pub is_snapshot: bool,
}

impl Form<'_> {
    /// `unit.status_changed`, or `unit.status_changed.snapshot`.
    pub fn name(self) -> String {
        format!("{}{}", self.event.name, if self.is_snapshot { ".snapshot" } else { "" })
    }
}

/// The kinds that `hossubjects` knows.
pub(crate) const SUBJECTS: [&str; 8] =
    ["tenant", "property", "unit", "reservation", "stay", "task", "guest", "message"];
