//! The files of output folders that lie around or within the one being written.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::manifest::{self, Manifest};
use super::owner::{path_between, real_path};
use crate::diagnostic::Failure;

/// For each file below `folder` that another folder's list has, its path from `folder`, and that list.
///
/// Only the lists above `folder` and in `subfolders` are read.
pub(super) fn files_of_others(folder: &Path, subfolders: &BTreeSet<&str>) -> Result<HashMap<String, PathBuf>, Failure> {
    let mut files = HashMap::new();
    let real_folder = real_path(folder);
    for outer in real_folder.ancestors().skip(1) {
        let way_down = path_between(outer, &real_folder) + "/";
        for path in Manifest::read(outer)?.files.keys() {
            files.extend(path.strip_prefix(&way_down).map(|path| (path.to_owned(), outer.join(manifest::NAME))));
        }
    }
    for subfolder in subfolders {
        let inner = folder.join(subfolder);
        for path in Manifest::read(&inner)?.files.keys() {
            files.insert(format!("{subfolder}/{path}"), inner.join(manifest::NAME));
        }
    }
    Ok(files)
}
