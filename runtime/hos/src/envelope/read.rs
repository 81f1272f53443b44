//! Reading an envelope and its data in one pass, whatever the order of the members.

use foldhash::HashSet;
use hephkit::closed::{ClosedValue, FaultKind, JsonType, Member, Name, Reader, Refused};
use hephkit::{Code, ErrorCode};
use serde::Deserialize;

use super::{CLOUD_EVENTS_VERSION, CONTENT_TYPE, RECORDED_AT, SCHEMA_VERSION, SPEC_VERSION};
use super::{Cause, DataMode, Envelope, Scalar};
use crate::manifest::VERSION_MEMBER;
use crate::{Fault, Invalid, Kind, MAX_DOCUMENT_BYTES, Rule};

/// What an envelope can carry.
pub(crate) trait Payload: Sized {
    const KIND: Kind;
    /// The values of `type`.
    type Type: for<'a> ClosedValue<'a> + Copy;

    /// Whether the shape of this type's data depends on `hosdatamode`.
    fn depends_on_mode(of: Self::Type) -> bool;

    fn read(of: Self::Type, is_snapshot: bool, reader: &mut Reader<'_>) -> Result<Self, Refused>;
}

/// Declares the attributes, in the order in which they are usually written, which the reader tries first.
macro_rules! attributes {
    ($($variant:ident = $presence:ident($name:expr),)*) => {
        #[derive(Clone, Copy)]
        enum Attribute { $($variant),* }
        const ATTRIBUTES: &[Attribute] = &[$(Attribute::$variant),*];
        const MEMBERS: &[Member] = &[$(Member::$presence($name)),*];
    };
}

attributes! {
    SpecVersion = required(SPEC_VERSION),
    Id = required("id"),
    Source = required("source"),
    Type = required("type"),
    Time = required("time"),
    ContentType = required("datacontenttype"),
    SchemaVersion = required("hosschemaversion"),
    RecordedAt = required(RECORDED_AT),
    Tenant = required("hostenant"),
    Property = required("hosproperty"),
    Timezone = required("hospropertytimezone"),
    BusinessDate = optional("hosbusinessdate"),
    Subjects = required("hossubjects"),
    Data = required("data"),
    TimeBasis = optional("hostimebasis"),
    Actor = optional("hosactor"),
    DataMode = optional("hosdatamode"),
    Sensitivity = optional(SENSITIVITY),
    CauseSource = optional(CAUSE_SOURCE),
    CauseId = optional(CAUSE_ID),
    DataSchema = optional("dataschema"),
}

const SENSITIVITY: &str = "hossensitivity";
const CAUSE_SOURCE: &str = "hoscausationsource";
const CAUSE_ID: &str = "hoscausationid";

/// Reads a whole document, and has `join` make one value of its envelope and its data.
#[inline]
pub(crate) fn read<P: Payload, T>(json: &[u8], join: impl FnOnce(Envelope, P) -> T) -> Result<T, Invalid> {
    if json.len() > MAX_DOCUMENT_BYTES {
        return Err(Fault::too_large().into());
    }
    let mut reader = Reader::new(json);
    let document = read_members(json, &mut reader, join);
    reader.finish(document, ErrorCode::Val422.entry()).map_err(|error| Invalid::of(P::KIND, &error))
}

/// An attribute that is refused stays `None` here. The reader has the fault, and fails the document at its end.
#[inline]
fn read_members<P: Payload, T>(
    json: &[u8],
    reader: &mut Reader<'_>,
    join: impl FnOnce(Envelope, P) -> T,
) -> Result<T, Refused> {
    let mut id = None;
    let mut source = None;
    let mut time = None;
    let mut recorded_at = None;
    let mut time_basis = None;
    let mut tenant = None;
    let mut property = None;
    let mut timezone = None;
    let mut business_date = None;
    let mut subjects = None;
    let mut data_mode = None;
    let mut sensitivity = None;
    let mut actor = None;
    let mut data_schema = None;
    let mut cause_source = None;
    let mut cause_id = None;
    let mut extra = Vec::new();
    let mut data_type = None;
    let mut data = None;
    let mut data_start = None;
    let mut is_data_skipped = false;

    let start = reader.offset();
    let mut object = reader.object(MEMBERS)?;
    while let Some(name) = object.next_open(reader) {
        let attribute = match name {
            Name::Declared(index) => ATTRIBUTES[index],
            Name::Other(name) => {
                extra.extend(read_extra(json, reader, start, &name).ok());
                continue;
            }
        };
        match attribute {
            Attribute::SpecVersion => read_constant(reader, CLOUD_EVENTS_VERSION),
            Attribute::ContentType => read_constant(reader, CONTENT_TYPE),
            Attribute::SchemaVersion => read_constant(reader, SCHEMA_VERSION),
            Attribute::Id => id = reader.read().ok(),
            Attribute::Source => source = reader.read().ok(),
            Attribute::Type => data_type = reader.read::<P::Type>().ok(),
            Attribute::Time => time = reader.read().ok(),
            Attribute::RecordedAt => recorded_at = reader.read().ok(),
            Attribute::TimeBasis => time_basis = reader.read().ok(),
            Attribute::Tenant => tenant = reader.read().ok(),
            Attribute::Property => property = reader.read().ok(),
            Attribute::Timezone => timezone = reader.read().ok(),
            Attribute::BusinessDate => business_date = reader.read().ok(),
            Attribute::Subjects => subjects = reader.read().ok(),
            Attribute::DataMode => data_mode = reader.read().ok(),
            Attribute::Sensitivity => sensitivity = reader.read().ok(),
            Attribute::CauseSource => cause_source = reader.read().ok(),
            Attribute::CauseId => cause_id = reader.read().ok(),
            Attribute::Actor => actor = reader.read().ok(),
            Attribute::DataSchema => data_schema = reader.read().ok(),
            Attribute::Data if reader.peek() != Some(JsonType::Object) => {
                reader.labelled(Rule::ENVELOPE.as_str(), |reader| reader.refuse("must be an object"));
            }
            Attribute::Data => {
                data_start = Some(reader.offset());
                match data_type {
                    Some(of) if data_mode.is_some() || !P::depends_on_mode(of) => {
                        data = P::read(of, data_mode == Some(DataMode::Snapshot), reader).ok();
                    }
                    // What decides its shape may be yet to come.
                    _ => {
                        is_data_skipped = true;
                        reader.skip();
                    }
                }
            }
        }
    }
    let complete = object.finish(reader);

    let is_snapshot = data_mode == Some(DataMode::Snapshot);
    let has = |attribute| object.has(attribute as usize);
    let mut require = |name, detail| {
        reader.fault(start, Some(name), FaultKind::Missing, detail);
    };
    if is_snapshot && !has(Attribute::Sensitivity) {
        require(SENSITIVITY, "is required for a snapshot");
    }
    match (has(Attribute::CauseSource), has(Attribute::CauseId)) {
        (true, false) => require(CAUSE_ID, "is required beside `hoscausationsource`"),
        (false, true) => require(CAUSE_SOURCE, "is required beside `hoscausationid`"),
        _ => {}
    }
    if extra.len() > 1 {
        refuse_repeats(reader, start, &extra);
    }
    if let (Some(offset), Some(of)) = (data_start, data_type)
        && is_data_skipped
    {
        let end = reader.offset();
        reader.seek(offset);
        data = P::read(of, is_snapshot, reader).ok();
        reader.seek(end);
    }

    complete?;
    let envelope = Envelope {
        id: id.ok_or(Refused)?,
        source: source.ok_or(Refused)?,
        time: time.ok_or(Refused)?,
        recorded_at: recorded_at.ok_or(Refused)?,
        time_basis,
        tenant: tenant.ok_or(Refused)?,
        property: property.ok_or(Refused)?,
        timezone: timezone.ok_or(Refused)?,
        business_date,
        subjects: subjects.ok_or(Refused)?,
        data_mode,
        sensitivity,
        cause: cause_source.zip(cause_id).map(|(source, id)| Cause { source, id }),
        actor,
        data_schema,
        extra,
    };
    Ok(join(envelope, data.ok_or(Refused)?))
}

#[inline(always)]
fn read_constant(reader: &mut Reader<'_>, constant: &'static str) {
    let _ = reader.choice(&[constant], |text| (text == constant).then_some(()));
}

/// Reads the value of an attribute that HOS does not define, in the envelope that starts at `envelope`.
fn read_extra(json: &[u8], reader: &mut Reader<'_>, envelope: usize, name: &str) -> Result<(String, Scalar), Refused> {
    if !(1..=20).contains(&name.len()) || !name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9')) {
        reader.skip();
        let detail = format_args!("the name `{name:.64}` must be 1 to 20 lower-case letters or digits");
        return Err(reader.fault(envelope, None, FaultKind::Invalid, detail));
    }
    if name == VERSION_MEMBER {
        return Err(reader.refuse("marks a manifest, so no event may have it"));
    }
    let start = reader.offset();
    let value = match reader.peek() {
        Some(JsonType::String) => Scalar::Text(reader.read()?),
        Some(JsonType::Boolean) => Scalar::Boolean(reader.read()?),
        Some(JsonType::Null) => reader.nullable(Reader::read::<bool>).map(|_| Scalar::Null)?,
        Some(JsonType::Number) => {
            reader.read::<f64>()?;
            // From the text, since a float would round a large integer.
            let mut text = serde_json::Deserializer::from_slice(&json[start..reader.offset()]);
            let number = serde_json::Number::deserialize(&mut text);
            Scalar::Number(number.map_err(|_| reader.fault(start, None, FaultKind::Invalid, "is out of range"))?)
        }
        _ => {
            return Err(
                reader.refuse("must be a string, a number, a boolean or null; structure belongs in `data.extensions`")
            );
        }
    };
    Ok((name.to_owned(), value))
}

fn refuse_repeats(reader: &mut Reader<'_>, envelope: usize, extra: &[(String, Scalar)]) {
    let mut seen = HashSet::default();
    for (name, _) in extra.iter().filter(|(name, _)| !seen.insert(name)) {
        reader.fault(envelope, Some(name), FaultKind::Repeated, "appears more than once");
    }
}
