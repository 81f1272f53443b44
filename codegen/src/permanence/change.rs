//! How two snapshots differ.

use std::collections::BTreeSet;

use super::history::RecordedEdit;
use super::snapshot::{EntryKind, LockEntry, Snapshot};
use crate::diagnostic::Diagnostic;
use crate::model::HephCode;

/// One difference in one entry.
pub(super) struct Change<'a> {
    pub kind: EntryKind,
    pub name: &'a str,
    pub edit: Edit<'a>,
    pub released: &'a Snapshot,
    pub next: &'a Snapshot,
}

#[derive(Clone, Copy)]
pub(super) enum Edit<'a> {
    Added(&'a LockEntry),
    Removed,
    Fact { fact: &'a str, from: Option<&'a str>, to: Option<&'a str> },
}

impl<'a> Change<'a> {
    /// Every difference, by kind and name, but for those that only follow from another.
    pub fn between(released: &'a Snapshot, next: &'a Snapshot) -> Vec<Self> {
        let mut changes = Vec::new();
        for key in released.entries.keys().chain(next.entries.keys()).collect::<BTreeSet<_>>() {
            let change = |edit| Self { kind: key.0, name: &key.1, edit, released, next };
            match (released.entries.get(key), next.entries.get(key)) {
                (Some(old), Some(new)) if old.facts == new.facts => {}
                (Some(old), Some(new)) => changes.extend(edited_facts(old, new).map(change)),
                (_, new) => changes.push(change(new.map_or(Edit::Removed, Edit::Added))),
            }
        }
        // A new prefix renames every code in heph-spec's grammar, and that is one change.
        let is_renamed = changes.iter().any(|change| (change.kind, change.name) == (EntryKind::Setting, "prefix"));
        let is_renamed_code =
            |change: &Self| is_renamed && change.kind == EntryKind::Code && HephCode::parse(change.name).is_some();
        changes.retain(|change| !is_renamed_code(change) && !change.is_part_of_a_larger_one());
        changes
    }

    fn is_part_of_a_larger_one(&self) -> bool {
        let wholes = self.kind.wholes(self.name);
        wholes.iter().any(|whole| self.released.entries.contains_key(whole) != self.next.entries.contains_key(whole))
    }

    /// A sentence without its capital and full stop. `show` marks up the users' text in it.
    pub fn describe(&self, show: impl Fn(&str) -> String) -> String {
        RecordedEdit::from(self.edit).describe(self.kind, self.name, show)
    }

    /// The change as a fault that shows the entry as it is and as it was released.
    pub fn fault(&self) -> Diagnostic {
        let key = (self.kind, self.name.to_owned());
        let mut fault = Diagnostic::error(self.describe(|text| format!("`{text}`")));
        if let Some(entry) = self.next.entries.get(&key) {
            let place = match self.edit {
                Edit::Fact { fact, .. } => entry.origin.key(fact),
                _ if self.kind == EntryKind::Setting => entry.origin.key(self.name),
                _ => entry.origin.entry(),
            };
            fault = fault.at(place, "");
        }
        match self.released.entries.get(&key) {
            Some(entry) => fault.at(entry.origin.entry(), format!("released in {}", self.released.version)),
            None => fault.at(self.released.version_place.clone(), "this release does not have it"),
        }
    }
}

fn edited_facts<'a>(old: &'a LockEntry, new: &'a LockEntry) -> impl Iterator<Item = Edit<'a>> {
    let facts: BTreeSet<_> = old.facts.keys().chain(new.facts.keys()).collect();
    facts.into_iter().filter_map(|fact| {
        let from = old.fact(fact);
        let to = new.fact(fact);
        (from != to).then_some(Edit::Fact { fact, from, to })
    })
}
