//! `diff`.

use std::path::PathBuf;

use serde_json::json;

use super::Console;
use crate::diagnostic::{Failure, Format};
use crate::{Project, permanence};

#[derive(clap::Args, Debug)]
pub struct Diff {
    /// Compare with this lock [default: spec/released.lock]
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
}

impl Diff {
    pub(super) fn run(self, project: &Project, console: Console) -> Result<(), Failure> {
        let summary = permanence::diff(project, &project.load()?, self.against.as_deref())?;
        console.print(&match (console.format, summary) {
            (Format::Json, Some(summary)) => format!("{}\n", json!(summary)),
            (Format::Json, None) => format!("{}\n", json!({"changes": [], "released": null})),
            (_, Some(summary)) => summary.to_string(),
            (_, None) => "Nothing has been released yet.\n".to_owned(),
        })
    }
}
