//! The manifests that a consumer believes, and what they allow.

use std::fmt;
use std::sync::Arc;
use std::time::SystemTime;

use foldhash::{HashMap, HashSet};

use super::{Declaration, Manifest};
use crate::Event;
use crate::data::{Dimension, EventType, Id, Uri};
use crate::signing::unix_seconds;

/// A manifest that an operator installed or whose signature was verified. There is no other way to get one.
///
/// ```compile_fail
/// let trusted: hephkit_hos::TrustedManifest = serde_json::from_str("{}").unwrap();
/// ```
#[derive(Clone, Debug)]
pub struct TrustedManifest(Arc<Indexed>);

#[derive(Debug)]
struct Indexed {
    manifest: Manifest,
    properties: HashSet<Id>,
    expires_at: Option<i64>,
}

impl TrustedManifest {
    /// Trusts `manifest` on an operator's word. Never pass one that came over the network.
    pub fn install(manifest: Manifest) -> Self {
        Self::new(manifest, None)
    }

    /// Trusts `manifest` on the strength of a signature that holds until `expires_at`, in Unix seconds.
    pub(crate) fn verified(manifest: Manifest, expires_at: i64) -> Self {
        Self::new(manifest, Some(expires_at))
    }

    fn new(manifest: Manifest, expires_at: Option<i64>) -> Self {
        let properties = manifest.property_ids.iter().cloned().collect();
        Self(Arc::new(Indexed { manifest, properties, expires_at }))
    }

    /// The same trust, at only those of its properties that `is_allowed`.
    ///
    /// A producer writes its own list of properties, and no manifest names a tenant. A consumer that serves several
    /// tenants uses this to keep each producer from declaring anything at the properties of the others.
    #[must_use]
    pub fn limited_to(&self, is_allowed: impl FnMut(&Id) -> bool) -> Self {
        let mut manifest = self.manifest().clone();
        manifest.property_ids.retain(is_allowed);
        Self::new(manifest, self.expires_at())
    }

    /// What it declares.
    pub fn manifest(&self) -> &Manifest {
        &self.0.manifest
    }

    /// When its signature expires, in Unix seconds. An installed manifest does not expire.
    pub fn expires_at(&self) -> Option<i64> {
        self.0.expires_at
    }

    /// Whether it still declares anything.
    pub(crate) fn is_live(&self) -> bool {
        self.0.expires_at.is_none_or(|expiry| unix_seconds(SystemTime::now()) < expiry)
    }
}

/// What the manifests make of an event, or of one dimension that it reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Standing {
    /// Its producer is the system of record: it may change the value.
    Authority,
    /// Declared, but only to be recorded beside the authority's value.
    Observer,
    /// Not declared.
    Denied,
}

/// The manifests that a consumer trusts, in order. One whose signature has expired counts as absent.
#[derive(Clone, Debug, Default)]
pub struct Manifests {
    all: Vec<TrustedManifest>,
    by_producer: HashMap<Uri, Vec<TrustedManifest>>,
}

impl FromIterator<TrustedManifest> for Manifests {
    fn from_iter<I: IntoIterator<Item = TrustedManifest>>(manifests: I) -> Self {
        let all = Vec::from_iter(manifests);
        let mut by_producer = HashMap::<_, Vec<_>>::default();
        for trusted in &all {
            by_producer.entry(trusted.manifest().producer.clone()).or_default().push(trusted.clone());
        }
        Self { all, by_producer }
    }
}

impl Manifests {
    /// The manifests, in the order given.
    pub fn iter(&self) -> impl Iterator<Item = &TrustedManifest> {
        self.all.iter()
    }

    pub(crate) fn has_producer(&self, producer: &Uri) -> bool {
        self.by_producer.contains_key(producer)
    }

    /// The standing of `event`. Ask once for each dimension in [`Event::statuses`], or with `None` if it has none.
    ///
    /// Only the first manifest of the event's producer for its property counts, and in that only the first declaration
    /// that fits.
    pub fn standing(&self, event: &Event, dimension: Option<Dimension>) -> Standing {
        match self.declaration(event, dimension) {
            None => Standing::Denied,
            Some(declaration) if event.is_snapshot() && declaration.snapshot != Some(true) => Standing::Denied,
            Some(declaration) if declaration.authoritative => Standing::Authority,
            Some(_) => Standing::Observer,
        }
    }

    /// Whether a declaration fits `event`, snapshots aside.
    pub(crate) fn declares(&self, event: &Event, dimension: Option<Dimension>) -> bool {
        self.declaration(event, dimension).is_some()
    }

    fn declaration(&self, event: &Event, dimension: Option<Dimension>) -> Option<&Declaration> {
        let envelope = event.envelope();
        let candidates = self.by_producer.get(&envelope.source)?;
        let trusted =
            candidates.iter().find(|trusted| trusted.0.properties.contains(&envelope.property) && trusted.is_live())?;
        trusted.manifest().declaration(event.event_type(), dimension)
    }

    /// Every claim to an authority that another producer, earlier in the order, has claimed already.
    ///
    /// Only the first 100 are listed, since one mistake is repeated for each property.
    pub fn clashes(&self) -> Vec<Clash> {
        const MOST_LISTED: usize = 100;
        let mut holders = HashMap::default();
        let mut clashes = Vec::new();
        for manifest in self.iter().filter(|trusted| trusted.is_live()).map(TrustedManifest::manifest) {
            for (event_type, dimension) in manifest.authorities() {
                for property in &manifest.property_ids {
                    let first = *holders.entry((property, event_type, dimension)).or_insert(&manifest.producer);
                    if *first != manifest.producer {
                        let property = property.clone();
                        let first = first.clone();
                        let second = manifest.producer.clone();
                        clashes.push(Clash { property, event_type, dimension, first, second });
                        if clashes.len() == MOST_LISTED {
                            return clashes;
                        }
                    }
                }
            }
        }
        clashes
    }
}

impl Manifest {
    fn declaration(&self, event_type: EventType, dimension: Option<Dimension>) -> Option<&Declaration> {
        let covers = |declaration: &Declaration| match (&declaration.dimensions, dimension) {
            (Some(dimensions), Some(dimension)) => dimensions.contains(&dimension),
            _ => true,
        };
        self.events.iter().find(|declaration| declaration.event_type == event_type && covers(declaration))
    }

    /// What it claims to be the authority for at each of its properties: event types, and dimensions of a unit's status.
    pub fn authorities(&self) -> impl Iterator<Item = (EventType, Option<Dimension>)> {
        let values = EventType::ALL.iter().flat_map(|&event_type| match event_type {
            EventType::UnitStatusChanged => Dimension::ALL.iter().map(|&d| (event_type, Some(d))).collect(),
            _ => vec![(event_type, None)],
        });
        values
            .filter(|&(event_type, dimension)| self.declaration(event_type, dimension).is_some_and(|d| d.authoritative))
    }
}

/// Two producers that both claim to be the authority for one value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clash {
    /// Where.
    pub property: Id,
    /// For which events.
    pub event_type: EventType,
    /// For which dimension, if the events are changes of a unit's status.
    pub dimension: Option<Dimension>,
    /// The producer whose manifest comes first.
    pub first: Uri,
    /// The producer whose manifest brings the clash.
    pub second: Uri,
}

impl fmt::Display for Clash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} and {} are both authoritative for {}", self.first, self.second, self.event_type)?;
        if let Some(dimension) = self.dimension {
            write!(f, " ({dimension})")?;
        }
        write!(f, " at {}; only one may be", self.property)
    }
}
