//! Brings a folder in line with what the emitters returned. `check` makes the same [`Plan`] and does not apply it.
//!
//! ```
//! use hephkit_codegen::emit::{File, Output};
//! use hephkit_codegen::write::{Plan, Scope};
//!
//! let folder = tempfile::tempdir()?;
//! let outputs = [Output { target: "notes", files: vec![File::new("a/b.txt", "Hello\n")] }];
//! Plan::new(folder.path(), &outputs, Scope::Everything)?.apply()?;
//! assert!(Plan::new(folder.path(), &outputs, Scope::Everything)?.changes().is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod apply;
mod manifest;
mod replace;
mod run_lock;

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use manifest::Manifest;
use rayon::prelude::*;
pub(crate) use replace::replace_file;
pub(crate) use run_lock::RunLock;

use crate::diagnostic::{Diagnostic, Failure, MAX_FILE_MIB, read_file_at_most};
use crate::emit::{File, MARKER, Output};

/// Whose leftover files a plan removes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// The outputs are all that the folder should hold.
    Everything,
    /// The files of other targets stay as they are.
    GivenTargets,
}

/// What has to happen to one file.
#[derive(Debug)]
pub enum Change<'a> {
    /// It is not there.
    Missing(&'a File),
    /// It is there, with this other text.
    Stale(&'a File, String),
    /// The generator wrote the file at this path, and no longer would.
    Orphaned(String),
}

impl Change<'_> {
    /// The file's path within the folder.
    pub fn path(&self) -> &str {
        match self {
            Self::Missing(file) | Self::Stale(file, _) => &file.path,
            Self::Orphaned(path) => path,
        }
    }
}

/// The difference between a folder and what it should hold. Making one writes nothing.
pub struct Plan<'a> {
    folder: PathBuf,
    changes: Vec<Change<'a>>,
    before: Manifest,
    after: Manifest,
}

impl<'a> Plan<'a> {
    /// Compares `outputs` with `folder`. It fails if applying them would touch what is not the generator's.
    pub fn new(folder: &Path, outputs: &'a [Output], scope: Scope) -> Result<Self, Failure> {
        let before = Manifest::read(folder)?;
        let mut after = if scope == Scope::Everything { Manifest::default() } else { before.clone() };
        after.0.retain(|_, target| outputs.iter().all(|output| output.target != target));
        let mut files = Vec::new();
        for output in outputs {
            for file in &output.files {
                let earlier = after.0.insert(file.path.clone(), output.target.to_owned());
                let is_repeated = earlier.is_some() && scope == Scope::Everything;
                if is_repeated || !manifest::is_inside(&file.path) {
                    let message = format!("the target `{}` cannot write `{}`", output.target, file.path.escape_debug());
                    return Err(Diagnostic::error(message).help("each file needs its own path in the folder").into());
                }
                files.push(file);
            }
        }
        let orphans = before.0.keys().filter(|path| !after.0.contains_key(*path));
        refuse_links(folder, files.iter().map(|file| &file.path).chain(orphans.clone()))?;

        let compared: Vec<_> = files.par_iter().map(|file| compare(folder, file, &before)).collect();
        let (mut changes, mut faults) = (Vec::new(), Vec::new());
        for outcome in compared {
            match outcome {
                Ok(change) => changes.extend(change),
                Err(Failure::Invalid(foreign)) => faults.extend(foreign),
                Err(unreadable) => return Err(unreadable),
            }
        }
        Failure::unless_empty(faults)?;
        let is_file = |path: &&String| folder.join(path).symlink_metadata().is_ok_and(|found| found.is_file());
        changes.extend(orphans.filter(is_file).cloned().map(Change::Orphaned));
        changes.sort_by(|a, b| a.path().cmp(b.path()));
        Ok(Self { folder: folder.to_owned(), changes, before, after })
    }

    /// What differs, by path.
    pub fn changes(&self) -> &[Change<'a>] {
        &self.changes
    }

