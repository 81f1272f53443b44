//! Carries out a plan, in an order that leaves a folder that the next run can mend wherever this one stops.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use rayon::prelude::*;

use super::manifest::{self, Manifest};
use super::replace::copy_access;
use super::{Change, Plan, RunLock};
use crate::diagnostic::{Diagnostic, Failure, listed, shown};

/// A file's next text is written here and then renamed, so that all the drafts of a killed run are in one known place.
const STAGING: &str = ".hephgen-staging";

impl Plan<'_> {
    /// Writes and removes what differs. Other files are not touched.
    ///
    /// It fails if another run has changed which files the folder holds since the plan was made.
    pub fn apply(&self) -> Result<(), Failure> {
        let staging = self.folder.join(STAGING);
        if self.changes.is_empty() && self.before == self.after && staging.symlink_metadata().is_err() {
            return Ok(());
        }
        create_folder(&self.folder)?;
        let _turn = RunLock::on_folder(&self.folder);
        if Manifest::read(&self.folder)? != self.before {
            let fault = Diagnostic::error(format!("another run has just written to {}", shown(&self.folder)));
            return Err(fault.help("run this again; two catalogues need two folders").into());
        }
        remove_staging(&staging)?;
        create_folder(&staging)?;
        // Also after a failure, which on a full disk leaves half a file there.
        self.carry_out(&staging).and(remove_staging(&staging))
    }

    fn carry_out(&self, staging: &Path) -> Result<(), Failure> {
        // New files are listed before they are written, and orphans are struck off only once they are gone.
        let mut both = self.after.clone();
        for (path, target) in &self.before.files {
            if !both.files.contains_key(path) {
                both.files.insert(path.clone(), target.clone());
            }
        }
        let list = self.folder.join(manifest::NAME);
        if both != self.before {
            replace(&staging.join("list"), &list, &both.text())?;
        }
        self.write_files(staging)?;
        self.remove_orphans()?;
        if both != self.after {
            replace(&staging.join("list"), &list, &self.after.text())?;
        }
        Ok(())
    }

    fn write_files(&self, staging: &Path) -> Result<(), Failure> {
        let missing = self.changes.iter().filter(|change| matches!(change, Change::Missing(_)));
        let parents: BTreeSet<_> = missing.filter_map(|change| Some(change.path().rsplit_once('/')?.0)).collect();
        parents.into_par_iter().try_for_each(|parent| create_folder(&self.folder.join(parent)))?;

        // Each thread stages in a folder of its own, because creating a file locks its folder.
        let share = self.changes.len().div_ceil(rayon::current_num_threads()).max(1);
        self.changes.par_chunks(share).enumerate().try_for_each(|(index, changes)| {
            let own = staging.join(index.to_string());
            create_folder(&own)?;
            changes.iter().try_for_each(|change| match change {
                Change::Missing(file) => create(&self.folder.join(&file.path), &file.text),
                Change::Stale(file) => replace(&own.join("file"), &self.folder.join(&file.path), &file.text),
                Change::Orphaned(_) => Ok(()),
            })
        })
    }

    fn remove_orphans(&self) -> Result<(), Failure> {
        let mut removed = Vec::new();
        for change in self.changes.iter().filter(|change| matches!(change, Change::Orphaned(_))) {
            let path = self.folder.join(change.path());
            if let Err(error) = unless_gone(fs::remove_file(&path)) {
                let so_far = if removed.is_empty() { String::new() } else { format!("; removed {}", listed(removed)) };
                return Err(Failure::io("remove", &path, format!("{error}{so_far}")));
            }
            removed.push(change.path());
            // `remove_dir` refuses a folder that still holds anything.
            for parent in path.ancestors().skip(1).take(change.path().matches('/').count()) {
                if fs::remove_dir(parent).is_err() {
                    break;
                }
            }
        }
        Ok(())
    }
}

/// A new file needs no draft: there is no old text to lose, and the next run mends half a file, since it is listed.
fn create(path: &Path, text: &str) -> Result<(), Failure> {
    let write = || fs::File::create_new(path)?.write_all(text.as_bytes()).inspect_err(|_| drop(fs::remove_file(path)));
    write().map_err(|error| Failure::io("write", path, error))
}

fn replace(draft: &Path, path: &Path, text: &str) -> Result<(), Failure> {
    let write = || {
        let mut file = fs::File::create_new(draft)?;
        copy_access(path, &file)?;
        file.write_all(text.as_bytes())?;
        fs::rename(draft, path)
    };
    write().map_err(|error| Failure::io("write", path, error))
}

fn create_folder(path: &Path) -> Result<(), Failure> {
    fs::create_dir_all(path).map_err(|error| Failure::io("create", path, error))
}

fn remove_staging(staging: &Path) -> Result<(), Failure> {
    unless_gone(fs::remove_dir_all(staging)).map_err(|error| Failure::io("remove", staging, error))
}

pub(super) fn unless_gone(removal: io::Result<()>) -> io::Result<()> {
    removal.or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
