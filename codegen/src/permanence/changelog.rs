//! The lock's history as a changelog for callers.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::Serialize;

use super::history::{RecordedChange, RecordedEdit, Start};
use super::snapshot::{EntryKind, PROSE, Snapshot};
use super::summary::{Item, code_span};
use crate::diagnostic::counted;
use crate::model::Version;

/// Every release that the lock knows, the newest first.
#[derive(Serialize)]
pub(crate) struct Changelog {
    pub releases: Vec<Release>,
    #[serde(skip)]
    since: HashMap<String, Since>,
}

/// The release that brought a code.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Since {
    version: Version,
    /// The lock's history starts after that release, so the code may be older.
    may_be_older: bool,
}

#[derive(Serialize)]
pub(crate) struct Release {
    pub version: Version,
    /// In RFC 3339. `None` for the last release of a lock that kept no history.
    pub time: Option<String>,
    /// What there is to say of a release that has no list of changes.
    pub note: Option<String>,
    pub changes: Vec<Item>,
}

impl Release {
    pub fn date(&self) -> Option<&str> {
        Some(self.time.as_ref()?.split_once('T')?.0)
    }
}

impl Changelog {
    pub(super) fn of(released: &Snapshot) -> Self {
        let history = &released.history;
        let versions = history.times.keys().copied().chain([history.start.version(), released.version]);
        let mut by_version = BTreeMap::from_iter(versions.map(|version| (version, Vec::new())));
        for record in &history.records {
            let item = matters_to_callers(record).then(|| item(record, released));
            by_version.entry(record.release).or_default().extend(item);
        }
        let release = |(version, mut changes): (Version, Vec<Item>)| {
            changes.sort_by_key(|item| !item.breaking);
            let note = if version == history.start.version() {
                Some(start_note(released))
            } else {
                changes.is_empty().then(|| "Nothing changed for callers.".to_owned())
            };
            Release { version, time: history.times.get(&version).cloned(), note, changes }
        };
        Self { releases: by_version.into_iter().rev().map(release).collect(), since: since_by_code(released) }
    }

    /// `None` for a code that no release has yet.
    pub fn since(&self, code: &str) -> Option<Since> {
        self.since.get(code).copied()
    }

    /// `escape` makes plain text safe in Markdown.
    pub fn markdown(&self, escape: fn(&str) -> String) -> String {
        let mut text = "# Changelog\n".to_owned();
        for release @ Release { version, note, changes, .. } in &self.releases {
            let date = release.date().map(|date| format!(" ({date})")).unwrap_or_default();
            text += &format!("\n## {version}{date}\n\n");
            text.extend(note.iter().map(|note| format!("{note}\n")));
            text.extend(changes.iter().map(|item| item.markdown_line(escape)));
        }
        text
    }
}

fn since_by_code(released: &Snapshot) -> HashMap<String, Since> {
    let history = &released.history;
    let is_code = |kind: EntryKind| matches!(kind, EntryKind::Code | EntryKind::IncludedCode);
    let start = Since { version: history.start.version(), may_be_older: matches!(history.start, Start::After(_)) };
    let codes = released.entries.keys().filter(|(kind, _)| is_code(*kind));
    let mut since = HashMap::from_iter(codes.map(|(_, code)| (code.clone(), start)));
    for record in history.records.iter().filter(|record| is_code(record.kind) && record.edit == RecordedEdit::Added) {
        since.insert(record.name.clone(), Since { version: record.release, may_be_older: false });
    }
    since
}

/// Callers see no telemetry, and prose for implementers changes nothing that they get.
fn matters_to_callers(record: &RecordedChange) -> bool {
    let is_prose = matches!(&record.edit, RecordedEdit::Fact { fact, .. } if PROSE.contains(&fact.as_str()));
    record.kind != EntryKind::Attribute && !is_prose
}

fn item(record: &RecordedChange, released: &Snapshot) -> Item {
    let RecordedChange { kind, name, edit, is_breaking, waived, .. } = record;
    let mut markdown = edit.describe(*kind, name, code_span);
    let entry = released.entries.get(&(*kind, name.clone())).filter(|_| *edit == RecordedEdit::Added);
    markdown.extend(entry.and_then(|entry| entry.fact("title")).map(|title| format!(": {}", code_span(title))));
    Item {
        kind: kind.noun(),
        name: name.clone(),
        markdown,
        breaking: *is_breaking,
        refused: false,
        waived: waived.clone(),
    }
}

fn start_note(released: &Snapshot) -> String {
    if let Start::After(_) = released.history.start {
        return "The lock has no history of this release, or of any before it.".to_owned();
    }
    let additions = released.history.records.iter().filter(|record| record.edit == RecordedEdit::Added);
    let added_later = BTreeSet::from_iter(additions.map(|record| (record.kind, &record.name)));
    let codes = released
        .entries
        .keys()
        .filter(|(kind, name)| *kind == EntryKind::Code && !added_later.contains(&(*kind, name)));
    format!("The first release, with {}.", counted(codes.count(), "code"))
}
