//! Validating a document whose kind is not known in advance.

use hephkit::closed::read_any;
use hephkit::{Code, ErrorCode};
use hephkit_core::any_json::AnyValue;
use serde::Serialize;
use serde_json::Value;

use crate::envelope::SPEC_VERSION;
use crate::manifest::VERSION_MEMBER;
use crate::situation::SituationType;
use crate::{Event, Fault, Invalid, MAX_DOCUMENT_BYTES, Manifest, Situation};

/// What a document is meant to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// An [`Event`].
    Event,
    /// A [`Situation`].
    Situation,
    /// A [`Manifest`].
    Manifest,
}

/// What [`validate`] found.
#[derive(Clone, Debug, Serialize)]
pub struct Validation {
    /// The document's `type`, or else its `producer`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Whether there are no errors.
    pub valid: bool,
    /// What it was validated as, unless it resembles nothing.
    pub kind: Option<Kind>,
    /// What breaks the standard.
    pub errors: Vec<Fault>,
    /// What is allowed but probably not meant.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Fault>,
}

/// Validates an event, a situation or a manifest, telling which from its members.
///
/// ```
/// use hephkit_hos::{Kind, validate};
///
/// let validation = validate(br#"{"hosmanifestversion": "0.1"}"#);
/// assert_eq!(validation.kind, Some(Kind::Manifest));
/// assert_eq!(validation.errors[0].path, "/producer");
/// ```
pub fn validate(json: &[u8]) -> Validation {
    // Most documents are valid events, and those need only one pass.
    if let Ok(event) = Event::from_json(json) {
        let name = Some(event.event_type().to_string());
        return Validation {
            name,
            valid: true,
            kind: Some(Kind::Event),
            errors: Vec::new(),
            warnings: event.warnings(),
        };
    }
    let value = parse(json);
    let name = value.as_ref().ok().and_then(|value| value["type"].as_str().or(value["producer"].as_str()));
    let name = name.map(str::to_owned);
    let kind = value.as_ref().ok().and_then(Kind::of);
    let warnings = value.map_err(Invalid::from).and_then(|_| match kind {
        Some(Kind::Event) => Event::from_json(json).map(|event| event.warnings()),
        Some(Kind::Situation) => Situation::from_json(json).map(|_| Vec::new()),
        Some(Kind::Manifest) => Manifest::from_json(json).map(|manifest| manifest.warnings()),
        None => {
            let message = "must be an object with `specversion` (an event) or `hosmanifestversion` (a manifest)";
            Err(Fault::new("", message, None).into())
        }
    });
    match warnings {
        Ok(warnings) => Validation { name, valid: true, kind, errors: Vec::new(), warnings },
        Err(invalid) => Validation { name, valid: false, kind, errors: invalid.into_faults(), warnings: Vec::new() },
    }
}

impl Kind {
    pub(crate) fn of(value: &Value) -> Option<Self> {
        if value.get(VERSION_MEMBER).is_some() {
            return Some(Self::Manifest);
        }
        value.get(SPEC_VERSION)?;
        let is_situation = SituationType::ALL.iter().any(|it| value["type"] == it.as_str());
        Some(if is_situation { Self::Situation } else { Self::Event })
    }

    /// The name that reports use.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Event => "event",
            Self::Situation => "situation",
            Self::Manifest => "manifest",
        }
    }
}

/// Any JSON value within the size limit.
pub(crate) fn parse(json: &[u8]) -> Result<Value, Fault> {
    if json.len() > MAX_DOCUMENT_BYTES {
        return Err(Fault::too_large());
    }
    serde_json::from_slice(json).map(|AnyValue(value)| value).or_else(|error| {
        // serde_json stops one level short of what an event may have.
        if error.to_string().starts_with("recursion limit") {
            return parse_strictly(json);
        }
        // A line of a stream has a number of its own, which the parser's "line 1" would contradict.
        let own_line = if json.contains(&b'\n') { "at line 1 column" } else { "at column" };
        Err(Fault::new("", format!("is not JSON: {error}").replace("at line 1 column", own_line), None))
    })
}

/// As [`parse`], but a name that an object has twice is a fault.
pub(crate) fn parse_strictly(json: &[u8]) -> Result<Value, Fault> {
    if json.len() > MAX_DOCUMENT_BYTES {
        return Err(Fault::too_large());
    }
    read_any(json, ErrorCode::Val422.entry()).map_err(|error| {
        let first = &error.faults()[0];
        Fault::new(first.pointer(), first.detail(), None)
    })
}
