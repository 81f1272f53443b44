//! What is wrong with a document, where, and by which rule.

use std::fmt::{self, Display};

use foldhash::HashSet;
use hephkit::closed::{FaultKind, Fragment, MAX_FAULTS, ValidationError};
use hephkit::{ErrorCode, Problem};
use serde::Serialize;

use crate::Kind;
use crate::data::EventType;

/// The size of the largest event, situation or manifest that is read, in bytes.
pub const MAX_DOCUMENT_BYTES: usize = 1 << 20;

/// One thing that is wrong with a document.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Fault {
    /// Where, as a JSON Pointer such as `/data/current`. Empty for the document as a whole.
    pub path: String,
    /// What is allowed there.
    pub message: String,
    /// The rule of HOS that says so.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<Rule>,
}

impl Fault {
    /// A fault at `path`.
    pub fn new(path: impl Into<String>, message: impl Display, rule: impl Into<Option<Rule>>) -> Self {
        Self { path: path.into(), message: message.to_string(), rule: rule.into() }
    }

    pub(crate) fn no_snapshots(event_type: EventType) -> Self {
        let message = format!("must be `delta` or absent: {event_type} has no snapshots");
        Self::new("/hosdatamode", message, Rule::EXPLICIT_SNAPSHOTS)
    }

    pub(crate) fn too_large() -> Self {
        Self::new("", format_args!("is larger than the limit of {MAX_DOCUMENT_BYTES} bytes"), None)
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_empty() {
            write!(f, "{}: ", self.path)?;
        }
        f.write_str(&self.message)?;
        self.rule.map_or(Ok(()), |rule| write!(f, " [{rule}]"))
    }
}

/// A document that breaks the standard, with everything that is wrong with it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invalid(Vec<Fault>);

impl Invalid {
    /// The faults: at least one, and the envelope's before the data's.
    pub fn faults(&self) -> &[Fault] {
        &self.0
    }

    /// The faults, by value.
    pub fn into_faults(self) -> Vec<Fault> {
        self.0
    }

    /// Gives each fault that the reader found in a document of this kind its rule.
    #[cold]
    pub(crate) fn of(kind: Kind, error: &ValidationError) -> Self {
        Self::of_part(kind, "", error)
    }

    /// The same, for a reader that was given only the part of the document at the pointer `part`.
    #[cold]
    pub(crate) fn of_part(kind: Kind, part: &str, error: &ValidationError) -> Self {
        let fault = |fault: &hephkit::closed::Fault| {
            let path = &format!("{part}{}", fault.pointer());
            match (fault.kind(), path.strip_prefix("/data/extensions/")) {
                (FaultKind::Syntax, _) => Fault::new("", fault.detail(), None),
                (FaultKind::Unknown, Some(name)) if kind == Kind::Event => {
                    Fault::new("/data/extensions", format_args!("`{name}` {}", fault.detail()), Rule::EXTENSIONS)
                }
                _ => Fault::new(
                    path,
                    fault.detail(),
                    fault.label().map_or_else(|| rule_at(kind, path, fault.kind()), Rule),
                ),
            }
        };
        // Refused data is checked a second time, which may find the same again.
        let mut seen = HashSet::default();
        let is_in_data = |pointer| part == "/data" || is_within(pointer, "/data");
        let distinct = error.faults().iter().filter(|it| !is_in_data(it.pointer()) || seen.insert(it.pointer()));
        let mut faults = Vec::from_iter(distinct.map(fault));
        faults.sort_by_key(|fault| is_within(&fault.path, "/data"));
        if error.is_truncated() {
            faults.push(Fault::new("", format_args!("has more faults than the {MAX_FAULTS} that are listed"), None));
        }
        Self(faults)
    }
}

