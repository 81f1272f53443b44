//! `import`.

use std::path::PathBuf;
use std::process::ExitCode;

use serde_json::json;

use super::Console;
use crate::Project;
use crate::diagnostic::{Diagnostic, Failure, Format, counted};
use crate::import::{self, Changes, ImportReport, Options};
use crate::init::{self, Request};
use crate::model::Settings;
use crate::write::RunLock;

#[derive(clap::Args, Debug)]
pub struct Import {
    /// A CSV, JSON, YAML or OpenAPI file of error codes, or a folder of OpenTelemetry's conventions
    path: PathBuf,
    /// Change `code_pattern` and `body` to admit the new codes, although the catalogue has entries
    #[arg(long)]
    loosen: bool,
    /// Read codes that are all digits as text, in CSV and in the keys of a map
    #[arg(long)]
    text_codes: bool,
    /// The registry file to add to, from the folder that holds spec/
    #[arg(long, value_name = "FILE")]
    into: Option<String>,
    /// As for `init`, where there are no settings yet
    #[arg(long)]
    prefix: Option<String>,
    /// As for `init`, where there are no settings yet
    #[arg(long, value_name = "URI")]
    type_base: Option<String>,
}

impl Import {
    pub(super) fn run(self, project: &Project, console: Console) -> Result<ExitCode, Failure> {
        let _turn = RunLock::exclusive(project)?;
        let root = project.root();
        let mut changes = if root.join(Settings::PATH).symlink_metadata().is_ok() {
            Changes::new(project)
        } else {
            let prefix = self.prefix.as_deref();
            init::start(
                project,
                &Request { prefix, type_base: self.type_base.as_deref(), kit: None, is_for_import: true },
            )?
        };
        // Naming the project itself asks only for its registries to be adopted.
        let path = self.path.canonicalize().ok();
        let is_adoption = changes.paths().next().is_some()
            && path.is_some()
            && [root.to_owned(), root.join("spec")].iter().any(|own| own.canonicalize().ok() == path);
        if is_adoption {
            return super::init::finish(&changes, console);
        }
        let options = Options { loosen: self.loosen, text_codes: self.text_codes, into: self.into };
        let outcome = import::run(&mut changes, &self.path, &options)?;
        finish(&changes, outcome, console)
    }
}

/// Writes and reports. The rows that are sound are imported even if others are not, so this gives the exit code itself.
pub(super) fn finish(changes: &Changes<'_>, outcome: ImportReport, console: Console) -> Result<ExitCode, Failure> {
    // A new catalogue with nothing in it would only be in the way of the next try.
    let is_written = outcome.imported + outcome.unchanged > 0;
    if is_written {
        changes.write()?;
    }
    let left_out = outcome.left_out();
    let mut summary = format!("imported {} of {}", outcome.imported, counted(outcome.found, outcome.noun));
    if outcome.unchanged > 0 {
        summary += &format!("; {} already registered", outcome.unchanged);
    }
    if left_out > 0 {
        summary += &format!("; {left_out} left out, to mend in the source and import again");
    } else if outcome.imported > 0 {
        summary += "; now run `hephgen generate`";
    }

    let ok = outcome.faults.is_empty();
    let written = changes.paths().filter(|_| is_written).map(|path| format!("wrote {path}"));
    let lines: Vec<_> = outcome.notes.iter().map(|note| note.replace(char::is_control, " ")).chain(written).collect();
    let diagnostics: Vec<Diagnostic> = outcome.faults.into_iter().chain(outcome.warnings).collect();
    if console.format == Format::Json {
        let report = json!({
            "changes": lines,
            "diagnostics": diagnostics,
            "found": outcome.found,
            "imported": outcome.imported,
            "left_out": left_out,
            "ok": ok,
            "summary": summary,
            "unchanged": outcome.unchanged,
        });
        console.print(&format!("{report}\n"))?;
    } else {
        if !diagnostics.is_empty() {
            console.show(&diagnostics, true);
        }
        console.succeed(&lines, &summary)?;
    }
    Ok(if ok { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
