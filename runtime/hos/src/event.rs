//! A valid event, and its place in the order of occurrence.

use std::cmp::Ordering;

use hephkit::closed::{Reader, Refused};
use serde::{Serialize, Serializer};

use crate::data::{Data, Dimension, EventType, Instant, Timestamp, UnitStatus};
use crate::envelope::{self, DataMode, Envelope, Payload};
use crate::{Fault, Invalid, Kind, Rule};

/// A valid event of HOS Events 0.1. It comes from [`Event::from_json`] or from an [`Origin`](crate::Origin).
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    envelope: Envelope,
    data: Data,
}

impl Event {
    /// Parses and validates an event.
    ///
    /// ```
    /// use hephkit_hos::{Event, Rule};
    ///
    /// let invalid = Event::from_json(br#"{"specversion": "1.0", "type": "stay.booked"}"#).unwrap_err();
    /// assert_eq!(invalid.faults()[0].path, "/type");
    /// assert_eq!(invalid.faults()[0].rule, Some(Rule::CATALOGUE));
    /// ```
    pub fn from_json(json: &[u8]) -> Result<Self, Invalid> {
        let event = envelope::read(json, |envelope, data| Self { envelope, data })?;
        if event.envelope.data_mode == Some(DataMode::Snapshot) && !event.is_snapshot() {
            return Err(Fault::no_snapshots(event.event_type()).into());
        }
        Ok(event)
    }

    /// Holds the parts to every rule that an event read from the wire must keep.
    pub(crate) fn checked(envelope: Envelope, data: Data) -> Result<Self, Invalid> {
        Self::from_json(&Self { envelope, data }.to_json())
    }

    /// The event as one line of JSON, without a line break.
    pub fn to_json(&self) -> Vec<u8> {
        serde_json::to_vec(self).expect("every name in an event is a string")
    }

    /// Its attributes.
    pub fn envelope(&self) -> &Envelope {
        &self.envelope
    }

    /// Its data.
    pub fn data(&self) -> &Data {
        &self.data
    }

    /// Its attributes and data, by value.
    pub fn into_parts(self) -> (Envelope, Data) {
        (self.envelope, self.data)
    }

    /// Its type.
    pub fn event_type(&self) -> EventType {
        self.data.event_type()
    }

    /// Whether its data is a whole state, not a change.
    pub fn is_snapshot(&self) -> bool {
        self.data.is_snapshot()
    }

    /// Its place in the order of occurrence.
    pub fn rank(&self) -> Rank<'_> {
        Rank::new(&self.envelope.time, &self.envelope.source, &self.envelope.id)
    }

    /// The statuses of a unit that it reports: one for a change, up to four for a snapshot, none for other types.
    pub fn statuses(&self) -> impl Iterator<Item = (Dimension, UnitStatus)> + use<> {
        let statuses = match &self.data {
            Data::UnitStatusChanged(change) => [Some((change.dimension, change.current)), None, None, None],
            Data::UnitStatusChangedSnapshot(snapshot) => [
                snapshot.statuses.occupancy.map(|status| (Dimension::Occupancy, status.into())),
                snapshot.statuses.housekeeping.map(|status| (Dimension::Housekeeping, status.into())),
                snapshot.statuses.maintenance.map(|status| (Dimension::Maintenance, status.into())),
                snapshot.statuses.commercial.map(|status| (Dimension::Commercial, status.into())),
            ],
            _ => [None; 4],
        };
        statuses.into_iter().flatten()
    }

    /// What is allowed but probably not meant: a period that ends before it starts, or a `time` that is more than a
    /// day after `hosrecordedat`.
    pub fn warnings(&self) -> Vec<Fault> {
        let warning =
            |(start, end)| Fault::new(format!("/data/{end}"), format_args!("is before `{start}`"), Rule::TIME);
        let reversed = self.data.reversed_periods().into_iter().map(warning);
        self.envelope.time_after_recording().into_iter().chain(reversed).collect()
    }
}

impl Serialize for Event {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.envelope.serialize_with(&self.event_type(), &self.data, serializer)
    }
}

impl Payload for Data {
    const KIND: Kind = Kind::Event;
    type Type = EventType;

    fn depends_on_mode(event_type: EventType) -> bool {
        event_type.has_snapshots()
    }

    #[inline]
    fn read(event_type: EventType, is_snapshot: bool, reader: &mut Reader<'_>) -> Result<Self, Refused> {
        Self::read(event_type, is_snapshot, reader)
    }
}

/// An event's place in the order of occurrence: by time, then source, then id. The greater is the later.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rank<'a> {
    instant: Instant<'a>,
    source: &'a str,
    id: &'a str,
}

impl<'a> Rank<'a> {
    /// The rank of an event with these attributes.
    #[inline]
    pub fn new(time: &'a Timestamp, source: &'a str, id: &'a str) -> Self {
        Self { instant: time.instant(), source, id }
    }
}

impl Ord for Rank<'_> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        // Other implementations break ties by UTF-16 code unit, which is not quite the order of UTF-8 bytes.
        let by_units = |a: &str, b: &str| if a == b { Ordering::Equal } else { a.encode_utf16().cmp(b.encode_utf16()) };
        (self.instant.cmp(&other.instant))
            .then_with(|| by_units(self.source, other.source))
            .then_with(|| by_units(self.id, other.id))
    }
}

impl PartialOrd for Rank<'_> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
