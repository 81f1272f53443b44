//! The list, kept in the output folder, of the files that the generator wrote there.

use std::collections::BTreeMap;
use std::path::Path;

use crate::diagnostic::{Diagnostic, Failure, Source};

pub(super) const NAME: &str = ".hephgen-files";
const FORMAT: &str = "hephgen-files ";
const VERSION: u32 = 1;

/// Each file's path, and the target that it belongs to.
#[derive(Clone, Default)]
pub(super) struct Manifest(pub BTreeMap<String, String>);

impl Manifest {
    /// Lines that are not entries are passed over, so that a list with merge conflicts claims the files of both sides.
    pub fn read(folder: &Path) -> Result<Self, Failure> {
        let path = folder.join(NAME);
        if !path.exists() {
            return Ok(Self::default());
        }
        let source = Source::read(&path)?;
        let mut versions = source.text().lines().filter_map(|line| line.strip_prefix(FORMAT)?.parse::<u32>().ok());
        if let Some(newer) = versions.find(|version| *version > VERSION) {
            let fault = Diagnostic::error(format!("a newer hephgen wrote this folder, in format {newer}"));
            return Err(fault.in_file(&path).help("upgrade hephgen").into());
        }
        let entries = source.text().lines().filter_map(|line| line.split_once('\t'));
        let inside = entries.filter(|(_, path)| is_inside(path));
        Ok(Self(inside.map(|(target, path)| (path.to_owned(), target.to_owned())).collect()))
    }

    pub fn text(&self) -> String {
        let header =
            format!("{FORMAT}{VERSION}\n# The files here that hephgen may replace or remove. Commit this list.\n");
        self.0.iter().fold(header, |text, (path, target)| text + target + "\t" + path + "\n")
    }
}

/// Whether `path` can only name something below the output folder, on any system.
pub(super) fn is_inside(path: &str) -> bool {
    !path.contains(|c: char| c.is_control() || matches!(c, '\\' | ':'))
        && !path.starts_with(".hephgen")
        && path.split('/').all(|name| !matches!(name, "" | "." | ".."))
}
