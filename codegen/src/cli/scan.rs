//! `scan`.

use std::path::PathBuf;
use std::process::ExitCode;

use serde_json::json;

use super::Console;
use crate::diagnostic::{Diagnostic, Failure, Format, counted, listed};
use crate::model::ErrorEntry;
use crate::{Project, scan};

/// More unused codes than this are one warning in a terminal, where they would bury the rest.
const MAX_UNUSED_SHOWN_SINGLY: usize = 10;

#[derive(clap::Args, Debug)]
pub struct Scan {
    /// Files and folders to read [default: the project's root]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Also fail on a retired code in use, and on a live one that is not
    #[arg(long)]
    strict: bool,
}

impl Scan {
    /// What was found is reported whether or not the scan passes, so this gives the exit code itself.
    pub(super) fn run(self, project: &Project, console: Console) -> Result<ExitCode, Failure> {
        let catalogue = project.load()?;
        let paths = if self.paths.is_empty() { vec![project.root().to_owned()] } else { self.paths };
        let findings = scan::scan(project, &catalogue, &paths)?;

        let unknown = findings.unknown.len();
        let retired = findings.retired.len();
        let unused = findings.unused.len();
        let ok = unknown == 0 && (!self.strict || retired + unused == 0);
        let summary =
            format!("{}: {unknown} unknown, {retired} retired, {unused} unused", counted(findings.files, "file"));

        let warnings = unused_warnings(&findings.unused, console.format).into_iter().chain(findings.retired);
        let warnings = warnings.map(|warning| if self.strict { warning.into_error() } else { warning });
        let diagnostics: Vec<_> = warnings.chain(findings.unknown).collect();
        if console.format == Format::Json {
            let unused: Vec<_> = findings.unused.iter().map(|entry| entry.code_json()).collect();
            let report = json!({"diagnostics": diagnostics, "files": findings.files, "ok": ok, "summary": summary, "unused": unused});
            console.print(&format!("{report}\n"))?;
        } else {
            if !diagnostics.is_empty() {
                console.show(&diagnostics, true);
            }
            console.print(&format!("{summary}\n"))?;
        }
        Ok(if ok { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

fn unused_warnings(unused: &[&ErrorEntry], format: Format) -> Vec<Diagnostic> {
    const HELP: &str = "retire what no service sends, or scan the source of the one that does";
    if format == Format::Human && unused.len() > MAX_UNUSED_SHOWN_SINGLY {
        let codes = listed(unused.iter().map(|entry| entry.code.as_str()));
        return vec![Diagnostic::warning(format!("{} codes are unused: {codes}", unused.len())).help(HELP)];
    }
    let warning = |entry: &&ErrorEntry| {
        Diagnostic::warning(format!("`{}` is unused", entry.code)).at(entry.origin.key("code"), "").help(HELP)
    };
    unused.iter().map(warning).collect()
}
