//! Makes runs take turns.

use std::fs::File;
use std::path::{Path, PathBuf};

use super::replace::remove_drafts;
use crate::Project;
use crate::diagnostic::Failure;

/// A lock on a folder, which ends when this is dropped or the process dies.
///
/// Locking the folder itself leaves no file to commit or clean up. Only Unix can, and not on every file system;
/// elsewhere runs do not wait for each other.
#[must_use = "the lock ends when this is dropped"]
pub(crate) struct RunLock {
    _folder: Option<File>,
}

impl RunLock {
    /// For a command that writes. Take it before loading, or the run may write what it read before another's change.
    pub fn exclusive(project: &Project) -> Result<Self, Failure> {
        let folder = spec_folder(project);
        let lock = Self::on_folder(&folder);
        remove_drafts(&folder).map_err(|error| Failure::io("tidy", &folder, error))?;
        Ok(lock)
    }

    /// For a command that only reads, and must not see half of a release.
    pub fn shared(project: &Project) -> Self {
        Self { _folder: open(&spec_folder(project)).filter(|folder| folder.lock_shared().is_ok()) }
    }

    /// For a folder that runs on different projects may write to. One that cannot be opened fails at its first use.
    pub fn on_folder(folder: &Path) -> Self {
        Self { _folder: open(folder).filter(|folder| folder.lock().is_ok()) }
    }
}

pub(super) fn spec_folder(project: &Project) -> PathBuf {
    project.root().join("spec")
}

fn open(folder: &Path) -> Option<File> {
    (cfg!(unix) && folder.is_dir()).then(|| File::open(folder).ok()).flatten()
}
