//! Writes keys, signatures and reports so that a failure halfway loses nothing.

use std::fmt::Display;
use std::fs::{self, File, OpenOptions};
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::input;
use crate::outcome::Failure;

/// Creates a file that only its owner can read, and never over another.
pub fn create_private(path: &Path, text: &str) -> Result<(), Failure> {
    let staged = stage(path, for_owner()).and_then(|staged| filled(staged, text.as_bytes()));
    staged.map_err(|error| unwritable(path, error))?.persist_noclobber(path).map(drop).map_err(|failed| {
        match failed.error.kind() {
            io::ErrorKind::AlreadyExists => about(path, "exists, and a key is never overwritten"),
            _ => unwritable(path, failed.error),
        }
    })
}

/// Replaces or creates a file that only its owner can read, once `fill` has written all of it.
pub async fn replace_private(path: &Path, fill: impl AsyncFnOnce(&File) -> Result<(), Failure>) -> Result<(), Failure> {
    let failure = |error| unwritable(path, error);
    if path.metadata().is_ok_and(|found| !found.is_file()) {
        return fill(&File::create(path).map_err(failure)?).await;
    }
    let staged = stage(path, for_owner()).map_err(failure)?;
    fill(staged.as_file()).await?;
    staged.as_file().sync_all().map_err(failure)?;
    staged.persist(path).map(drop).map_err(|failed| failure(failed.error))
}

fn for_owner() -> OpenOptions {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

/// Replaces or creates a public file at once, so that a server never hands out half of it.
pub fn replace(path: &Path, text: &str) -> Result<(), Failure> {
    let replace = || {
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return fs::write(path, text);
        }
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let staged = stage(&target, File::options())?;
        if let Ok(old) = target.metadata() {
            staged.as_file().set_permissions(old.permissions())?;
        }
        Ok(filled(staged, text.as_bytes())?.persist(&target).map(drop)?)
    };
    replace().map_err(|error| unwritable(path, error))
}

/// Locks the folder of `path` until the result is dropped, on systems that can. Two runs that each read, change and
/// replace one key set would otherwise lose a key, or bring a compromised one back.
pub fn wait_for_other_runs(path: &Path) -> Option<File> {
    fs::create_dir_all(folder(path)).and_then(|()| File::open(folder(path))).ok().filter(|folder| folder.lock().is_ok())
}

/// The contents of a regular file, if there is one.
pub fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>, Failure> {
    path.is_file().then(|| input::read_whole(path, input::MAX_FILE_MIB)).transpose()
}

pub fn about(path: &Path, message: impl Display) -> Failure {
    Failure::new(format_args!("{}: {message}", input::label(path)))
}

/// A new file beside `path`, in a folder that is made if need be.
fn stage(path: &Path, mut options: OpenOptions) -> io::Result<NamedTempFile> {
    fs::create_dir_all(folder(path))?;
    tempfile::Builder::new().make_in(folder(path), |name| options.write(true).create_new(true).open(name))
}

fn filled(mut staged: NamedTempFile, bytes: &[u8]) -> io::Result<NamedTempFile> {
    staged.as_file_mut().write_all(bytes)?;
    staged.as_file().sync_all().map(|()| staged)
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub fn unwritable(path: &Path, error: io::Error) -> Failure {
    Failure::new(format_args!("cannot write {}: {error}", path.display()))
}
