//! Makes one lock of two, after each side of a merge has released.

use std::collections::BTreeSet;

use super::change::{Change, Edit};
use super::history::History;
use super::lock;
use super::rules::{Verdict, verdict};
use super::snapshot::{EntryKind, LockEntry, Snapshot};
use crate::diagnostic::{Diagnostic, Failure, Source};
use crate::model::Version;

/// The locks of a merge.
pub(crate) struct Sides {
    /// The lock that both came from, if that is known.
    pub base: Option<Source>,
    pub ours: Source,
    pub theirs: Source,
    /// False for sides cut from conflict markers. Each has what git merged from the other, and so a wrong checksum.
    pub are_whole: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Ours,
    Theirs,
}

pub(crate) struct Joined {
    pub text: String,
    /// Ours and theirs.
    pub versions: [Version; 2],
    /// Each released fact that was given up for the preferred side's.
    pub overruled: Vec<String>,
}

/// A lock with everything that either side released, at the higher version.
///
/// It fails where both released one entry in ways that cannot both stand, unless one side is preferred.
pub(crate) fn join(sides: &Sides, prefer: Option<Side>, command: &str) -> Result<Joined, Failure> {
    let parse = |source| if sides.are_whole { lock::parse(source) } else { lock::parse_unverified(source) };
    let base = sides.base.as_ref().map(parse).transpose()?;
    let ours = parse(&sides.ours)?;
    let theirs = parse(&sides.theirs)?;
    let mut merge =
        Merge { base: base.as_ref(), ours: &ours, theirs: &theirs, prefer, faults: Vec::new(), overruled: Vec::new() };

    let mut joined = ours.clone();
    joined.version = ours.version.max(theirs.version);
    joined.history = History::joined(&ours, &theirs);
    let keys: BTreeSet<_> = ours.entries.keys().chain(theirs.entries.keys()).collect();
    joined.entries = keys.into_iter().filter_map(|key| Some((key.clone(), merge.entry(key)?))).collect();
    Failure::unless_empty(merge.faults)?;
    let text = lock::text(&joined, command);
    Ok(Joined { text, versions: [ours.version, theirs.version], overruled: merge.overruled })
}

struct Merge<'a> {
    base: Option<&'a Snapshot>,
    ours: &'a Snapshot,
    theirs: &'a Snapshot,
    prefer: Option<Side>,
    faults: Vec<Diagnostic>,
    overruled: Vec<String>,
}

impl<'a> Merge<'a> {
    fn entry(&mut self, key: &'a (EntryKind, String)) -> Option<LockEntry> {
        let original = self.base.and_then(|base| base.entries.get(key));
        let (ours, theirs) = match (self.ours.entries.get(key), self.theirs.entries.get(key)) {
            (Some(ours), Some(theirs)) => (ours, theirs),
            (ours, theirs) => {
                // A release can drop only these kinds. Any other that one side lacks was lost, and is put back.
                let was_dropped = original.is_some()
                    && matches!(key.0, EntryKind::Currency | EntryKind::Attribute | EntryKind::IncludedCode);
                return ours.or(theirs).filter(|_| !was_dropped).cloned();
            }
        };
        let mut joined = ours.clone();
        for fact in BTreeSet::from_iter(ours.facts.keys().chain(theirs.facts.keys())) {
            if ours.fact(fact) != theirs.fact(fact) && self.winner(key, fact, original, [ours, theirs]) == Side::Theirs
            {
                match theirs.fact(fact) {
                    Some(value) => joined.facts.insert(fact.clone(), value.to_owned()),
                    None => joined.facts.remove(fact),
                };
            }
        }
        Some(joined)
    }

    /// Whose value of a fact stands: the side that changed it, or else the one that a release could lead to.
    fn winner(
        &mut self,
        key: &'a (EntryKind, String),
        fact: &'a str,
        original: Option<&LockEntry>,
        both: [&'a LockEntry; 2],
    ) -> Side {
        let [ours, theirs] = both.map(|entry| entry.fact(fact));
        match original.map(|entry| entry.fact(fact)) {
            Some(original) if original == ours => return Side::Theirs,
            Some(original) if original == theirs => return Side::Ours,
            _ => {}
        }
        let change = |released, next, from, to| Change {
            kind: key.0,
            name: &key.1,
            edit: Edit::Fact { fact, from, to },
            released,
            next,
        };
        let to_theirs = change(self.ours, self.theirs, ours, theirs);
        let to_ours = change(self.theirs, self.ours, theirs, ours);
        let is_allowed = |change| !matches!(verdict(change, &[]), Verdict::Refused(_));
        match (is_allowed(&to_ours), is_allowed(&to_theirs), self.prefer) {
            (true, true, _) if self.theirs.version > self.ours.version => Side::Theirs,
            (true, _, _) => Side::Ours,
            (false, true, _) => Side::Theirs,
            (false, false, Some(side)) => {
                let forced = if side == Side::Ours { &to_ours } else { &to_theirs };
                self.overruled.push(format!("breaking: {}", forced.describe(|text| format!("`{text}`"))));
                side
            }
            (false, false, None) => {
                let label = |value: Option<&str>, side: &Snapshot| {
                    format!("{} in {}", value.map_or("absent".to_owned(), |value| format!("`{value}`")), side.version)
                };
                let fault = Diagnostic::error(format!(
                    "the two sides released the {} `{}` with a different `{fact}`",
                    key.0.noun(),
                    key.1
                ))
                .at(both[0].origin.entry(), label(ours, self.ours))
                .at(both[1].origin.entry(), label(theirs, self.theirs));
                self.faults.push(
                    fault.help("the callers of one must change: choose with `--prefer ours` or `--prefer theirs`"),
                );
                Side::Ours
            }
        }
    }
}
