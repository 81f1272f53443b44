//! Brings a folder in line with what the emitters returned. `check` makes the same [`Plan`] and does not apply it.
//!
//! ```
//! use hephkit_codegen::emit::{File, Output};
//! use hephkit_codegen::write::{Plan, Scope};
//!
//! let folder = tempfile::tempdir()?;
//! let outputs = [Output { target: "notes".into(), files: vec![File::new("a/b.txt", "Hello\n")] }];
//! Plan::new(folder.path(), &outputs, Scope::Everything)?.apply()?;
//! assert!(Plan::new(folder.path(), &outputs, Scope::Everything)?.changes().is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod apply;
mod compare;
#[cfg(feature = "cli")]
mod drift;
mod manifest;
mod nesting;
mod owner;
mod replace;
mod run_lock;
mod sifted;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use compare::{compare, in_the_way};
use manifest::Manifest;
pub(crate) use owner::Owner;
use rayon::prelude::*;
pub(crate) use replace::{link_chain, replace_file};
pub(crate) use run_lock::RunLock;
pub(crate) use sifted::Sifted;

use crate::diagnostic::{Diagnostic, Failure, shown};
use crate::emit::{File, Output};

/// The target that the site's files are listed under. `site` writes them and `generate` the rest, perhaps in one folder.
pub(crate) const SITE: &str = "site";

/// Whose leftover files a plan removes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// The outputs are all that the folder should hold, beside a site.
    Everything,
    /// The files of other targets stay as they are.
    GivenTargets,
}

/// What has to happen to one file.
#[derive(Debug)]
pub enum Change<'a> {
    /// It is not there.
    Missing(&'a File),
    /// It is there, with another text.
    Stale(&'a File),
    /// The generator wrote the file at this path, and no longer would.
    Orphaned(String),
}

impl Change<'_> {
    /// The file's path within the folder.
    pub fn path(&self) -> &str {
        match self {
            Self::Missing(file) | Self::Stale(file) => &file.path,
            Self::Orphaned(path) => path,
        }
    }
}

/// The difference between a folder and what it should hold. Making one writes nothing.
pub struct Plan<'a> {
    folder: PathBuf,
    changes: Vec<Change<'a>>,
    before: Manifest,
    after: Manifest,
}

/// An output, and the paths of any more files of it that are known to need no change.
type WithUnchanged<'a> = (&'a Output, &'a [String]);

impl<'a> Plan<'a> {
    /// Compares `outputs` with `folder`. It fails if applying them would touch what is not the generator's.
    ///
    /// The caller vouches that no other catalogue writes to `folder`.
    pub fn new(folder: &Path, outputs: &'a [Output], scope: Scope) -> Result<Self, Failure> {
        let before = Manifest::read(folder)?;
        let claims = before.claims.clone();
        let outputs: Vec<_> = outputs.iter().map(|output| (output, &[][..])).collect();
        Self::between(folder, &outputs, scope, before, claims)
    }

    /// As [`Plan::new`], but it fails if the folder is another catalogue's, and makes it `owner`'s.
    pub(crate) fn owned(owner: Owner<'_>, folder: &Path, outputs: &'a [Sifted], scope: Scope) -> Result<Self, Failure> {
        let before = Manifest::read(folder)?;
        let claim = owner.claim(folder, &before)?;
        let outputs: Vec<_> = outputs.iter().map(|sifted| (&sifted.rest, &sifted.unchanged[..])).collect();
        Self::between(folder, &outputs, scope, before, vec![claim])
    }

