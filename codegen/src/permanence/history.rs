//! What each release changed.

use std::collections::{BTreeMap, BTreeSet};

use super::change::{Change, Edit};
use super::rules::{Verdict, verdict};
use super::snapshot::{EntryKind, PROSE, Snapshot};
use crate::model::{Version, Waiver};

/// The changes of every release after the one that it starts from.
#[derive(Clone)]
pub(super) struct History {
    pub start: Start,
    /// When each release was made, in RFC 3339 and UTC. A lock of format 1 did not say.
    pub times: BTreeMap<Version, String>,
    pub records: BTreeSet<RecordedChange>,
}

/// The earliest release that a lock knows. Every entry that no record adds was in it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Start {
    /// The catalogue's first release.
    First(Version),
    /// The last release in a lock of format 1, which kept no history.
    After(Version),
}

/// One change in one release.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct RecordedChange {
    pub release: Version,
    pub kind: EntryKind,
    pub name: String,
    pub edit: RecordedEdit,
    pub is_breaking: bool,
    /// The reason of the waiver that let it through.
    pub waived: Option<String>,
}

/// An [`Edit`] that needs no snapshot.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum RecordedEdit {
    Added,
    Removed,
    Fact { fact: String, from: Option<String>, to: Option<String> },
}

impl Start {
    pub fn version(self) -> Version {
        let (Self::First(version) | Self::After(version)) = self;
        version
    }
}

impl History {
    pub fn starting(start: Start) -> Self {
        Self { start, times: BTreeMap::new(), records: BTreeSet::new() }
    }

    /// That of `released`, and then what `next` changes.
    pub fn continued(released: &Snapshot, next: &Snapshot, waivers: &[Waiver]) -> Self {
        let mut history = released.history.clone();
        history
            .records
            .extend(Change::between(released, next).iter().map(|change| RecordedChange::of(change, waivers)));
        history
    }

    /// The earliest release that `earlier` knows more of than this does.
    pub fn first_forgotten(&self, earlier: &Self) -> Option<Version> {
        let start = Some(earlier.start.version()).filter(|start| *start < self.start.version());
        start.or_else(|| earlier.records.difference(&self.records).next().map(|record| record.release))
    }

    /// Both histories as one, after each side of a merge has released.
    pub fn joined(ours: &Snapshot, theirs: &Snapshot) -> Self {
        let mut sides = [ours, theirs];
        sides.sort_by_key(|side| side.history.start.version());
        let [earlier, later] = sides;
        let mut history = earlier.history.clone();
        history.records.extend(later.history.records.iter().cloned());
        history.times.extend(later.history.times.clone());

        // What only the later side started with would otherwise seem to date from the earlier side's start.
        let release = later.history.start.version();
        if release > history.start.version() {
            let is_addition = |record: &&RecordedChange| record.edit == RecordedEdit::Added;
            let added = later.history.records.iter().filter(is_addition);
            let added = BTreeSet::from_iter(added.map(|record| (record.kind, record.name.as_str())));
            let changes = Change::between(earlier, later);
            let undated = changes
                .iter()
                .filter(|change| matches!(change.edit, Edit::Added(_)) && !added.contains(&(change.kind, change.name)));
            history.records.extend(undated.map(|change| RecordedChange { release, ..RecordedChange::of(change, &[]) }));
        }
        history
    }
}

impl RecordedChange {
    fn of(change: &Change<'_>, waivers: &[Waiver]) -> Self {
        let verdict = verdict(change, waivers);
        Self {
            release: change.next.version,
            kind: change.kind,
            name: change.name.to_owned(),
            edit: change.edit.into(),
            is_breaking: !matches!(verdict, Verdict::Compatible),
            waived: if let Verdict::Waived(reason) = verdict { Some(reason.to_owned()) } else { None },
        }
    }
}

impl From<Edit<'_>> for RecordedEdit {
    fn from(edit: Edit<'_>) -> Self {
        match edit {
            Edit::Added(_) => Self::Added,
            Edit::Removed => Self::Removed,
            // The digests of prose would tell a reader nothing.
            Edit::Fact { fact, .. } if PROSE.contains(&fact) => Self::Fact { fact: fact.into(), from: None, to: None },
            Edit::Fact { fact, from, to } => {
                Self::Fact { fact: fact.into(), from: from.map(str::to_owned), to: to.map(str::to_owned) }
            }
        }
    }
}

impl RecordedEdit {
    /// A sentence without its capital and full stop. `show` marks up the users' text in it.
    pub fn describe(&self, kind: EntryKind, name: &str, show: impl Fn(&str) -> String) -> String {
        let entry = format!("the {} {}", kind.noun(), show(name));
        let (fact, from, to) = match self {
            Self::Added => return format!("{entry} was added"),
            Self::Removed => return format!("{entry} was removed"),
            Self::Fact { fact, from, to } => (fact.as_str(), from, to),
        };
        let subject = if kind == EntryKind::Setting { entry.clone() } else { format!("`{fact}` of {entry}") };
        match (fact, from, to) {
            _ if PROSE.contains(&fact) => format!("{subject} was reworded"),
            ("code", _, Some(_)) => format!("{entry} was text, and is now a number"),
            ("code", _, None) => format!("{entry} was a number, and is now text"),
            ("retired", None, Some(version)) => format!("{entry} was retired in {version}"),
            ("retired", Some(_), None) => format!("{entry} was retired, and is live again"),
            ("replaced_by", _, Some(successor)) => format!("{entry} is replaced by {}", show(successor)),
            (_, Some(from), Some(to)) => format!("{subject} changed from {} to {}", show(from), show(to)),
            (_, None, Some(to)) => format!("{subject} was set to {}", show(to)),
            (_, _, None) => format!("{subject} was removed"),
        }
    }
}
