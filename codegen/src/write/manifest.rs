//! The list, kept in the output folder, of the files that the generator wrote there.

use std::collections::BTreeMap;
use std::path::Path;

use super::owner::FolderClaim;
use crate::diagnostic::{Diagnostic, Failure, Source};

pub(super) const NAME: &str = ".hephgen-files";
const FORMAT: &str = "hephgen-files ";

/// Format 1 had no claim.
const VERSION: u32 = 2;

#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Manifest {
    /// The catalogue that writes here. A list with a merge conflict may name two.
    pub claims: Vec<FolderClaim>,
    /// Each file's path, and the target that it belongs to.
    pub files: BTreeMap<String, String>,
    /// Whether git left its conflict markers in the list.
    pub has_conflict: bool,
}

impl Manifest {
    /// Lines that are not entries are passed over, so that a list with merge conflicts claims the files of both sides.
    pub fn read(folder: &Path) -> Result<Self, Failure> {
        let path = folder.join(NAME);
        if !path.exists() {
            return Ok(Self::default());
        }
        let source = Source::read(&path)?;
        let lines = || source.text().lines();
        let mut versions = lines().filter_map(|line| line.strip_prefix(FORMAT)?.parse::<u32>().ok());
        if let Some(newer) = versions.find(|version| *version > VERSION) {
            let fault = Diagnostic::error(format!("a newer hephgen wrote this folder, in format {newer}"));
            return Err(fault.in_file(&path).help("upgrade hephgen").into());
        }
        let entries = lines().filter_map(|line| line.split_once('\t')).filter(|(_, path)| is_inside(path));
        Ok(Self {
            claims: lines().filter_map(FolderClaim::parse).collect(),
            files: entries.map(|(target, path)| (path.to_owned(), target.to_owned())).collect(),
            has_conflict: lines().any(|line| line.starts_with("<<<<<<<")),
        })
    }

    pub fn text(&self) -> String {
        let mut text = format!("{FORMAT}{VERSION}\n");
        text.extend(self.claims.iter().map(|claim| format!("{claim}\n")));
        text += "# The files here that hephgen may replace or remove. Commit this list.\n";
        self.files.iter().fold(text, |text, (path, target)| text + target + "\t" + path + "\n")
    }
}

/// Whether `path` can only name something below the output folder, on any system, and none of the writer's own files.
pub(super) fn is_inside(path: &str) -> bool {
    !path.contains(|c: char| c.is_control() || matches!(c, '\\' | ':'))
        && path.split('/').all(|name| !matches!(name, "" | "." | "..") && !name.starts_with(".hephgen"))
}
