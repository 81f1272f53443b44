//! `audit`.

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde_json::json;

use super::Console;
use crate::Project;
use crate::audit::{self, Report};
use crate::diagnostic::{Failure, Format, counted, read_at_most, read_file_at_most};

/// A browser's HAR holds every script and image of a session.
const MAX_RECORDING_MIB: u64 = 1024;

#[derive(clap::Args, Debug)]
pub struct Audit {
    /// The output of `curl -i`, or a HAR file; `-` is standard input
    #[arg(value_name = "FILE", required = true)]
    recordings: Vec<PathBuf>,
}

impl Audit {
    /// The codes that were seen are reported whether or not the audit passes, so this gives the exit code itself.
    pub(super) fn run(self, project: &Project, console: Console) -> Result<ExitCode, Failure> {
        let catalogue = project.load()?;
        let mut audit = audit::Audit::new(&catalogue);
        for path in &self.recordings {
            let (label, bytes) = match path.to_str() {
                Some("-") => (Path::new("<stdin>"), read_at_most(io::stdin(), MAX_RECORDING_MIB)),
                _ => (path.as_path(), read_file_at_most(path, MAX_RECORDING_MIB)),
            };
            audit.add(label, &bytes.map_err(|error| Failure::io("read", label, error))?)?;
        }
        let report = audit.finish();
        if console.format == Format::Json {
            console.print(&format!("{}\n", json!(report)))?;
        } else {
            if !report.diagnostics.is_empty() {
                console.show(&report.diagnostics, true);
            }
            console.print(&summary(&report))?;
        }
        Ok(if report.ok { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

fn summary(report: &Report<'_>) -> String {
    const LONGEST_CODE: usize = 40;
    let shown = |code: &str| code.escape_debug().take(LONGEST_CODE).collect::<String>();
    let width = report.seen.iter().map(|seen| shown(&seen.code).chars().count()).max().unwrap_or_default();
    let mut text = String::from(if report.seen.is_empty() { "" } else { "Codes seen:\n" });
    for seen in &report.seen {
        let title = seen.title.unwrap_or("(not registered)");
        let retired = if seen.retired { " (retired)" } else { "" };
        text += &format!("{:>6}  {:width$}  {title}{retired}\n", seen.count, shown(&seen.code));
    }
    let (all, errors) = (counted(report.responses, "response"), counted(report.error_responses, "error response"));
    text + &format!("{all}, {errors}, {} at fault\n", report.failed)
}
