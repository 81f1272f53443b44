//! Which project a command runs on.

use std::path::{Path, PathBuf};

use crate::Project;
use crate::diagnostic::{Diagnostic, Failure, shown};
use crate::model::Settings;

/// The project that `-C` names, or else the nearest one from `default` up, as cargo finds a package.
///
/// `-C` is taken at its word, or a mistyped name would run the command on another catalogue.
pub(super) fn existing_project(default: Project, named: Option<PathBuf>) -> Result<Project, Failure> {
    let Some(named) = named else {
        let root = project_above(default.root()).unwrap_or_else(|| default.root().to_owned());
        return Ok(default.at(root));
    };
    match project_above(&named) {
        // A folder with a spec/ of its own is a catalogue that lacks only its settings.
        Some(above) if !named.join("spec").is_dir() => {
            let fault = Diagnostic::error(format!("{} has no {}", name_of(&named), Settings::PATH));
            Err(Failure::Unusable(fault.help(format!("for the project above it, pass `-C {}`", name_of(&above)))))
        }
        _ => Ok(default.at(named)),
    }
}

/// Where `init` starts a project. One within another takes a `-C`, and cannot be in the other's spec/ or output.
pub(super) fn new_project(default: Project, named: Option<PathBuf>) -> Result<Project, Failure> {
    let is_named = named.is_some();
    let root = named.unwrap_or_else(|| default.root().to_owned());
    let Some(above) = project_above(&root) else { return Ok(default.at(root)) };

    let output = default.clone().at(&above).settings().map(|settings| settings.output);
    let holds_root = |folder: &str| match (above.join(folder).canonicalize(), root.canonicalize()) {
        (Ok(folder), Ok(root)) => root.starts_with(&folder) && !holds_project(&folder),
        _ => false,
    };
    let help = if holds_root("spec") || output.is_ok_and(|output| holds_root(&output)) {
        "this folder is that project's; start a new catalogue in another"
    } else if is_named {
        return Ok(default.at(root));
    } else {
        "to start a separate catalogue here all the same, pass `-C .`"
    };
    let fault = Diagnostic::error(format!("this folder is inside the project at {}", name_of(&above)));
    Err(Failure::Unusable(fault.in_file(&above.join(Settings::PATH)).help(help)))
}

/// The nearest project that `folder` is strictly inside of, unless it is one itself.
///
/// The path is `folder` and some `..`, so that the places in messages can be opened from the working directory.
fn project_above(folder: &Path) -> Option<PathBuf> {
    let levels = folder.canonicalize().ok()?.ancestors().position(holds_project)?;
    (levels > 0).then(|| folder.join(PathBuf::from_iter(vec![".."; levels])))
}

fn holds_project(folder: &Path) -> bool {
    folder.join(Settings::PATH).symlink_metadata().is_ok()
}

fn name_of(folder: &Path) -> String {
    Some(shown(folder)).filter(|name| !name.is_empty()).unwrap_or_else(|| ".".to_owned())
}
