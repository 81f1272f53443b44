//! The lock's history as a changelog for callers.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::history::{Record, RecordedEdit, Start};
use super::snapshot::{Kind, PROSE, Snapshot};
use super::summary::{Item, code_span};
use crate::diagnostic::counted;
use crate::model::Version;

/// Every release that the lock knows, the newest first.
#[derive(Serialize)]
pub(crate) struct Changelog {
    releases: Vec<Release>,
}

#[derive(Serialize)]
struct Release {
    version: Version,
    /// What there is to say of a release that has no list of changes.
    note: Option<String>,
    changes: Vec<Item>,
}

impl Changelog {
    pub(super) fn of(released: &Snapshot) -> Self {
        let history = &released.history;
        let mut by_version = BTreeMap::from([history.start.version(), released.version].map(|it| (it, Vec::new())));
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
            Release { version, note, changes }
        };
        Self { releases: by_version.into_iter().rev().map(release).collect() }
    }

    /// `escape` makes plain text safe in Markdown.
    pub fn markdown(&self, escape: fn(&str) -> String) -> String {
        let mut text = "# Changelog\n".to_owned();
        for Release { version, note, changes } in &self.releases {
            text += &format!("\n## {version}\n\n");
            text.extend(note.iter().map(|note| format!("{note}\n")));
            text.extend(changes.iter().map(|item| item.markdown_line(escape)));
        }
        text
    }
}

/// Callers see no telemetry, and prose for implementers changes nothing that they get.
fn matters_to_callers(record: &Record) -> bool {
    let is_prose = matches!(&record.edit, RecordedEdit::Fact { fact, .. } if PROSE.contains(&fact.as_str()));
    record.kind != Kind::Attribute && !is_prose
}

fn item(record: &Record, released: &Snapshot) -> Item {
    let Record { kind, name, edit, is_breaking, waived, .. } = record;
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
    let codes =
        released.entries.keys().filter(|(kind, name)| *kind == Kind::Code && !added_later.contains(&(*kind, name)));
    format!("The first release, with {}.", counted(codes.count(), "code"))
}
