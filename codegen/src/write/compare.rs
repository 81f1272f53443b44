//! Holds one generated file against what is at its path.

use std::fs;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use super::{Change, manifest};
use crate::diagnostic::{Diagnostic, Failure};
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
    if has_text(&path, &file.text).map_err(cannot_read)? {
        Ok(None)
    } else if is_listed || has_marker(&path).map_err(cannot_read)? {
        Ok(Some(Change::Stale(file)))
    } else {
        Err(in_the_way(&path, "the generator did not write this file"))
    }
}

/// Whether `folder` has `file`. If not, [`compare`] says why.
pub(super) fn is_on_disk(folder: &Path, file: &File) -> bool {
    let path = folder.join(&file.path);
    manifest::is_inside(&file.path)
        && path.symlink_metadata().is_ok_and(|found| found.is_file())
        && has_text(&path, &file.text).unwrap_or(false)
}

/// Git may have checked the file out with CRLF. It is read in pieces, so that the largest files are not held twice.
fn has_text(path: &Path, text: &str) -> io::Result<bool> {
    let mut reader = BufReader::with_capacity(text.len().clamp(1, 64 << 10), fs::File::open(path)?);
    let mut rest = text.as_bytes();
    loop {
        let piece = reader.fill_buf()?;
        if piece.is_empty() {
            return Ok(rest.is_empty());
        }
        let same = match rest.starts_with(piece) {
            true => piece.len(),
            false => piece.iter().zip(rest).take_while(|(found, wanted)| found == wanted).count(),
        };
        rest = &rest[same..];
        let is_crlf = piece.get(same) == Some(&b'\r') && rest.starts_with(b"\n");
        if same < piece.len() && !is_crlf {
            return Ok(false);
        }
        reader.consume(same + usize::from(is_crlf));
    }
}

fn has_marker(path: &Path) -> io::Result<bool> {
    let mut start = Vec::new();
    fs::File::open(path)?.take(4 << 10).read_to_end(&mut start)?;
    Ok(String::from_utf8_lossy(&start).lines().take(3).any(|line| line.contains(MARKER)))
}

pub(super) fn in_the_way(path: &Path, reason: &str) -> Failure {
    let fault = Diagnostic::error(format!("refusing to overwrite: {reason}")).in_file(path);
    fault.help("move it out of the way, or choose another folder with `output` or `--out`").into()
}
