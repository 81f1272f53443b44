//! The CloudEvents attributes that events and situations share.

mod attributes;
mod read;

use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};

pub use self::attributes::{Actor, ActorKind, Cause, DataMode, Scalar, Subjects, TimeBasis, TimeZone};
pub(crate) use self::read::{Payload, read};
use crate::data::{Date, ForeignId, Id, Sensitivity, Timestamp, Uri};
use crate::{Fault, Rule};

/// Everything about an event but its type and data. Each field gives its name on the wire, if that differs.
#[derive(Clone, Debug, PartialEq)]
pub struct Envelope {
    /// With `source`, the identity of the fact. A redelivery keeps it.
    pub id: ForeignId,
    /// The producer, exactly as its manifest names it.
    pub source: Uri,
    /// When the fact came about.
    pub time: Timestamp,
    /// `hosrecordedat`: when the event was written. It may differ between deliveries.
    pub recorded_at: Timestamp,
    /// `hostimebasis`: what `time` is the time of.
    pub time_basis: Option<TimeBasis>,
    /// `hostenant`: the boundary of security and policy.
    pub tenant: Id,
    /// `hosproperty`: the establishment.
    pub property: Id,
    /// `hospropertytimezone`: the property's zone.
    pub timezone: TimeZone,
    /// `hosbusinessdate`: the property's operating day, which need not turn at midnight.
    pub business_date: Option<Date>,
    /// `hossubjects`: the entities concerned.
    pub subjects: Subjects,
    /// `hosdatamode`: whether the data is a snapshot.
    pub data_mode: Option<DataMode>,
    /// `hossensitivity`: the data's class. A snapshot must have one.
    pub sensitivity: Option<Sensitivity>,
    /// `hoscausationsource` and `hoscausationid`: the event that led to this one.
    pub cause: Option<Cause>,
    /// `hosactor`: who or what brought it about.
    pub actor: Option<Actor>,
    /// `dataschema`: a schema of the data, which nothing reads.
    pub data_schema: Option<Uri>,
    /// Attributes that HOS does not define, in the order written.
    pub extra: Vec<(String, Scalar)>,
}

pub(crate) const SPEC_VERSION: &str = "specversion";
pub(crate) const RECORDED_AT: &str = "hosrecordedat";

const CLOUD_EVENTS_VERSION: &str = "1.0";
const CONTENT_TYPE: &str = "application/json";
const SCHEMA_VERSION: &str = "0.1";

impl Envelope {
    /// A fault if `time` is more than a day after `hosrecordedat`. Nothing is written down that long before it happens,
    /// so the date is most likely mistyped.
    pub(crate) fn time_after_recording(&self) -> Option<Fault> {
        const DAY_SECONDS: i64 = 24 * 60 * 60;
        let time = self.time.instant();
        let recorded = self.recorded_at.instant();
        let is_later = (time.unix_seconds() - DAY_SECONDS, time.subsec_nanos())
            > (recorded.unix_seconds(), recorded.subsec_nanos());
        let message = "is more than 24 hours after `hosrecordedat`";
        is_later.then(|| Fault::new("/time", message, Rule::HONEST_TIME_AND_ACTOR))
    }

    /// Writes the whole document.
    pub(crate) fn serialize_with<S: Serializer>(
        &self,
        event_type: &impl Serialize,
        data: &impl Serialize,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        fn optional<M: SerializeMap>(map: &mut M, name: &str, value: Option<impl Serialize>) -> Result<(), M::Error> {
            value.map_or(Ok(()), |value| map.serialize_entry(name, &value))
        }
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry(SPEC_VERSION, CLOUD_EVENTS_VERSION)?;
        map.serialize_entry("id", &self.id)?;
        map.serialize_entry("source", &self.source)?;
        map.serialize_entry("type", event_type)?;
        map.serialize_entry("time", &self.time)?;
        map.serialize_entry("datacontenttype", CONTENT_TYPE)?;
        optional(&mut map, "dataschema", self.data_schema.as_ref())?;
        map.serialize_entry("hosschemaversion", SCHEMA_VERSION)?;
        map.serialize_entry(RECORDED_AT, &self.recorded_at)?;
        optional(&mut map, "hostimebasis", self.time_basis)?;
        map.serialize_entry("hostenant", &self.tenant)?;
        map.serialize_entry("hosproperty", &self.property)?;
        map.serialize_entry("hospropertytimezone", &self.timezone)?;
        optional(&mut map, "hosbusinessdate", self.business_date.as_ref())?;
        map.serialize_entry("hossubjects", &self.subjects)?;
        optional(&mut map, "hosdatamode", self.data_mode)?;
        optional(&mut map, "hossensitivity", self.sensitivity)?;
        optional(&mut map, "hoscausationsource", self.cause.as_ref().map(|cause| &cause.source))?;
        optional(&mut map, "hoscausationid", self.cause.as_ref().map(|cause| &cause.id))?;
        optional(&mut map, "hosactor", self.actor.as_ref())?;
        self.extra.iter().try_for_each(|(name, value)| map.serialize_entry(name, value))?;
        map.serialize_entry("data", data)?;
        map.end()
    }
}
