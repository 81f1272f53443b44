//! Carries out a plan, in an order that leaves a folder that the next run can mend wherever this one stops.

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::Path;

use rayon::prelude::*;

use super::{Change, Plan, RunLock, manifest};
use crate::diagnostic::Failure;

/// Files are written here and then renamed, so all that a killed run leaves behind is in one known place.
const STAGING: &str = ".hephgen-staging";

impl Plan<'_> {
    /// Writes and removes what differs. Other files are not touched.
    pub fn apply(&self) -> Result<(), Failure> {
        let staging = self.folder.join(STAGING);
        if self.changes.is_empty() && self.before.0 == self.after.0 && staging.symlink_metadata().is_err() {
            return Ok(());
        }
        create_folder(&self.folder)?;
        let _turn = RunLock::on_folder(&self.folder);
        remove_staging(&staging)?;
        create_folder(&staging)?;
        // Also after a failure, which on a full disk leaves half a file there.
        self.carry_out(&staging).and(remove_staging(&staging))
    }

    fn carry_out(&self, staging: &Path) -> Result<(), Failure> {
        // New files are claimed before they are written, and orphans are disowned only once they are gone.
        let mut claimed = self.before.clone();
        claimed.0.extend(self.after.0.clone());
        let list = self.folder.join(manifest::NAME);
        if claimed.0 != self.before.0 {
            put(&staging.join("list"), &list, &claimed.text())?;
        }
        self.write_files(staging)?;
        self.remove_orphans()?;
        if claimed.0 != self.after.0 {
            put(&staging.join("list"), &list, &self.after.text())?;
        }
        Ok(())
    }

    fn write_files(&self, staging: &Path) -> Result<(), Failure> {
        let to_write = |change: &Change<'_>| !matches!(change, Change::Orphaned(_));
        let parents = self.changes.iter().filter(|change| to_write(change)).filter_map(|c| c.path().rsplit_once('/'));
        let parents: BTreeSet<_> = parents.map(|(parent, _)| parent).collect();
        parents.into_par_iter().try_for_each(|parent| create_folder(&self.folder.join(parent)))?;

        // Each thread stages in a folder of its own, because creating a file locks its folder.
        let share = self.changes.len().div_ceil(rayon::current_num_threads()).max(1);
        self.changes.par_chunks(share).enumerate().try_for_each(|(index, changes)| {
            let own = staging.join(index.to_string());
            create_folder(&own)?;
            changes.iter().try_for_each(|change| match change {
                Change::Missing(file) | Change::Stale(file, _) => {
                    put(&own.join("file"), &self.folder.join(&file.path), &file.text)
                }
                Change::Orphaned(_) => Ok(()),
            })
        })
    }

    fn remove_orphans(&self) -> Result<(), Failure> {
        for change in self.changes.iter().filter(|change| matches!(change, Change::Orphaned(_))) {
            let path = self.folder.join(change.path());
            unless_gone(fs::remove_file(&path)).map_err(|error| Failure::io("remove", &path, error))?;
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

fn put(staged: &Path, path: &Path, text: &str) -> Result<(), Failure> {
    fs::write(staged, text).and_then(|()| fs::rename(staged, path)).map_err(|error| Failure::io("write", path, error))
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
