//! `audit`.

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde_json::json;

use super::Console;
use crate::Project;
use crate::audit::{self, Filter, MAX_RECORDING_MIB, Report};
use crate::diagnostic::{Failure, Format, counted, read_at_most, read_file_at_most};

#[derive(clap::Args, Debug)]
pub struct Audit {
    /// The output of `curl -i`, a HAR file, or a ZIP archive that holds one; `-` is standard input
    #[arg(value_name = "FILE", required = true)]
    recordings: Vec<PathBuf>,
    /// Check only a HAR's requests to this host, such as api.acme.example or *.acme.example; may be repeated
    #[arg(long = "host", value_name = "HOST")]
    hosts: Vec<String>,
    /// Check only a HAR's requests to this path and those below it, such as /v1; may be repeated
    #[arg(long = "path", value_name = "PATH")]
    paths: Vec<String>,
}

impl Audit {
    /// The codes that were seen are reported whether or not the audit passes, so this gives the exit code itself.
    pub(super) fn run(self, project: &Project, console: Console) -> Result<ExitCode, Failure> {
        let catalogue = project.load()?;
        let mut audit = audit::Audit::new(&catalogue).with_filter(Filter { hosts: self.hosts, paths: self.paths });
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
        Ok(match report {
            Report { ok: true, .. } => ExitCode::SUCCESS,
            // The service is not at fault, and the recording cannot show that it is sound.
            Report { failed: 0, .. } => ExitCode::from(2),
            _ => ExitCode::FAILURE,
        })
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
    if !report.never_seen.is_empty() {
        text += &format!("Codes never seen:\n{}", wrapped(&report.never_seen));
    }
    let all = counted(report.responses, "response");
    let errors = counted(report.error_responses, "error response");
    text += &format!("{all}, {errors}, {} at fault", report.failed);
    if report.unread > 0 {
        text += &format!(", {} not recorded in full", report.unread);
    }
    if report.filtered_out > 0 {
        text += &format!("; the filter left out {}", report.filtered_out);
    }
    text + "\n"
}

/// Several codes to a line, since a catalogue may have thousands that a test run never meets.
fn wrapped(codes: &[&str]) -> String {
    const LINE_WIDTH: usize = 100;
    let width = codes.iter().map(|code| code.chars().count()).max().unwrap_or_default();
    let line = |codes: &[&str]| {
        let padded: String = codes.iter().map(|code| format!("  {code:width$}")).collect();
        format!("{}\n", padded.trim_end())
    };
    codes.chunks((LINE_WIDTH / (width + 2)).max(1)).map(line).collect()
}
