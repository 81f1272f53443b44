//! Counts outcomes, prints the failures, and decides the exit code.

use std::fmt::{self, Display};
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use serde_json::Value;

#[derive(Default)]
pub struct Report {
    passed: usize,
    failed: usize,
    unreadable: bool,
    unwritable: Option<io::Error>,
}

impl Report {
    pub fn compare(&mut self, case: impl Display, expected: &Value, actual: &Value) {
        if expected == actual {
            self.passed += 1;
        } else {
            self.fail(case, format_args!("expected {expected}\n  actual   {actual}"));
        }
    }

    pub fn fail(&mut self, what: impl Display, why: impl Display) {
        self.failed += 1;
        self.print(format_args!("FAIL {what}\n  {why}"));
    }

    pub fn unreadable(&mut self, path: &Path, why: impl Display) {
        self.unreadable = true;
        self.fail(path.display(), format_args!("cannot be read: {why}"));
    }

    pub fn total(&self) -> usize {
        self.passed + self.failed
    }

    pub fn finish(mut self) -> ExitCode {
        let Self { passed, failed, .. } = self;
        self.print(format_args!("{passed} passed, {failed} failed"));
        if let Some(error) = self.unwritable {
            _ = writeln!(io::stderr(), "error: cannot write to standard output: {error}");
            return ExitCode::from(2);
        }
        ExitCode::from(if self.unreadable { 2 } else { u8::from(self.failed > 0) })
    }

    /// A closed pipe must not stop the run, whose exit code still has to be true.
    fn print(&mut self, line: fmt::Arguments<'_>) {
        match writeln!(io::stdout(), "{line}") {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => self.unwritable = Some(error),
            _ => {}
        }
    }
}
