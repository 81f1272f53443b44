//! Rewrites a file that the user keeps, such as the settings or the lock.

use std::ffi::OsString;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::apply::unless_gone;
use crate::diagnostic::Failure;

/// Ends the name of a file's next text, until that is whole. The name is fixed, so that a later run can find it.
const DRAFT_SUFFIX: &str = ".hephgen-draft";

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// Replaces or creates one file atomically. A link stays a link, the mode stays, and equal bytes are left alone.
///
/// The caller holds a [`RunLock`](super::RunLock), since two runs would use one draft.
pub(crate) fn replace_file(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    let replace = || {
        let path = behind_links(path)?;
        let draft = draft_of(&path);
        unless_gone(fs::remove_file(&draft))?;
        if fs::read(&path).is_ok_and(|found| found == bytes) {
            return Ok(());
        }
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let written = write_draft(&draft, &path, bytes).and_then(|()| fs::rename(&draft, &path));
        written.inspect_err(|_| drop(fs::remove_file(&draft)))
    };
    replace().map_err(|error| Failure::io("write", path, error))
}

fn write_draft(draft: &Path, original: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = fs::File::create_new(draft)?;
    copy_access(original, &file)?;
    file.write_all(bytes)?;
    file.sync_all()
}

/// Gives `replacement` the mode of `original`, if that exists, and its owner where the user may.
pub(super) fn copy_access(original: &Path, replacement: &fs::File) -> io::Result<()> {
    let Ok(original) = original.metadata() else { return Ok(()) };
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away. Others may still keep its group.
        let _ = fchown(replacement, Some(original.uid()), Some(original.gid()))
            .or_else(|_| fchown(replacement, None, Some(original.gid())));
    }
    replacement.set_permissions(original.permissions())
}

/// Removes the drafts that a killed run left below `folder`, or beside a file that is linked from there.
pub(super) fn remove_drafts(folder: &Path) -> io::Result<()> {
    // A folder that cannot be listed is for loading to report, if it matters.
    for name in crate::diagnostic::files_under(folder).unwrap_or_default() {
        let path = folder.join(&name);
        if name.ends_with(DRAFT_SUFFIX) {
            unless_gone(fs::remove_file(path))?;
        } else if path.is_symlink() {
            // The linked file may be in a folder that this user cannot write, and so left no draft in.
            let _ = behind_links(&path).and_then(|linked| fs::remove_file(draft_of(&linked)));
        }
    }
    Ok(())
}

fn draft_of(path: &Path) -> PathBuf {
    let mut name = OsString::from(".");
    name.push(path.file_name().unwrap_or_default());
    name.push(DRAFT_SUFFIX);
    path.with_file_name(name)
}

/// Where a write to `path` lands. Unlike `canonicalize`, it follows a link to a file that does not exist yet.
fn behind_links(path: &Path) -> io::Result<PathBuf> {
    link_chain(path).pop().filter(|last| !last.is_symlink()).ok_or_else(|| io::Error::other("its links form a loop"))
}

/// `path`, then what it links to, and so on.
pub(crate) fn link_chain(path: &Path) -> Vec<PathBuf> {
    let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS).collect()
}
