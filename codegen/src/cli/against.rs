//! What `--against` names: a lock file, or a git revision.

use std::path::Path;

use crate::Project;
use crate::diagnostic::{Failure, Source};
use crate::git::Git;
use crate::permanence::LOCK;

/// A pipe counts, for `--against <(curl ...)`.
pub(super) fn is_file(against: &Path) -> bool {
    against.exists() && !against.is_dir()
}

/// The lock that this branch is held to. `None` if nothing had been released there.
///
/// For a revision, that is its lock where this branch left it: a later release is not this branch's to have.
pub(super) fn base_lock(project: &Project, against: &Path) -> Result<Option<Source>, Failure> {
    if is_file(against) {
        return Source::read(against).map(Some);
    }
    let git = Git::in_folder(project.root());
    let base = git.commit(against.as_os_str())?;
    // A shallow clone has no branch point. The revision's own lock has all that one would, so it is never laxer.
    git.file_at(&git.branch_point(&base).unwrap_or(base), LOCK, &against.to_string_lossy())
}
