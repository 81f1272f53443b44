//! How a command ends, and the exit code for each way.

use std::fmt::Display;
use std::io;
use std::process::ExitCode;

use crate::output::warn;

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
        self.0.lines().for_each(warn);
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
