//! spec/released.lock: a snapshot as YAML, one entry to a line so that a review shows what a release changed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::history::{History, RecordedChange, RecordedEdit, Start};
use super::snapshot::{EntryKind, LockEntry, Snapshot, short_digest};
use crate::diagnostic::{Diagnostic, Failure, MAX_FILE_MIB, Origin, Source, read_at_most};
use crate::model::Version;
use crate::model::formats::VERSION;
use crate::yaml::{self, Value, quoted};

/// Raise it when an older generator would misread the file, and keep reading every earlier format.
const FORMAT: i64 = 2;

pub(super) fn text(snapshot: &Snapshot, command: &str) -> String {
    let mut lines = vec![
        format!("# Written by `{command} release`. Commit it, and never edit it."),
        format!("format: {FORMAT}"),
        format!("version: {}", snapshot.version),
        match snapshot.history.start {
            Start::First(version) => format!("first_release: {version}"),
            Start::After(version) => format!("history_after: {version}"),
        },
        "released_at:".to_owned(),
    ];
    lines.extend(snapshot.history.times.iter().map(time_line));
    lines.push("entries:".to_owned());
    let mut section = None;
    for ((kind, name), entry) in &snapshot.entries {
        if section.replace(kind) != Some(kind) {
            lines.push(format!("  {}:", kind.noun()));
        }
        let facts: Vec<_> = entry.facts.iter().map(|(fact, value)| format!("{fact}: {}", quoted(value))).collect();
        lines.push(format!("    {}: {{ {} }}", quoted(name), facts.join(", ")));
    }
    lines.push("history:".to_owned());
    lines.extend(snapshot.history.records.iter().map(record_line));
    lines.push(format!("checksum: {}\n", quoted(&checksum(snapshot, FORMAT))));
    lines.join("\n")
}

fn time_line((version, time): (&Version, &String)) -> String {
    format!("  {version}: {}", quoted(time))
}

fn record_line(RecordedChange { release, kind, name, edit, is_breaking, waived }: &RecordedChange) -> String {
    let (change, fact, from, to) = match edit {
        RecordedEdit::Added => ("added", None, None, None),
        RecordedEdit::Removed => ("removed", None, None, None),
        RecordedEdit::Fact { fact, from, to } => ("changed", Some(fact), from.as_ref(), to.as_ref()),
    };
    let mut line =
        format!("  - {{ release: {release}, change: {change}, kind: {}, name: {}", kind.noun(), quoted(name));
    for (key, text) in [("fact", fact), ("from", from), ("to", to), ("waived", waived.as_ref())] {
        line.extend(text.map(|text| format!(", {key}: {}", quoted(text))));
    }
    line + if *is_breaking { ", breaking: true }" } else { " }" }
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
    if let Some(conflict) = source.conflict() {
        let help = "run `hephgen join-lock`; choosing one side would leave the other's release unprotected";
        return Err(conflict.help(help).into());
    }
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
    const FORMAT_1: &[&str] = &["format", "version", "entries", "checksum"];
    const FORMAT_2: &[&str] =
        &["format", "version", "first_release", "history_after", "released_at", "entries", "history", "checksum"];

    let format = root.get("format").map_or(Some(FORMAT), |format| format.integer(1..=i64::MAX))?;
    if format > FORMAT {
        let message = format!("this lock is newer than format {FORMAT}, the last that this hephgen reads");
        return root.get("format")?.refuse(message, "");
    }
    // A side that is cut from a conflict may have the other side's format and keys.
    let fields = root.fields("the lock", if format == 1 && verify { FORMAT_1 } else { FORMAT_2 })?;
    fields.required("format")?;
    let written_version = fields.required("version")?;
    let version = (VERSION.read)(written_version)?;
    let sections = fields.required("entries")?.each_pair(|noun, section| {
        let kind = kind(noun)?;
        Some(section.each_pair(|name, facts| Some(((kind, name.text()?.to_owned()), entry(name, facts)))))
    });
    let entries: BTreeMap<_, _> = sections.into_iter().flatten().collect();

    let start = match (fields.optional("first_release"), fields.optional("history_after")) {
        (Some(first), _) => Start::First((VERSION.read)(first)?),
        (None, after) => Start::After(after.map_or(Some(version), VERSION.read)?),
    };
    let records = BTreeSet::from_iter(fields.optional("history").map(|list| list.each(record)).unwrap_or_default());
    let times = fields.optional("released_at").map(|times| times.each_pair(release_time)).unwrap_or_default();
    let history = History { start, times: times.into_iter().collect(), records };
    let snapshot = Snapshot { version, version_place: written_version.place(), entries, history };

    let recorded = fields.required("checksum")?;
    if verify && recorded.text()? != checksum(&snapshot, format) {
        return recorded.refuse("the lock was changed since `release` wrote it, perhaps by a search and replace", "");
    }
    Some(snapshot)
}

/// Without it, a replacement across the project would change the registry and its record alike. It covers what the
/// lock says and not its layout, so that a formatter does no harm.
fn checksum(snapshot: &Snapshot, format: i64) -> String {
    let entries = snapshot.entries.iter().map(|((kind, name), entry)| (kind.noun(), name, &entry.facts));
    let content = (snapshot.version, BTreeSet::from_iter(entries));
    let mut text = serde_json::to_string(&content).expect("every key is text");
    if format > 1 {
        let History { start, times, records } = &snapshot.history;
        text += &format!("{} {}", matches!(start, Start::First(_)), start.version());
        text.extend(times.iter().map(time_line));
        text.extend(records.iter().map(record_line));
    }
    short_digest(&text)
}

fn kind(noun: Value<'_>) -> Option<EntryKind> {
    Some(EntryKind::ALL[noun.choice(&EntryKind::ALL.map(EntryKind::noun))?])
}

fn release_time(version: Value<'_>, time: Value<'_>) -> Option<(Version, String)> {
    Some(((VERSION.read)(version)?, time.line()?))
}

fn record(item: Value<'_>) -> Option<RecordedChange> {
    let fields =
        item.fields("a change", &["release", "change", "kind", "name", "fact", "from", "to", "waived", "breaking"])?;
    let text = |key| fields.optional(key).and_then(Value::scalar).map(str::to_owned);
    let change = fields.required("change")?;
    change.choice(&["added", "removed", "changed"])?;
    let edit = match change.scalar()? {
        "added" => RecordedEdit::Added,
        "removed" => RecordedEdit::Removed,
        _ => {
            RecordedEdit::Fact { fact: fields.required("fact")?.text()?.to_owned(), from: text("from"), to: text("to") }
        }
    };
    Some(RecordedChange {
        release: (VERSION.read)(fields.required("release")?)?,
        kind: kind(fields.required("kind")?)?,
        name: fields.required("name")?.text()?.to_owned(),
        edit,
        is_breaking: fields.optional("breaking").and_then(Value::boolean).unwrap_or(false),
        waived: text("waived"),
    })
}

fn entry(name: Value<'_>, facts: Value<'_>) -> LockEntry {
    let facts = facts.each_pair(|fact, value| Some((fact.text()?.to_owned(), value.scalar()?.to_owned())));
    LockEntry { facts: facts.into_iter().collect(), origin: Origin::from(name.place()) }
}
