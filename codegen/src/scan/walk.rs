//! Which files are source: not those that git ignores, and not the registries or what was generated from them.

use std::collections::{BTreeSet, HashSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{OnceLock, PoisonError, RwLock};

use ignore::{DirEntry, WalkBuilder, WalkState};

use crate::diagnostic::Failure;
use crate::model::Catalogue;
use crate::write::listed_files;

/// Calls `read` for each source file, on several threads. Each thread has a buffer to lend it.
pub(super) fn each_source(
    catalogue: &Catalogue,
    paths: &[PathBuf],
    read: impl Fn(&Path, &mut Vec<u8>) -> io::Result<()> + Sync,
) -> Result<(), Failure> {
    let real = |path: &PathBuf| path.canonicalize().map_err(|error| Failure::io("read", path, error));
    let mut roots = Vec::from_iter(paths.iter().map(real).collect::<Result<BTreeSet<_>, _>>()?);
    roots.dedup_by(|inner, outer| inner.starts_with(outer));
    let Some((first, others)) = roots.split_first() else { return Ok(()) };

    let registries = BTreeSet::from_iter(catalogue.all_errors().map(|entry| entry.origin.entry().path().to_owned()));
    let mut skipped: HashSet<_> = registries.iter().filter_map(|path| Path::new(path).canonicalize().ok()).collect();
    for folder in roots.iter().flat_map(|root| root.ancestors().skip(1)) {
        skipped.extend(listed_files(folder)?);
    }
    let skipped = RwLock::new(skipped);

    // A folder is visited before anything in it, so its list is in time.
    let visit = |entry: DirEntry, buffer: &mut Vec<u8>| {
        let path = entry.path();
        let is_skipped = || skipped.read().unwrap_or_else(PoisonError::into_inner).contains(path) || is_spec_file(path);
        match entry.file_type() {
            Some(kind) if kind.is_dir() => {
                let generated = listed_files(path)?;
                if !generated.is_empty() {
                    skipped.write().unwrap_or_else(PoisonError::into_inner).extend(generated);
                }
                Ok(())
            }
            Some(kind) if kind.is_file() && !is_skipped() => {
                read(path, buffer).map_err(|it| Failure::io("read", path, it))
            }
            _ => Ok(()),
        }
    };

    let mut walk = WalkBuilder::new(first);
    for root in others {
        walk.add(root);
    }
    let failure = OnceLock::new();
    walk.require_git(false).build_parallel().run(|| {
        let mut buffer = Vec::new();
        let failure = &failure;
        Box::new(move |entry| {
            let outcome = match entry {
                Ok(entry) => visit(entry, &mut buffer),
                Err(error) if error.is_io() => Err(Failure::io("read all of", first, error)),
                // A line of a .gitignore that is no pattern, which git passes over too.
                Err(_) => Ok(()),
            };
            outcome.map_err(|it| failure.set(it)).map_or(WalkState::Quit, |()| WalkState::Continue)
        })
    });
    failure.into_inner().map_or(Ok(()), Err)
}

/// Whether `path` is one of some catalogue's own files. Its spec/ may hold source too, as a Ruby project's does.
fn is_spec_file(path: &Path) -> bool {
    let is_data = path.extension().is_some_and(|end| end == "yaml" || end == "yml" || end == "lock");
    is_data && path.ancestors().any(|folder| folder.ends_with("spec") && folder.join("hephgen.yaml").exists())
}