/// The rule for a fault whose value's type names none.
fn rule_at(kind: Kind, path: &str, fault: FaultKind) -> Rule {
    if kind == Kind::Manifest {
        return match path {
            "/delivery/guarantee" => Rule::AT_LEAST_ONCE_DELIVERY,
            "/delivery/ordering" => Rule::NO_GLOBAL_ORDER,
            _ if path.starts_with("/events/") && path.ends_with("/type") => Rule::CATALOGUE,
            _ if is_within(path, "/replay") => Rule::REPLAY,
            _ => Rule::PRODUCERS,
        };
    }
    match path {
        "/hosactor" | "/hostimebasis" => Rule::HONEST_TIME_AND_ACTOR,
        "/hosdatamode" | "/hossensitivity" => Rule::EXPLICIT_SNAPSHOTS,
        "/type" => Rule::CATALOGUE,
        "/data" if fault != FaultKind::Invalid => Rule::ENVELOPE,
        _ if !is_within(path, "/data") => Rule::ENVELOPE,
        _ if is_within(path, "/data/extensions") => Rule::EXTENSIONS,
        _ if kind == Kind::Situation => Rule::REFERENCE,
        _ if fault == FaultKind::Unknown => Rule::MINIMAL_DATA,
        _ => Rule::CATALOGUE,
    }
}

fn is_within(path: &str, ancestor: &str) -> bool {
    path.strip_prefix(ancestor).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

impl From<Fault> for Invalid {
    fn from(fault: Fault) -> Self {
        Self(vec![fault])
    }
}

impl Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(at, fault)| write!(f, "{}{fault}", if at == 0 { "" } else { "; " }))
    }
}

impl std::error::Error for Invalid {}

/// A validation failure whose `errors` member lists each fault's `pointer`, `detail` and `rule`.
impl From<Invalid> for Problem {
    fn from(invalid: Invalid) -> Self {
        #[derive(Serialize)]
        struct Listed {
            pointer: String,
            detail: String,
            #[serde(skip_serializing_if = "Option::is_none")]
            rule: Option<Rule>,
        }
        let listed =
            |Fault { path, message, rule }| Listed { pointer: Fragment(&path).to_string(), detail: message, rule };
        Self::new(ErrorCode::Val422).with_extension("errors", Vec::from_iter(invalid.0.into_iter().map(listed)))
    }
}

/// The id of a rule of HOS, such as `events/minimal-data`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Rule(&'static str);

impl Rule {
    /// A property belongs to one tenant.
    pub const ENTITIES: Self = Self("core/entities");
    /// Vendor detail goes in objects under reverse-domain names.
    pub const EXTENSIONS: Self = Self("core/extensions");
    /// A property has one real time zone, and periods run forwards.
    pub const TIME: Self = Self("core/time");
    /// An event may arrive again, under the same `source` and `id`.
    pub const AT_LEAST_ONCE_DELIVERY: Self = Self("events/at-least-once-delivery");
    /// An event has a type of the catalogue, and that type's data.
    pub const CATALOGUE: Self = Self("events/catalogue");
    /// What no manifest declares is denied.
    pub const DECLARED_CAPABILITY: Self = Self("events/declared-capability");
    /// An event is a CloudEvent with the attributes of HOS.
    pub const ENVELOPE: Self = Self("events/envelope");
    /// A snapshot is marked, classified and declared.
    pub const EXPLICIT_SNAPSHOTS: Self = Self("events/explicit-snapshots");
    /// An event says what its time means, and names its actor by pseudonym.
    pub const HONEST_TIME_AND_ACTOR: Self = Self("events/honest-time-and-actor");
    /// One `source` and `id` have one content.
    pub const IMMUTABLE_FACTS: Self = Self("events/immutable-facts");
    /// Data is closed.
    pub const MINIMAL_DATA: Self = Self("events/minimal-data");
    /// Order holds only where a producer declares it.
    pub const NO_GLOBAL_ORDER: Self = Self("events/no-global-order");
    /// A value has one authority.
    pub const ONE_AUTHORITY: Self = Self("events/one-authority");
    /// A producer describes itself in a manifest.
    pub const PRODUCERS: Self = Self("events/producers");
    /// A situation has the data of the reference projection.
    pub const REFERENCE: Self = Self("events/reference");
    /// A replay is JSON Lines, and reaches back far enough.
    pub const REPLAY: Self = Self("events/replay");
    /// A retrieved manifest counts only if its signature verifies.
    pub const SIGNED_MANIFESTS: Self = Self("events/signed-manifests");

    /// The id.
    pub const fn as_str(self) -> &'static str {
        self.0
    }
}

impl Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.0)
    }
}
