//! A plan as the faults that `check` reports.

use std::io;
use std::path::Path;
use std::time::Duration;

use super::{Change, Plan, manifest};
use crate::diagnostic::{Diagnostic, MAX_FILE_MIB, read_file_at_most};

/// One edit makes a dozen files stale, and their diffs all say the same.
const MAX_DIFFS: usize = 3;

/// A wholly rewritten table would otherwise bury every other fault.
const MAX_DIFF_LINES: usize = 60;

impl Plan<'_> {
    /// One fault for each difference, with the `command` that mends it. The first few stale files have a diff.
    pub fn drift(&self, command: &str) -> Vec<Diagnostic> {
        let fault = |path: &str, state: &str| {
            let fault = Diagnostic::error(format!("{path} {state}"));
            fault.in_file(&self.folder.join(path)).help(format!("run `{command}`"))
        };
        let mut stale = 0;
        let describe = |change: &Change<'_>| match change {
            Change::Missing(file) => fault(&file.path, "is missing"),
            Change::Stale(file) => {
                stale += 1;
                let fault = fault(&file.path, "is stale");
                match (stale <= MAX_DIFFS).then(|| read_with_lf(&self.folder.join(&file.path))) {
                    Some(Ok(found)) => fault.diff(diff(&found, &file.text)),
                    _ => fault,
                }
            }
            Change::Orphaned(path) => fault(path, "is orphaned: it is no longer generated"),
        };
        let mut faults: Vec<_> = self.changes.iter().map(describe).collect();
        // The claim may differ: it holds a path, which a checkout under another name changes.
        if self.before.has_conflict {
            faults.push(fault(manifest::NAME, "has a merge conflict"));
        } else if faults.is_empty() && self.before.files != self.after.files {
            faults.push(fault(manifest::NAME, "is stale").diff(diff(&self.before.text(), &self.after.text())));
        }
        faults
    }
}

fn read_with_lf(path: &Path) -> io::Result<String> {
    Ok(String::from_utf8_lossy(&read_file_at_most(path, MAX_FILE_MIB)?).replace("\r\n", "\n"))
}

/// The start of a unified diff.
fn diff(found: &str, wanted: &str) -> String {
    let diff = similar::TextDiff::configure().timeout(Duration::from_secs(1)).diff_lines(found, wanted);
    let text = diff.unified_diff().context_radius(2).header("on disk", "generated").to_string();
    let shown: String = text.split_inclusive('\n').take(MAX_DIFF_LINES).collect();
    match text.lines().count().saturating_sub(MAX_DIFF_LINES) {
        0 => shown,
        more => format!("{shown}... and {more} more lines\n"),
    }
}
