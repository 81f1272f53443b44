//! What commands print, in the format that the user chose.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use serde_json::json;

use crate::diagnostic::{Diagnostic, Failure, Format, counted};

#[derive(Clone, Copy)]
pub(crate) struct Console {
    pub format: Format,
}

impl Console {
    /// Writes to standard output. A reader that has gone away changes nothing, the exit code included.
    pub fn print(self, text: &str) -> Result<(), Failure> {
        let mut stdout = io::stdout().lock();
        match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(Failure::io("write to", Path::new("standard output"), error))
            }
            _ => Ok(()),
        }
    }

    /// Reports success: the `changes` that were made, one a line, and then a `summary`.
    pub fn succeed(self, changes: &[String], summary: &str) -> Result<(), Failure> {
        self.succeed_despite(&[], changes, summary)
    }

    pub fn succeed_despite(self, warnings: &[Diagnostic], changes: &[String], summary: &str) -> Result<(), Failure> {
        const MAX_LISTED: usize = 200;
        if self.format == Format::Json {
            let report = json!({"changes": changes, "diagnostics": warnings, "ok": true, "summary": summary});
            return self.print(&format!("{report}\n"));
        }
        if !warnings.is_empty() {
            self.show(warnings, true);
        }
        // Only files that were written are left out of a long list. A removal is the user's last word of a file.
        let is_listed = |(index, change): &(usize, &String)| *index < MAX_LISTED || !change.starts_with("wrote ");
        let listed: Vec<_> = changes.iter().enumerate().filter(is_listed).collect();
        let mut text: String = listed.iter().map(|(_, change)| format!("{change}\n")).collect();
        if changes.len() > listed.len() {
            text += &format!("... and {} more written\n", changes.len() - listed.len());
        }
        self.print(&format!("{text}{summary}\n"))
    }

    /// Shows `diagnostics`. As JSON they are the whole report, so call this once.
    pub fn show(self, diagnostics: &[Diagnostic], ok: bool) {
        // There is nowhere left to report a failure to report.
        let _ = match self.format {
            Format::Json => self.print(&format!("{}\n", json!({"diagnostics": diagnostics, "ok": ok}))),
            Format::Github => {
                self.print(&diagnostics.iter().map(|fault| fault.annotation() + "\n").collect::<String>())
            }
            Format::Human => {
                let mut text: String = diagnostics.iter().map(|fault| fault.styled() + "\n\n").collect();
                if diagnostics.len() > 1 && !ok {
                    text += &format!("found {}\n", counted(diagnostics.len(), "fault"));
                }
                let _ = writeln!(anstream::stderr(), "{}", text.trim_end());
                Ok(())
            }
        };
    }

    pub fn fail(self, failure: &Failure) -> ExitCode {
        self.show(failure.diagnostics(), false);
        ExitCode::from(failure.exit_code())
    }
}
