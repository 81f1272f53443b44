//! Holds one generated file against what is at its path.

use std::fs;
use std::io::{self, Read};
use std::path::Path;

use super::{Change, manifest};
use crate::diagnostic::{Diagnostic, Failure, MAX_FILE_MIB, read_file_at_most};
use crate::emit::{File, MARKER};

/// What has to happen to `file`, if anything. `is_listed` says that the folder's list has it.
pub(super) fn compare<'a>(folder: &Path, file: &'a File, is_listed: bool) -> Result<Option<Change<'a>>, Failure> {
    let path = folder.join(&file.path);
    let cannot_read = |error| Failure::io("read", &path, error);
    match path.symlink_metadata() {
        Ok(found) if found.is_file() => {}
        Ok(_) => return Err(in_the_way(&path, "this is a folder or a link")),
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Some(Change::Missing(file))),
        Err(error) => return Err(cannot_read(error)),
    }
    let found = text_in_place_of(folder, file).map_err(cannot_read)?;
    if found == file.text {
        Ok(None)
    } else if is_listed || found.lines().take(3).any(|line| line.contains(MARKER)) {
        Ok(Some(Change::Stale(file)))
    } else {
        Err(in_the_way(&path, "the generator did not write this file"))
    }
}

/// Whether `folder` has `file`, byte for byte. If not, [`compare`] says why.
pub(super) fn is_on_disk(folder: &Path, file: &File) -> bool {
    let path = folder.join(&file.path);
    manifest::is_inside(&file.path)
        && path.symlink_metadata().is_ok_and(|found| found.is_file() && found.len() == file.text.len() as u64)
        && starts_with(&path, file.text.as_bytes()).unwrap_or(false)
}

/// What is on disk at the path of `file`, with LF line ends, since git may check it out with CRLF.
pub(super) fn text_in_place_of(folder: &Path, file: &File) -> io::Result<String> {
    let four_times_its_mebibytes = file.text.len() as u64 >> 18;
    let bytes = read_file_at_most(&folder.join(&file.path), MAX_FILE_MIB.max(four_times_its_mebibytes))?;
    Ok(String::from_utf8_lossy(&bytes).replace("\r\n", "\n"))
}

/// Reads in pieces, so that checking the largest files does not double the memory of a run.
fn starts_with(path: &Path, expected: &[u8]) -> io::Result<bool> {
    const PIECE: usize = 64 << 10;
    let mut file = fs::File::open(path)?;
    let mut buffer = vec![0; expected.len().min(PIECE)];
    for piece in expected.chunks(PIECE) {
        let found = &mut buffer[..piece.len()];
        file.read_exact(found)?;
        if found != piece {
            return Ok(false);
        }
    }
    Ok(true)
}

pub(super) fn in_the_way(path: &Path, reason: &str) -> Failure {
    let fault = Diagnostic::error(format!("refusing to overwrite: {reason}")).in_file(path);
    fault.help("move it out of the way, or choose another folder with `output` or `--out`").into()
}
