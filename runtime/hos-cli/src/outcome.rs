//! How a command ends, and the exit code for each way.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use crate::output::printable;

/// What every command returns.
pub type Outcome = Result<Verdict, Failure>;

/// What a command found in input that it could read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Passed,
    Failed,
}

impl From<bool> for Verdict {
    fn from(passed: bool) -> Self {
        if passed { Self::Passed } else { Self::Failed }
    }
}

/// Wrong usage or unreadable input.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Failure(String);

impl Failure {
    pub fn new(message: impl Display) -> Self {
        Self(message.to_string())
    }

    /// Says it on standard error.
    pub fn report(&self) {
        // With standard error closed too, the exit code is all that is left to tell.
        let _ = self.0.lines().try_for_each(|line| writeln!(io::stderr(), "hos: {}", printable(line)));
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::new(error)
    }
}

pub fn exit_code(outcome: Outcome) -> ExitCode {
    match outcome {
        Ok(Verdict::Passed) => ExitCode::SUCCESS,
        Ok(Verdict::Failed) => ExitCode::from(1),
        Err(failure) => {
            failure.report();
            ExitCode::from(2)
        }
    }
}
