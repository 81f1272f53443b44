//! Writes keys and signatures so that a failure halfway loses nothing.

use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::input;
use crate::outcome::Failure;

/// Creates a file that only its owner can read, and never over another.
pub fn create_private(path: &Path, text: &str) -> Result<(), Failure> {
    // tempfile makes its files with mode 0600.
    let create = || Ok(filled(NamedTempFile::new_in(folder(path))?, text)?.persist_noclobber(path).map(drop)?);
    create().map_err(|error: io::Error| match error.kind() {
        io::ErrorKind::AlreadyExists => about(path, "exists, and a key is never overwritten"),
        _ => unwritable(path, error),
    })
}

/// Replaces or creates a public file at once, so that a server never hands out half of it.
pub fn replace(path: &Path, text: &str) -> Result<(), Failure> {
    let replace = || {
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return fs::write(path, text);
        }
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let staged = tempfile::Builder::new().make_in(folder(&target), |name| File::create_new(name))?;
        if let Ok(old) = target.metadata() {
            staged.as_file().set_permissions(old.permissions())?;
        }
        Ok(filled(staged, text)?.persist(&target).map(drop)?)
    };
    replace().map_err(|error| unwritable(path, error))
}

/// Locks the folder of `path` until the result is dropped, on systems that can. Two runs that each read, change and
/// replace one key set would otherwise lose a key, or bring a compromised one back.
pub fn wait_for_other_runs(path: &Path) -> Option<File> {
    File::open(folder(path)).ok().filter(|folder| folder.lock().is_ok())
}

/// The contents of a regular file, if there is one.
pub fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>, Failure> {
    path.is_file().then(|| input::read(path)).transpose()
}

pub fn about(path: &Path, message: impl Display) -> Failure {
    Failure::new(format_args!("{}: {message}", input::label(path)))
}

fn filled(mut staged: NamedTempFile, text: &str) -> io::Result<NamedTempFile> {
    staged.write_all(text.as_bytes())?;
    staged.as_file().sync_all().map(|()| staged)
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn unwritable(path: &Path, error: io::Error) -> Failure {
    Failure::new(format_args!("cannot write {}: {error}", path.display()))
}
