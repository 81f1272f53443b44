//! The facts of a catalogue that a release records.

use std::collections::BTreeMap;

use sha2::{Digest, Sha256};

use crate::diagnostic::{Origin, Place};
use crate::model::{Catalogue, ErrorEntry, Version};

/// A catalogue at one version, taken from its registries or read from a lock.
#[derive(Clone)]
pub(super) struct Snapshot {
    pub version: Version,
    pub version_place: Place,
    pub entries: BTreeMap<(Kind, String), Entry>,
}

/// What an entry is. Each kind is a section of the lock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    /// Named for its key in the settings, which is also its one fact.
    Setting,
    Code,
    /// Named `CODE/member`.
    Member,
    /// A code that another catalogue publishes, and this one's clients know.
    IncludedCode,
    Currency,
    Attribute,
    /// An event type, or with `.snapshot` its snapshots.
    Event,
    /// Named `type/member`, or `type/member/member` within an object.
    EventMember,
}

impl Kind {
    pub const ALL: [Self; 8] = [
        Self::Setting,
        Self::Code,
        Self::Member,
        Self::IncludedCode,
        Self::Currency,
        Self::Attribute,
        Self::Event,
        Self::EventMember,
    ];

    pub const fn noun(self) -> &'static str {
        match self {
            Self::Setting => "setting",
            Self::Code => "code",
            Self::Member => "member",
            Self::IncludedCode => "included code",
            Self::Currency => "currency",
            Self::Attribute => "attribute",
            Self::Event => "event type",
            Self::EventMember => "event member",
        }
    }

    /// The kinds of entry that one of this kind can be a part of. The whole's name is the part's up to the last `/`.
    pub const fn wholes(self) -> &'static [Self] {
        match self {
            Self::Member => &[Self::Code],
            Self::EventMember => &[Self::Event, Self::EventMember],
            _ => &[],
        }
    }
}

/// Facts are named for their keys in the registry, so that `origin` can point at them.
#[derive(Clone)]
pub(super) struct Entry {
    pub facts: BTreeMap<String, String>,
    pub origin: Origin,
}

impl Entry {
    pub fn fact(&self, name: &str) -> Option<&str> {
        self.facts.get(name).map(String::as_str)
    }
}

/// The facts that are recorded as a digest: all that matters about them is whether they were reworded.
pub(super) const PROSE: [&str; 2] = ["guidance", "description"];

impl Snapshot {
    pub fn of(catalogue: &Catalogue) -> Self {
        let settings = &catalogue.settings;
        let version_place = settings.origin.key("version");
        let mut snapshot = Self { version: settings.version, version_place, entries: BTreeMap::new() };
        for (key, value) in [("prefix", &settings.prefix), ("type_base", &settings.type_base)] {
            snapshot.record(Kind::Setting, key, &settings.origin, [(key, value.clone())]);
        }
        for error in &catalogue.errors {
            snapshot.record_code(error);
        }
        for error in &catalogue.included {
            // A catalogue that is split into several folders is still one to its callers.
            if error.type_url == format!("{}{}", settings.type_base, error.code) {
                snapshot.record_code(error);
            } else {
                let facts = [
                    ("status", error.status.to_string()),
                    ("title", error.title.clone()),
                    ("type", error.type_url.clone()),
                ];
                snapshot.record(Kind::IncludedCode, &error.code, &error.origin, facts);
            }
        }
        for (currency, exponent) in catalogue.accepted_currencies() {
            let facts = [
                ("minor_units", exponent.to_string()),
                ("name", currency.name.clone()),
                ("numeric", currency.numeric.clone()),
            ];
            snapshot.record(Kind::Currency, &currency.code, &currency.origin, facts);
        }
        for attribute in &catalogue.attributes {
            let facts = [
                ("description", attribute.description.clone()),
                ("pii", attribute.pii.to_string()),
                ("type", attribute.value_type.to_string()),
            ];
            snapshot.record(Kind::Attribute, &attribute.name, &attribute.origin, facts);
        }
        super::events::record(&mut snapshot, &catalogue.events);
        snapshot
    }

    fn record_code(&mut self, error: &ErrorEntry) {
        let facts = [
            ("detail_hint", Some(error.detail_hint.clone())),
            ("guidance", Some(error.guidance.clone())),
            ("replaced_by", error.replaced_by.clone()),
            ("retired", error.retired.map(|version| version.to_string())),
            ("retryable", Some(error.retryable.to_string())),
            ("status", Some(error.status.to_string())),
            ("title", Some(error.title.clone())),
        ];
        let present = facts.into_iter().filter_map(|(name, value)| Some((name, value?)));
        self.record(Kind::Code, &error.code, &error.origin, present);
        for member in &error.members {
            let facts = [
                ("description", member.description.clone()),
                ("required", member.required.to_string()),
                ("type", member.value_type.to_string()),
            ];
            self.record(Kind::Member, &format!("{}/{}", error.code, member.name), &member.origin, facts);
        }
    }

    pub fn record<'a>(
        &mut self,
        kind: Kind,
        name: &str,
        origin: &Origin,
        facts: impl IntoIterator<Item = (&'a str, String)>,
    ) {
        let recorded = |(name, value): (&str, String)| {
            (name.to_owned(), if PROSE.contains(&name) { short_digest(&value) } else { value })
        };
        let entry = Entry { facts: facts.into_iter().map(recorded).collect(), origin: origin.clone() };
        self.entries.insert((kind, name.to_owned()), entry);
    }
}

pub(super) fn short_digest(text: &str) -> String {
    let number = Sha256::digest(text)[..6].iter().fold(0_u64, |number, byte| number << 8 | u64::from(*byte));
    format!("{number:012x}")
}
