//! Which catalogue an output folder belongs to. A second one is refused, or each would remove the other's files.

use std::fmt::{self, Display};
use std::fs;
use std::path::{Component, Path, PathBuf};

use super::manifest::{self, Manifest};
use crate::Project;
use crate::diagnostic::{Diagnostic, Failure, shown};
use crate::model::{Catalogue, Settings};

/// The line of a folder's list that names its catalogue.
///
/// Neither half would do alone. The parts of a split catalogue share a prefix and a type base, and two checkouts may
/// be at one path in turn.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct FolderClaim {
    /// The prefix and the type base.
    identity: String,
    /// The project's root, from the folder.
    root: String,
}

impl FolderClaim {
    pub fn parse(line: &str) -> Option<Self> {
        let (identity, root) = line.strip_prefix("catalogue ")?.split_once(" in ")?;
        Some(Self { identity: identity.to_owned(), root: root.to_owned() })
    }

    fn is_within_its_project(&self) -> bool {
        self.root.split('/').all(|name| matches!(name, "." | ".."))
    }
}

impl Display for FolderClaim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "catalogue {} in {}", self.identity, self.root)
    }
}

/// A catalogue that is about to write.
#[derive(Clone, Copy)]
pub(crate) struct Owner<'a> {
    pub project: &'a Project,
    pub catalogue: &'a Catalogue,
}

impl Owner<'_> {
    /// Its claim to `folder`, unless the list there is another catalogue's.
    pub(super) fn claim(self, folder: &Path, list: &Manifest) -> Result<FolderClaim, Failure> {
        let settings = &self.catalogue.settings;
        let real_folder = real_path(folder);
        let real_root = real_path(self.project.root());
        // A run holds the lock on spec/ already, and would wait for itself.
        if real_folder == real_path(&super::run_lock::spec_folder(self.project)) {
            return Err(Diagnostic::error("spec/ cannot be the output folder").help("choose another folder").into());
        }
        let own = FolderClaim {
            identity: format!("{} {}", settings.prefix, settings.type_base),
            root: path_between(&real_folder, &real_root),
        };
        let is_own = |found: &FolderClaim| match (found.identity == own.identity, found.root == own.root) {
            (true, true) => true,
            // The prefix or the type base was edited.
            (false, true) => own.is_within_its_project(),
            // The project or the folder was moved, unless a project is still at the old place.
            (true, false) => {
                let old_root = real_path(&real_folder.join(&found.root));
                old_root == real_root || !old_root.join(Settings::PATH).exists()
            }
            (false, false) => false,
        };
        let other = match list.claims.first() {
            Some(other) if !list.claims.iter().any(is_own) => {
                format!("the catalogue {} in {}", other.identity, shown(&real_path(&real_folder.join(&other.root))))
            }
            None if !own.is_within_its_project() && !self.is_named_in(folder, list) => "another catalogue".to_owned(),
            _ => return Ok(own),
        };
        let fault = Diagnostic::error(format!("refusing to write to {}: it belongs to {other}", shown(folder)));
        let help = format!(
            "give each catalogue a folder of its own; or, to hand this one over with its files, make this the one \
             `catalogue` line of the list:\n{own}"
        );
        Err(fault.in_file(&folder.join(manifest::NAME)).help(help).into())
    }

    /// A list in format 1 names no catalogue, so its files must show whose they are.
    fn is_named_in(self, folder: &Path, list: &Manifest) -> bool {
        let settings = &self.catalogue.settings;
        let mut marks = vec![format!("registries of {}.", settings.name)];
        if self.catalogue.errors.is_empty() {
            marks.push(settings.name.clone());
            marks.extend(self.catalogue.attributes.iter().map(|attribute| attribute.name.clone()).take(1));
        } else {
            marks.push(format!("{}{}-", settings.type_base, settings.prefix));
        }
        // The editors' schemas are the same for every catalogue.
        let telling = list.files.iter().filter(|(_, target)| *target != "schemas");
        let mut texts = telling.filter_map(|(path, _)| fs::read_to_string(folder.join(path)).ok()).peekable();
        texts.peek().is_none() || texts.any(|text| marks.iter().any(|mark| text.contains(mark)))
    }
}

/// `path` from the root and without links, whether or not all of it exists.
pub(super) fn real_path(path: &Path) -> PathBuf {
    let mut real = if path.is_absolute() { PathBuf::new() } else { std::env::current_dir().unwrap_or_default() };
    for part in path.components() {
        if part == Component::ParentDir {
            real.pop();
        } else {
            real.push(part);
            real = real.canonicalize().unwrap_or(real);
        }
    }
    real
}

/// The way from one real path to another, on one line and with `/` between names.
pub(super) fn path_between(from: &Path, to: &Path) -> String {
    let shared = from.iter().zip(to).take_while(|(from, to)| from == to).count();
    let up = from.iter().skip(shared).map(|_| "..".to_owned());
    let down = to.iter().skip(shared).map(|name| name.to_string_lossy().replace(char::is_control, "?"));
    let names: Vec<_> = up.chain(down).collect();
    if names.is_empty() { ".".to_owned() } else { names.join("/") }
}