    fn between(
        folder: &Path,
        outputs: &[WithUnchanged<'a>],
        scope: Scope,
        before: Manifest,
        claims: Vec<owner::FolderClaim>,
    ) -> Result<Self, Failure> {
        if folder.join(manifest::NAME).is_symlink() {
            return Err(in_the_way(&folder.join(manifest::NAME), "this is a link"));
        }
        let after = Manifest { claims, files: next_list(&before, outputs, scope)?, has_conflict: false };
        let files: Vec<_> = outputs.iter().flat_map(|(output, _)| &output.files).collect();
        let orphans: Vec<_> =
            before.files.keys().map(String::as_str).filter(|path| !after.files.contains_key(*path)).collect();

        let paths = || outputs.iter().flat_map(paths_of);
        let unlisted = || paths().filter(|path| !before.files.contains_key(*path));
        let exists = folder.exists();
        let mut subfolders = BTreeSet::new();
        if exists {
            refuse_links(folder, folders_of(paths().chain(orphans.iter().copied())))?;
            subfolders = folders_of(unlisted().chain(orphans.iter().copied()));
        }
        let others = nesting::files_of_others(folder, &subfolders)?;
        if let Some((path, list)) = unlisted().find_map(|path| others.get_key_value(path)) {
            let fault = Diagnostic::error(format!("this file is another output folder's, listed in {}", shown(list)));
            return Err(fault
                .in_file(&folder.join(path))
                .help("choose another folder with `output` or `--out`")
                .into());
        }

        let mut changes = if exists {
            differences(folder, &files, &before)?
        } else {
            files.into_iter().map(Change::Missing).collect()
        };
        let is_file = |path: &&str| folder.join(path).symlink_metadata().is_ok_and(|found| found.is_file());
        let removable = orphans.into_iter().filter(is_file).filter(|path| !others.contains_key(*path));
        changes.extend(removable.map(|path| Change::Orphaned(path.to_owned())));
        changes.sort_by(|a, b| a.path().cmp(b.path()));
        Ok(Self { folder: folder.to_owned(), changes, before, after })
    }

    /// What differs, by path.
    pub fn changes(&self) -> &[Change<'a>] {
        &self.changes
    }
}

/// The files that the generator wrote to `folder`, if it is an output folder.
pub(crate) fn listed_files(folder: &Path) -> Result<Vec<PathBuf>, Failure> {
    Ok(Manifest::read(folder)?.files.keys().map(|path| folder.join(path)).collect())
}

/// The files that the folder's list has once `outputs` are written, each with its target.
fn next_list(
    before: &Manifest,
    outputs: &[WithUnchanged<'_>],
    scope: Scope,
) -> Result<BTreeMap<String, String>, Failure> {
    let is_given = |target: &str| outputs.iter().any(|(output, _)| output.target == target);
    let stays = |target: &str| !is_given(target) && (scope == Scope::GivenTargets || target == SITE);
    let staying = before.files.iter().filter(|(_, target)| stays(target));
    let mut list: BTreeMap<_, _> = staying.map(|(path, target)| (path.clone(), target.clone())).collect();
    for output in outputs {
        let target = &output.0.target;
        for path in paths_of(output) {
            // A file may pass from one of `generate`'s targets to another, but not to or from the site.
            let earlier = list.insert(path.to_owned(), target.clone());
            let rival = earlier.filter(|earlier| is_given(earlier) || earlier == SITE || target == SITE);
            let reason = match rival {
                Some(rival) if rival == *target => "it writes that file twice".to_owned(),
                Some(rival) => format!("`{rival}` writes that file"),
                None if manifest::is_inside(path) => continue,
                None => "that is no path within the folder".to_owned(),
            };
            let message = format!("the target `{target}` cannot write `{}`: {reason}", path.escape_debug());
            return Err(Diagnostic::error(message).help("each file needs its own path in the folder").into());
        }
    }
    Ok(list)
}

fn paths_of<'a>((output, unchanged): &WithUnchanged<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    output.files.iter().map(|file| &file.path).chain(*unchanged).map(String::as_str)
}

/// Fails with every file that is in the way, or with the first that cannot be read.
fn differences<'a>(folder: &Path, files: &[&'a File], list: &Manifest) -> Result<Vec<Change<'a>>, Failure> {
    let compared = files.par_iter().map(|file| compare(folder, file, list.files.contains_key(&file.path)));
    let mut changes = Vec::new();
    let mut faults = Vec::new();
    for outcome in compared.collect::<Vec<_>>() {
        match outcome {
            Ok(change) => changes.extend(change),
            Err(Failure::Invalid(foreign)) => faults.extend(foreign),
            Err(unreadable) => return Err(unreadable),
        }
    }
    Failure::unless_empty(faults).map(|()| changes)
}

/// Every folder on the way to any of `paths`.
fn folders_of<'a>(paths: impl Iterator<Item = &'a str>) -> BTreeSet<&'a str> {
    paths.flat_map(|path| path.match_indices('/').map(|(end, _)| &path[..end])).collect()
}

/// A linked folder on the way to a file would carry a write or a removal out of the output folder.
fn refuse_links(folder: &Path, subfolders: BTreeSet<&str>) -> Result<(), Failure> {
    let is_not_folder = |path: &PathBuf| path.symlink_metadata().is_ok_and(|found| !found.is_dir());
    let obstacle = subfolders.into_par_iter().map(|subfolder| folder.join(subfolder)).find_first(is_not_folder);
    obstacle.map_or(Ok(()), |path| Err(in_the_way(&path, "this is a file or a link, where a folder belongs")))
}
