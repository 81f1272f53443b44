//! The changes since a release, as Markdown for a pull request.

use std::fmt::{self, Display};

use serde::Serialize;

use super::change::Change;
use super::rules::{Verdict, verdict};
use super::snapshot::Snapshot;
use crate::emit::markdown::escape;
use crate::model::{Version, Waiver};

#[derive(Serialize)]
pub(crate) struct Summary {
    released: Version,
    changes: Vec<Item>,
}

#[derive(Serialize)]
struct Item {
    kind: &'static str,
    name: String,
    markdown: String,
    breaking: bool,
    refused: bool,
    waived: Option<String>,
}

impl Summary {
    pub(super) fn new(released: &Snapshot, next: &Snapshot, waivers: &[Waiver]) -> Self {
        let item = |change: &Change<'_>| {
            let verdict = verdict(change, waivers);
            Item {
                kind: change.kind.noun(),
                name: change.name.to_owned(),
                markdown: change.describe(code_span),
                breaking: !matches!(verdict, Verdict::Compatible),
                refused: matches!(verdict, Verdict::Refused(_)),
                waived: if let Verdict::Waived(reason) = verdict { Some(reason.to_owned()) } else { None },
            }
        };
        let mut changes: Vec<_> = Change::between(released, next).iter().map(item).collect();
        changes.sort_by_key(|item| !item.breaking);
        Self { released: released.version, changes }
    }
}

impl Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "## Changes since {}\n\n", self.released)?;
        if self.changes.is_empty() {
            return writeln!(f, "None.");
        }
        for item in &self.changes {
            write!(f, "- {}: {}.", if item.breaking { "**Breaking**" } else { "Compatible" }, item.markdown)?;
            match &item.waived {
                Some(reason) => writeln!(f, " Waived: {}", escape(reason))?,
                None if item.refused => writeln!(f, " `check` refuses this.")?,
                None => writeln!(f)?,
            }
        }
        Ok(())
    }
}

/// Any text as inline code, which a pull request shows as it is and in which `@name` notifies nobody.
fn code_span(text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let (fence, padding) = ("`".repeat(longest_run + 1), if longest_run > 0 { " " } else { "" });
    format!("{fence}{padding}{}{padding}{fence}", text.replace('\n', " "))
}
