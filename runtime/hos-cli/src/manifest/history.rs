//! The signatures that `sign` has replaced. Consumers may still hold them, so `retire` must know of them.
//!
//! They are kept beside the signature file, one compact JWS to a line: the one of each key that expires last.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use hephkit_hos::signing::Header;

use crate::outcome::Failure;
use crate::{files, input};

/// Keeps what `path` holds, unless `new`, which is about to replace it, outlasts it under the same key.
pub fn remember(path: &Path, new: &Header) -> Result<(), Failure> {
    let old = files::read_if_present(path)?.and_then(|bytes| signatures(path, &bytes).ok()).unwrap_or_default();
    if old.iter().all(|(old, _)| old.kid == new.kid && old.exp <= new.exp) {
        return Ok(());
    }
    let mut all = [replaced(path)?, old].concat();
    all.sort_by_key(|(header, _)| header.exp);
    let last_by_key: BTreeMap<_, _> = all.into_iter().map(|(header, jws)| (header.kid, jws + "\n")).collect();
    files::replace(&history_of(path), &last_by_key.into_values().collect::<String>())
}

/// The signature at `path`, and those that it replaced.
pub fn published(path: &Path) -> Result<Vec<Header>, Failure> {
    let all = [signatures(path, &input::read_whole(path, input::MAX_FILE_MIB)?)?, replaced(path)?].concat();
    Ok(all.into_iter().map(|(header, _)| header).collect())
}

fn replaced(path: &Path) -> Result<Vec<(Header, String)>, Failure> {
    let history = history_of(path);
    signatures(&history, &files::read_if_present(&history)?.unwrap_or_default())
}

fn signatures(path: &Path, bytes: &[u8]) -> Result<Vec<(Header, String)>, Failure> {
    let read = |jws: &str| Ok((Header::of(jws).map_err(|error| files::about(path, error))?, jws.to_owned()));
    String::from_utf8_lossy(bytes).split_whitespace().map(read).collect()
}

fn history_of(path: &Path) -> PathBuf {
    path.with_added_extension("history")
}
