//! An event together with its text, as streams, stores, consumers and journals pass it on.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::{Arc, LazyLock};

use crate::data::Dimension;
use crate::state::{Citation, Place};
use crate::{Event, Invalid};

/// A valid event, with the JSON text that it arrived as. The log keeps that text.
#[derive(Clone, Debug)]
pub struct Delivery {
    event: Event,
    pub(crate) json: Arc<[u8]>,
    pub(crate) identity: Identity,
}

impl Delivery {
    /// Parses and validates an event.
    ///
    /// # Errors
    ///
    /// As [`Event::from_json`].
    pub fn from_json(json: &[u8]) -> Result<Self, Invalid> {
        Ok(Self::new(Event::from_json(json)?, json))
    }

    fn new(event: Event, json: &[u8]) -> Self {
        let mut json = Arc::<[u8]>::from(json.trim_ascii());
        // In valid JSON a line break can only be white space, and the log replays as one line an event.
        if memchr::memchr2(b'\n', b'\r', &json).is_some() {
            json = json.iter().map(|&byte| if matches!(byte, b'\n' | b'\r') { b' ' } else { byte }).collect();
        }
        let envelope = event.envelope();
        let citation =
            Citation { source: envelope.source.clone(), id: envelope.id.clone(), time: envelope.time.clone() };
        Self { identity: Identity::new(citation), json, event }
    }

    /// The event.
    pub fn event(&self) -> &Event {
        &self.event
    }

    /// Its text, on one line.
    pub fn json(&self) -> &[u8] {
        &self.json
    }

    /// Its `source`, `id` and `time`.
    pub fn citation(&self) -> &Arc<Citation> {
        &self.identity.citation
    }

    /// The tenant and property that it is about.
    pub fn place(&self) -> Place {
        let envelope = self.event.envelope();
        Place { tenant: envelope.tenant.clone(), property: envelope.property.clone() }
    }
}

impl From<Event> for Delivery {
    fn from(event: Event) -> Self {
        let json = event.to_json();
        Self::new(event, &json)
    }
}

/// An event's `source` and `id` as a map key, hashed once.
#[derive(Clone, Debug)]
pub(crate) struct Identity {
    hash: u64,
    pub citation: Arc<Citation>,
}

impl Identity {
    fn new(citation: Citation) -> Self {
        static HASHER: LazyLock<foldhash::quality::RandomState> = LazyLock::new(Default::default);
        Self { hash: HASHER.hash_one((&citation.source, &citation.id)), citation: Arc::new(citation) }
    }
}

impl PartialEq for Identity {
    fn eq(&self, other: &Self) -> bool {
        self.hash == other.hash
            && self.citation.id == other.citation.id
            && self.citation.source == other.citation.source
    }
}

impl Eq for Identity {}

impl Hash for Identity {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

/// A set of an event's parts: a bit for each dimension that it reports, or the lowest for an event of another type.
pub(crate) type Parts = u8;

pub(crate) fn part(dimension: Option<Dimension>) -> Parts {
    1 << dimension.map_or(0, |dimension| dimension as usize)
}
