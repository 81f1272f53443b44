//! spec/released.lock: a snapshot as YAML, one entry to a line so that a review shows what a release changed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::snapshot::{Entry, Kind, Snapshot, short_digest};
use crate::diagnostic::{Diagnostic, Failure, MAX_FILE_MIB, Origin, Source, read_at_most};
use crate::model::formats::VERSION;
use crate::yaml::{self, Value, quoted};

/// Raise it when an older generator would misread the file, and keep reading every earlier format.
const FORMAT: i64 = 1;

pub(super) fn text(snapshot: &Snapshot, command: &str) -> String {
    let mut lines = vec![
        format!("# Written by `{command} release`. Commit it, and never edit it."),
        format!("format: {FORMAT}"),
        format!("version: {}", snapshot.version),
        "entries:".to_owned(),
    ];
    let mut section = None;
    for ((kind, name), entry) in &snapshot.entries {
        if section.replace(kind) != Some(kind) {
            lines.push(format!("  {}:", kind.noun()));
        }
        let facts: Vec<_> = entry.facts.iter().map(|(fact, value)| format!("{fact}: {}", quoted(value))).collect();
        lines.push(format!("    {}: {{ {} }}", quoted(name), facts.join(", ")));
    }
    lines.push(format!("checksum: {}\n", quoted(&checksum(snapshot))));
    lines.join("\n")
}

/// Fails if a lock with this text would be past a limit of [`parse`], and so stop every later command.
pub(super) fn check_readable(path: &Path, text: &str) -> Result<(), Failure> {
    read_at_most(text.as_bytes(), MAX_FILE_MIB).map_err(|error| Failure::io("write", path, error))?;
    let mut faults = Vec::new();
    yaml::read(&Source::new(path, text), &mut faults, |_| ());
    Failure::unless_empty(faults)
}

pub(super) fn parse(source: &Source) -> Result<Snapshot, Failure> {
    read(source, true)
}

/// As [`parse`], without holding it to its checksum.
pub(super) fn parse_unverified(source: &Source) -> Result<Snapshot, Failure> {
    read(source, false)
}

fn read(source: &Source, verify: bool) -> Result<Snapshot, Failure> {
    let mut faults = Vec::new();
    let snapshot = yaml::read(source, &mut faults, |root| snapshot(root, verify)).flatten();
    // Advice on mending YAML would be wrong here, and later faults only follow from the first.
    match (faults.into_iter().next(), snapshot) {
        (None, Some(snapshot)) => Ok(snapshot),
        (fault, _) => {
            let fault =
                fault.unwrap_or_else(|| Diagnostic::error("this is not a lock").in_file(Path::new(source.path())));
            Err(fault.help("restore this file from version control, or upgrade hephgen if a newer one wrote it").into())
        }
    }
}

fn snapshot(root: Value<'_>, verify: bool) -> Option<Snapshot> {
    let format = root.each_pair(|key, value| (key.as_text() == Some("format")).then_some(value)).pop();
    if let Some(newer) = format.filter(|format| format.integer(1..=i64::MAX).is_some_and(|found: i64| found > FORMAT)) {
        return newer.refuse(format!("this lock is newer than format {FORMAT}, the last that this hephgen reads"), "");
    }
    let fields = root.fields("the lock", &["format", "version", "entries", "checksum"])?;
    fields.required("format")?;
    let version = fields.required("version")?;
    let sections = fields.required("entries")?.each_pair(|noun, section| {
        let kind = Kind::ALL[noun.choice(&Kind::ALL.map(Kind::noun))?];
        Some(section.each_pair(|name, facts| Some(((kind, name.text()?.to_owned()), entry(name, facts)))))
    });
    let entries: BTreeMap<_, _> = sections.into_iter().flatten().collect();
    let snapshot = Snapshot { version: (VERSION.read)(version)?, version_place: version.place(), entries };
    let recorded = fields.required("checksum")?;
    if verify && recorded.text()? != checksum(&snapshot) {
        return recorded.refuse("the lock was changed since `release` wrote it, perhaps by a search and replace", "");
    }
    Some(snapshot)
}

/// Without it, a replacement across the project would change the registry and its record alike. It covers what the
/// lock says and not its layout, so that a formatter does no harm.
fn checksum(snapshot: &Snapshot) -> String {
    let entries = snapshot.entries.iter().map(|((kind, name), entry)| (kind.noun(), name, &entry.facts));
    let content = (snapshot.version, BTreeSet::from_iter(entries));
    short_digest(&serde_json::to_string(&content).expect("every key is text"))
}

fn entry(name: Value<'_>, facts: Value<'_>) -> Entry {
    let facts = facts.each_pair(|fact, value| Some((fact.text()?.to_owned(), value.scalar()?.to_owned())));
    Entry { facts: facts.into_iter().collect(), origin: Origin { entry: name.place(), values: Box::default() } }
}