    /// One fault for each difference, with the `command` that mends it. The first few stale files have a diff.
    #[cfg(feature = "cli")]
    pub fn drift(&self, command: &str) -> Vec<Diagnostic> {
        // One edit makes a dozen files stale, and their diffs all say the same.
        const MAX_DIFFS: usize = 3;
        let mut stale = 0;
        let fault = |path: &str, state: &str| {
            let fault = Diagnostic::error(format!("{path} {state}"));
            fault.in_file(&self.folder.join(path)).help(format!("run `{command}`"))
        };
        let describe = |change: &Change<'_>| match change {
            Change::Missing(file) => fault(&file.path, "is missing"),
            Change::Stale(file, found) => {
                stale += 1;
                let fault = fault(&file.path, "is stale");
                if stale <= MAX_DIFFS { fault.diff(diff(found, &file.text)) } else { fault }
            }
            Change::Orphaned(path) => fault(path, "is orphaned: it is no longer generated"),
        };
        let mut faults: Vec<_> = self.changes.iter().map(describe).collect();
        if faults.is_empty() && self.before.0 != self.after.0 {
            faults.push(fault(manifest::NAME, "is stale").diff(diff(&self.before.text(), &self.after.text())));
        }
        faults
    }
}

fn compare<'a>(folder: &Path, file: &'a File, manifest: &Manifest) -> Result<Option<Change<'a>>, Failure> {
    let path = folder.join(&file.path);
    match path.symlink_metadata() {
        Ok(found) if found.is_file() => {}
        Ok(_) => return Err(in_the_way(&path, "this is a folder or a link")),
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Some(Change::Missing(file))),
        Err(error) => return Err(Failure::io("read", &path, error)),
    }
    let mebibytes = MAX_FILE_MIB.max(file.text.len() as u64 >> 18);
    let bytes = read_file_at_most(&path, mebibytes).map_err(|error| Failure::io("read", &path, error))?;
    if bytes == file.text.as_bytes() {
        return Ok(None);
    }
    // Git may check a file out with CRLF.
    let found = String::from_utf8_lossy(&bytes).replace("\r\n", "\n");
    if found == file.text {
        Ok(None)
    } else if manifest.0.contains_key(&file.path) || found.lines().take(3).any(|line| line.contains(MARKER)) {
        Ok(Some(Change::Stale(file, found)))
    } else {
        Err(in_the_way(&path, "the generator did not write this file"))
    }
}

/// A linked folder on the way to a file would carry a write or a removal out of the output folder.
fn refuse_links<'a>(folder: &Path, paths: impl Iterator<Item = &'a String>) -> Result<(), Failure> {
    let parents: BTreeSet<_> = paths.flat_map(|path| path.match_indices('/').map(|(end, _)| &path[..end])).collect();
    let is_not_folder = |path: &PathBuf| path.symlink_metadata().is_ok_and(|found| !found.is_dir());
    let obstacle = parents.into_par_iter().map(|parent| folder.join(parent)).find_first(is_not_folder);
    obstacle.map_or(Ok(()), |path| Err(in_the_way(&path, "this is a file or a link, where a folder belongs")))
}

fn in_the_way(path: &Path, reason: &str) -> Failure {
    let fault = Diagnostic::error(format!("refusing to overwrite: {reason}")).in_file(path);
    fault.help("move it out of the way, or set `output` to another folder").into()
}

/// The start of a unified diff. A wholly rewritten table would otherwise bury every other fault.
#[cfg(feature = "cli")]
fn diff(found: &str, wanted: &str) -> String {
    const MAX_LINES: usize = 60;
    let diff = similar::TextDiff::configure().timeout(std::time::Duration::from_secs(1)).diff_lines(found, wanted);
    let text = diff.unified_diff().context_radius(2).header("on disk", "generated").to_string();
    let shown: String = text.split_inclusive('\n').take(MAX_LINES).collect();
    match text.lines().count().saturating_sub(MAX_LINES) {
        0 => shown,
        more => format!("{shown}... and {more} more lines\n"),
    }
}

/// The files below `folder`, as sorted relative paths with `/`. Linked folders are not entered.
pub(crate) fn files_under(folder: &Path) -> io::Result<Vec<String>> {
    let (mut files, mut pending) = (Vec::new(), vec![String::new()]);
    while let Some(parent) = pending.pop() {
        for entry in folder.join(&parent).read_dir()? {
            let entry = entry?;
            let path = format!("{parent}{}", entry.file_name().display());
            if entry.file_type()?.is_dir() { pending.push(path + "/") } else { files.push(path) }
        }
    }
    files.sort();
    Ok(files)
}
