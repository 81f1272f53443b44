//! `changelog`.

use serde_json::json;

use super::Console;
use crate::diagnostic::{Failure, Format};
use crate::emit::markdown::escape;
use crate::{Project, permanence};

pub(super) fn run(project: &Project, console: Console) -> Result<(), Failure> {
    // Outside a project, this says so. The registries are not needed, and may be half edited.
    project.settings()?;
    console.print(&match (console.format, permanence::changelog(project)?) {
        (Format::Json, Some(changelog)) => format!("{}\n", json!(changelog)),
        (Format::Json, None) => format!("{}\n", json!({"releases": []})),
        (_, Some(changelog)) => changelog.markdown(escape),
        (_, None) => "Nothing has been released yet.\n".to_owned(),
    })
}
