//! Making events.

use hephkit::closed::Reader;
use hephkit::{Code, ErrorCode};

use crate::data::{Data, Date, EventType, ForeignId, Id, Sensitivity, Timestamp, Uri};
use crate::envelope::{Actor, Cause, DataMode, Envelope, Scalar, Subjects, TimeBasis, TimeZone};
use crate::{Event, Fault, Invalid, Kind};

/// A producer at one property: what all its events there have in common.
///
/// ```
/// use hephkit_hos::Origin;
/// use hephkit_hos::data::StayCheckedIn;
///
/// let origin = Origin {
///     source: "urn:hos:pms:example".parse()?,
///     tenant: "t_1".parse()?,
///     property: "p_1".parse()?,
///     timezone: "Europe/Lisbon".parse()?,
/// };
/// let data = StayCheckedIn { stay_id: "s_9".parse()?, unit_id: "u_4".parse()?, extensions: Default::default() };
/// let event = origin.event("s_9.in".parse()?, "2026-07-30T14:05:00Z".parse()?, data).build()?;
/// assert_eq!(event.envelope().subjects.as_str(), "stay:s_9 unit:u_4");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    /// The producer, exactly as its manifest names it.
    pub source: Uri,
    /// The tenant that the property belongs to.
    pub tenant: Id,
    /// The property.
    pub property: Id,
    /// The property's time zone.
    pub timezone: TimeZone,
}

impl Origin {
    /// Starts an event about a fact of `time`. Derive `id` from the fact, so that publishing it again gives the same.
    pub fn event(&self, id: ForeignId, time: Timestamp, data: impl Into<Data>) -> EventBuilder {
        let data = data.into();
        let envelope = Envelope {
            id,
            source: self.source.clone(),
            time,
            recorded_at: format!("{:.3}", jiff::Timestamp::now()).parse().expect("the clock gives an RFC 3339 time"),
            time_basis: None,
            tenant: self.tenant.clone(),
            property: self.property.clone(),
            timezone: self.timezone,
            business_date: None,
            subjects: Subjects::of(data.subjects()).unwrap_or_else(|| Subjects::property(&self.property)),
            data_mode: data.is_snapshot().then_some(DataMode::Snapshot),
            sensitivity: None,
            cause: None,
            actor: None,
            data_schema: None,
            extra: Vec::new(),
        };
        EventBuilder { envelope, data }
    }
}

/// Reads the `data` for [`Origin::event`], where the type is known only at run time.
///
/// ```
/// use hephkit_hos::data::EventType;
///
/// let invalid = hephkit_hos::data_from_json(EventType::StayCheckedIn, false, br#"{"stay_id": "s_9"}"#).unwrap_err();
/// assert_eq!(invalid.faults()[0].path, "/data/unit_id");
/// ```
pub fn data_from_json(event_type: EventType, is_snapshot: bool, json: &[u8]) -> Result<Data, Invalid> {
    if is_snapshot && !event_type.has_snapshots() {
        return Err(Fault::no_snapshots(event_type).into());
    }
    let mut reader = Reader::new(json);
    let data = Data::read(event_type, is_snapshot, &mut reader);
    reader.finish(data, ErrorCode::Val422.entry()).map_err(|error| Invalid::of_part(Kind::Event, "/data", &error))
}

/// An event in the making, from [`Origin::event`]. Its type, mode and subjects follow from its data.
#[derive(Clone, Debug)]
#[must_use]
pub struct EventBuilder {
    envelope: Envelope,
    data: Data,
}

impl EventBuilder {
    /// When the event was written, if not now.
    pub fn recorded_at(mut self, time: Timestamp) -> Self {
        self.envelope.recorded_at = time;
        self
    }

    /// What its time is the time of, if not of the fact itself.
    pub fn time_basis(mut self, basis: TimeBasis) -> Self {
        self.envelope.time_basis = Some(basis);
        self
    }

    /// The property's operating day. There is no default, since only the property knows when its day turns.
    pub fn business_date(mut self, date: Date) -> Self {
        self.envelope.business_date = Some(date);
        self
    }

    /// The entities concerned, in place of those that the data names.
    pub fn subjects(mut self, subjects: Subjects) -> Self {
        self.envelope.subjects = subjects;
        self
    }

    /// The data's class. A snapshot needs one.
    pub fn sensitivity(mut self, sensitivity: Sensitivity) -> Self {
        self.envelope.sensitivity = Some(sensitivity);
        self
    }

    /// The event that led to this one.
    pub fn caused_by(mut self, cause: impl Into<Cause>) -> Self {
        self.envelope.cause = Some(cause.into());
        self
    }

    /// Who or what brought it about.
    pub fn actor(mut self, actor: Actor) -> Self {
        self.envelope.actor = Some(actor);
        self
    }

    /// Adds an attribute that HOS does not define, such as `traceparent`.
    pub fn attribute(mut self, name: impl Into<String>, value: Scalar) -> Self {
        self.envelope.extra.push((name.into(), value));
        self
    }

    /// The event, if it keeps the rules that types alone cannot hold it to.
    pub fn build(self) -> Result<Event, Invalid> {
        Event::checked(self.envelope, self.data)
    }
}

impl From<&Event> for Cause {
    fn from(event: &Event) -> Self {
        Self { source: event.envelope().source.clone(), id: event.envelope().id.clone() }
    }
}
