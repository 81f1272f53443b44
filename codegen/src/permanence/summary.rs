//! The changes since a release, as Markdown for a pull request.

use std::collections::BTreeMap;

use serde::Serialize;

use super::change::{Change, Edit};
use super::rules::{Verdict, verdict};
use super::snapshot::{EntryKind, Snapshot};
use crate::model::{Version, Waiver};

#[derive(Serialize)]
pub(crate) struct Summary {
    released: Option<Version>,
    /// The git revision that the changes are from, where they are not from the release.
    #[serde(skip_serializing_if = "Option::is_none")]
    against: Option<String>,
    changes: Vec<Item>,
}

#[derive(Serialize)]
pub(crate) struct Item {
    pub kind: &'static str,
    pub name: String,
    pub markdown: String,
    pub breaking: bool,
    pub refused: bool,
    pub waived: Option<String>,
}

impl Summary {
    pub(super) fn new(released: &Snapshot, next: &Snapshot, waivers: &[Waiver]) -> Self {
        let changes = Change::between(released, next);
        let items = changes.iter().map(|change| Item::new(change, &verdict(change, waivers)));
        Self { released: Some(released.version), against: None, changes: breaking_first(items) }
    }

    /// The changes from `base`, the catalogue at the revision `name`. Only one that departs from `released` is refused.
    pub(super) fn of_branch(
        name: &str,
        base: &Snapshot,
        released: Option<&Snapshot>,
        next: &Snapshot,
        waivers: &[Waiver],
    ) -> Self {
        fn subject<'a>(change: &Change<'a>) -> (EntryKind, &'a str, Option<&'a str>) {
            (change.kind, change.name, if let Edit::Fact { fact, .. } = change.edit { Some(fact) } else { None })
        }
        let since_release = released.map(|released| Change::between(released, next)).unwrap_or_default();
        let since_release: BTreeMap<_, _> = since_release.iter().map(|change| (subject(change), change)).collect();
        let item = |change| {
            let at_the_gate = since_release.get(&subject(change)).map(|change| verdict(change, waivers));
            let verdict = match (at_the_gate, verdict(change, waivers)) {
                (Some(at_the_gate @ (Verdict::Refused(_) | Verdict::Waived(_))), _) => at_the_gate,
                (_, Verdict::Refused(_)) => Verdict::Breaking,
                (_, own) => own,
            };
            Item::new(change, &verdict)
        };
        let changes = breaking_first(Change::between(base, next).iter().map(item));
        Self { released: released.map(|released| released.version), against: Some(name.to_owned()), changes }
    }

    /// `escape` makes plain text safe in Markdown.
    pub fn markdown(&self, escape: fn(&str) -> String) -> String {
        let since = self.against.as_deref().map(code_span).or(self.released.map(|version| version.to_string()));
        let lines = String::from_iter(self.changes.iter().map(|item| item.markdown_line(escape)));
        format!(
            "## Changes since {}\n\n{}",
            since.unwrap_or_default(),
            if lines.is_empty() { "None.\n" } else { &lines }
        )
    }
}

impl Item {
    fn new(change: &Change<'_>, verdict: &Verdict<'_>) -> Self {
        Self {
            kind: change.kind.noun(),
            name: change.name.to_owned(),
            markdown: change.describe(code_span),
            breaking: !matches!(verdict, Verdict::Compatible),
            refused: matches!(verdict, Verdict::Refused(_)),
            waived: if let Verdict::Waived(reason) = verdict { Some((*reason).to_owned()) } else { None },
        }
    }

    pub fn markdown_line(&self, escape: fn(&str) -> String) -> String {
        let remark = match &self.waived {
            Some(reason) => format!(" Waived: {}", escape(reason)),
            None if self.refused => " `check` refuses this.".to_owned(),
            None => String::new(),
        };
        format!("- {}: {}.{remark}\n", if self.breaking { "**Breaking**" } else { "Compatible" }, self.markdown)
    }
}

fn breaking_first(items: impl Iterator<Item = Item>) -> Vec<Item> {
    let mut items: Vec<_> = items.collect();
    items.sort_by_key(|item| !item.breaking);
    items
}

/// Any text as inline code, which a pull request shows as it is and in which `@name` notifies nobody.
pub(super) fn code_span(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let padding = if longest_run > 0 { " " } else { "" };
    format!("{fence}{padding}{}{padding}{fence}", text.replace('\n', " "))
}
