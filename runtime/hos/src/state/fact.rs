//! A value together with the event that set it.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Aspect, Value};
use crate::Rank;
use crate::data::{ForeignId, Timestamp, Uri};

/// Names an event, and says when it happened.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Citation {
    /// The event's producer.
    pub source: Uri,
    /// Its `id`.
    #[serde(rename = "event_id")]
    pub id: ForeignId,
    /// Its `time`, as written.
    pub time: Timestamp,
}

impl Citation {
    /// The event's place in the order of occurrence.
    pub fn rank(&self) -> Rank<'_> {
        Rank::new(&self.time, &self.source, &self.id)
    }
}

/// What one event said about one aspect of an entity.
///
/// It serializes as `aspect`, `value`, `source`, `event_id` and `time`.
#[derive(Clone, Debug, PartialEq)]
pub struct Fact {
    pub(crate) value: Value,
    pub(crate) event: Arc<Citation>,
    pub(crate) authoritative: bool,
}

impl Fact {
    /// What it is about.
    pub fn aspect(&self) -> Aspect {
        self.value.aspect()
    }

    /// What it says.
    pub fn value(&self) -> &Value {
        &self.value
    }

    /// The event that said it.
    pub fn event(&self) -> &Citation {
        &self.event
    }

    /// The event's place in the order of occurrence.
    pub fn rank(&self) -> Rank<'_> {
        self.event.rank()
    }

    /// Whether both come from the authority, whoever that was at the time, or both from one observer.
    pub(super) fn has_voice_of(&self, other: &Self) -> bool {
        self.authoritative == other.authoritative && (self.authoritative || self.event.source == other.event.source)
    }
}

impl Serialize for Fact {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Shown<'a> {
            aspect: Aspect,
            value: &'a Value,
            #[serde(flatten)]
            event: &'a Citation,
        }
        Shown { aspect: self.aspect(), value: &self.value, event: &self.event }.serialize(serializer)
    }
}

/// The stored form of facts: `[value, authoritative, source, id, time]` for each.
pub(super) mod stored {
    use super::*;

    pub fn serialize<S: Serializer>(facts: &[Fact], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(
            facts.iter().map(|Fact { value, event, authoritative }| {
                (value, authoritative, &event.source, &event.id, &event.time)
            }),
        )
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Fact>, D::Error> {
        let fact = |(value, authoritative, source, id, time)| Fact {
            value,
            authoritative,
            event: Arc::new(Citation { source, id, time }),
        };
        Ok(Vec::<(Value, bool, Uri, ForeignId, Timestamp)>::deserialize(deserializer)?.into_iter().map(fact).collect())
    }
}
