//! What a producer declares about itself, and the standing that this gives its events.

mod trust;

use hephkit::Closed;

pub use self::trust::{Clash, Manifests, Standing, TrustedManifest};
use crate::data::{Dimension, EventType, Id, Uri};
use crate::{Fault, Invalid, Kind, MAX_DOCUMENT_BYTES, Rule};

pub(crate) const VERSION_MEMBER: &str = "hosmanifestversion";

/// How far back a certified producer must be able to replay (HOS Events 0.1, delivery rule 5).
const CERTIFIED_REPLAY_DAYS: u64 = 30;

/// A producer's manifest. It grants nothing until it is a [`TrustedManifest`].
#[derive(Clone, Debug, PartialEq, Eq, Closed)]
pub struct Manifest {
    /// The version of the format.
    #[closed(rename = "hosmanifestversion")]
    pub version: Version,
    /// The `source` of the producer's events.
    pub producer: Uri,
    /// The product's name.
    #[closed(length = 1..)]
    pub name: String,
    /// Who answers for it.
    pub organization: Organization,
    /// What sort of system it is.
    pub system_role: SystemRole,
    /// The properties that the declarations hold for.
    #[closed(length = 1.., unique)]
    pub property_ids: Vec<Id>,
    /// The entities that it exposes.
    #[closed(unique)]
    pub entities: Option<Vec<Entity>>,
    /// The events that it publishes.
    #[closed(length = 1..)]
    pub events: Vec<Declaration>,
    /// How they are delivered.
    pub delivery: Delivery,
    /// Whether they can be had again.
    pub replay: Replay,
    /// How long it keeps them.
    pub retention: Retention,
    /// Known gaps and constraints on access.
    pub limitations: Vec<Limitation>,
}

impl Manifest {
    /// Parses and validates a manifest.
    pub fn from_json(json: &[u8]) -> Result<Self, Invalid> {
        if json.len() > MAX_DOCUMENT_BYTES {
            return Err(Fault::too_large().into());
        }
        <Self as Closed>::from_json(json).map_err(|error| Invalid::of(Kind::Manifest, &error))
    }

    /// What is allowed but probably not meant: a replay window too short for certification.
    pub fn warnings(&self) -> Vec<Fault> {
        let warning = |days| {
            let message = format!("is {days}, and certification needs at least {CERTIFIED_REPLAY_DAYS}");
            Fault::new("/replay/window_days", message, Rule::REPLAY)
        };
        self.replay.window_days.filter(|&days| days < CERTIFIED_REPLAY_DAYS).map(warning).into_iter().collect()
    }
}

/// The version of the manifest format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Closed)]
pub enum Version {
    /// `0.1`
    #[closed(rename = "0.1")]
    V0_1,
}

/// Who answers for a producer.
#[derive(Clone, Debug, PartialEq, Eq, Closed)]
pub struct Organization {
    /// Its name.
    #[closed(length = 1..)]
    pub name: String,
    /// Its site.
    pub url: Option<Uri>,
}

/// What sort of system a producer is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Closed)]
#[closed(rename_all = "snake_case")]
pub enum SystemRole {
    /// A property management system.
    Pms,
    /// It runs cleaning and inspection.
    Housekeeping,
    /// It runs repairs.
    Maintenance,
    /// It carries messages from guests.
    Messaging,
    /// It relays another system.
    Integration,
    /// None of these.
    Other,
}

/// An entity of HOS Core.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Closed)]
#[allow(missing_docs, reason = "the names are the standard's own")]
pub enum Entity {
    Tenant,
    Property,
    Unit,
    MaintenanceWindow,
    Reservation,
    Stay,
    Task,
    Guest,
    Message,
}

/// A producer's declaration that it publishes one type of event.
#[derive(Clone, Debug, PartialEq, Eq, Closed)]
pub struct Declaration {
    /// The type.
    #[closed(rename = "type")]
    pub event_type: EventType,
    /// For changes of a unit's status, the dimensions that this covers, if not all.
    #[closed(length = 1.., unique)]
    pub dimensions: Option<Vec<Dimension>>,
    /// Whether the producer is the system of record.
    pub authoritative: bool,
    /// Whether it may send snapshots. Absent means no.
    pub snapshot: Option<bool>,
    /// A remark for people.
    pub note: Option<String>,
}

/// How a producer delivers its events.
#[derive(Clone, Debug, PartialEq, Eq, Closed)]
pub struct Delivery {
    /// By which means.
    #[closed(length = 1.., unique)]
    pub mechanisms: Vec<Mechanism>,
    /// How often each.
    pub guarantee: Guarantee,
    /// In what order.
    pub ordering: Ordering,
}

/// A means of delivery.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Closed)]
#[closed(rename_all = "snake_case")]
pub enum Mechanism {
    /// The producer calls the consumer.
    Webhook,
    /// The consumer asks the producer.
    Polling,
    /// A connection that stays open.
    Stream,
    /// Files.
    File,
}

/// How often an event is delivered. HOS knows one answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Closed)]
#[closed(rename_all = "kebab-case")]
pub enum Guarantee {
    /// Once or more.
    AtLeastOnce,
}

/// The order of delivery that a producer promises.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Closed)]
#[closed(rename_all = "kebab-case")]
pub enum Ordering {
    /// No order.
    None,
    /// The events of each subject come in order.
    PerSubject,
    /// All events come in order.
    Total,
}

/// Whether a producer can deliver past events again.
#[derive(Clone, Debug, PartialEq, Eq, Closed)]
pub struct Replay {
    /// Whether it can.
    pub supported: bool,
    /// How far back.
    pub window_days: Option<u64>,
    /// In what form.
    pub format: Option<ReplayFormat>,
}

/// The form of a replay.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Closed)]
#[closed(rename_all = "snake_case")]
pub enum ReplayFormat {
    /// JSON Lines, in the order of delivery.
    Jsonl,
}

/// How long a producer keeps its events.
#[derive(Clone, Debug, PartialEq, Eq, Closed)]
pub struct Retention {
    /// In days.
    pub event_days: u64,
}

/// A gap in what a producer publishes, or a constraint on access to it, in words.
#[derive(Clone, Debug, PartialEq, Eq, Closed)]
pub struct Limitation(#[closed(length = 1..)] pub String);
