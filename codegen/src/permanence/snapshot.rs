//! The facts of a catalogue that a release records.

use std::collections::BTreeMap;

use sha2::{Digest, Sha256};

use super::history::{History, Start};
use crate::diagnostic::{Origin, Place};
use crate::model::keys::Fact;
use crate::model::{Alias, Catalogue, CodeScheme, ErrorEntry, Member, ValueType, Version};

/// A catalogue at one version, taken from its registries or read from a lock.
#[derive(Clone)]
pub(super) struct Snapshot {
    pub version: Version,
    pub version_place: Place,
    pub entries: BTreeMap<(EntryKind, String), LockEntry>,
    /// That of a snapshot of the registries is empty until it is released.
    pub history: History,
}

/// What an entry is. Each kind is a section of the lock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum EntryKind {
    /// Named for its key in the settings, which is also its one fact.
    Setting,
    Code,
    /// Named `CODE/member`, or `CODE/member.member` within an object.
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

impl EntryKind {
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

    /// The entries that the one called `name` may be a part of.
    pub fn wholes(self, name: &str) -> Vec<(Self, String)> {
        let Some(at) = name.rfind(if self == Self::Member { &['/', '.'][..] } else { &['/'] }) else { return vec![] };
        let kinds: &[Self] = match self {
            Self::Member if name[at..].starts_with('.') => &[Self::Member],
            Self::Member => &[Self::Code],
            Self::EventMember => &[Self::Event, Self::EventMember],
            _ => &[],
        };
        kinds.iter().map(|kind| (*kind, name[..at].to_owned())).collect()
    }
}

/// Facts are named for their keys in the registry, so that `origin` can point at them.
#[derive(Clone)]
pub(super) struct LockEntry {
    pub facts: BTreeMap<String, String>,
    pub origin: Origin,
}

impl LockEntry {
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
        let history = History::starting(Start::First(settings.version));
        let mut snapshot = Self { version: settings.version, version_place, entries: BTreeMap::new(), history };
        for (key, value) in settings.facts().into_iter().filter(|(_, value)| value.is_some()) {
            snapshot.record(EntryKind::Setting, key, &settings.origin, [(key, value)]);
        }
        for error in &catalogue.errors {
            snapshot.record_code(error);
        }
        for error in &catalogue.included {
            // A catalogue that is split into several folders is still one to its callers.
            let has_own_base = error.type_url == CodeScheme::of(settings).type_url(&error.code);
            if has_own_base || error.own_type.is_some() && error.catalogue == settings.prefix {
                snapshot.record_code(error);
            } else {
                let facts = [
                    ("status", error.statuses.recorded()),
                    ("title", error.title.recorded()),
                    ("type", error.type_url.recorded()),
                ];
                snapshot.record(EntryKind::IncludedCode, &error.code, &error.origin, facts);
            }
        }
        for (currency, _) in catalogue.accepted_currencies() {
            snapshot.record(EntryKind::Currency, &currency.code, &currency.origin, currency.facts());
        }
        for attribute in &catalogue.attributes {
            let of_type = [("type", Some(attribute.type_name())), ("values", values(&attribute.value_type))];
            let facts = attribute.facts().into_iter().chain(of_type);
            snapshot.record(EntryKind::Attribute, &attribute.name, &attribute.origin, facts);
        }
        super::events::record(&mut snapshot, &catalogue.events);
        snapshot
    }

    fn record_code(&mut self, error: &ErrorEntry) {
        let mut facts = error.facts();
        for (key, value) in &mut facts {
            match *key {
                // A title that only repeats the hint can be reworded with it.
                "title" if !error.has_title => *value = None,
                "aliases" => *value = Vec::from_iter(error.aliases.iter().map(alias_as_written)).recorded(),
                "replaces" => *value = Vec::from_iter(error.replaces.iter().filter(|it| **it != error.code)).recorded(),
                _ => {}
            }
        }
        facts.push(("code", error.is_number.then(|| "number".to_owned())));
        self.record(EntryKind::Code, &error.code, &error.origin, facts);
        self.record_members(&error.code, '/', error.declared_members());
    }

    fn record_members(&mut self, owner: &str, separator: char, members: &[Member]) {
        for member in members {
            let name = format!("{owner}{separator}{}", member.name);
            let facts = [
                ("description", member.description.recorded()),
                ("required", member.required.recorded()),
                ("type", Some(member.value_type.name())),
                ("values", values(&member.value_type)),
            ];
            self.record(EntryKind::Member, &name, &member.origin, facts);
            self.record_members(&name, '.', member.value_type.item().members());
        }
    }

    pub fn record<'a>(
        &mut self,
        kind: EntryKind,
        name: &str,
        origin: &Origin,
        facts: impl IntoIterator<Item = (&'a str, Option<String>)>,
    ) {
        let recorded = |(name, value): (&str, Option<String>)| {
            Some((name.to_owned(), if PROSE.contains(&name) { short_digest(&value?) } else { value? }))
        };
        let entry = LockEntry { facts: facts.into_iter().filter_map(recorded).collect(), origin: origin.clone() };
        self.entries.insert((kind, name.to_owned()), entry);
    }
}

/// In quotes if it is text that looks like a number, so that turning one into the other shows.
fn alias_as_written(alias: &Alias) -> String {
    let is_ambiguous = !alias.is_number && alias.code.parse::<i64>().is_ok();
    if is_ambiguous { alias.code_json().to_string() } else { alias.code.clone() }
}

fn values(value_type: &ValueType) -> Option<String> {
    Vec::from_iter(value_type.item().values().iter().map(|value| &value.value)).recorded()
}

pub(super) fn short_digest(text: &str) -> String {
    let number = Sha256::digest(text)[..6].iter().fold(0_u64, |number, byte| number << 8 | u64::from(*byte));
    format!("{number:012x}")
}
