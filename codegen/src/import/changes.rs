//! Files that are changed in memory first, so that nothing is written unless the result loads.

use std::fs;
use std::path::Path;

use crate::Project;
use crate::diagnostic::{Failure, Source};
use crate::model::{Catalogue, Settings};
use crate::write::replace_file;

/// A project as it will be.
#[derive(Clone)]
pub(crate) struct Changes<'a> {
    project: &'a Project,
    /// The path from the project's root and the new text, with LF line ends, in the order of writing.
    files: Vec<(String, String)>,
}

impl<'a> Changes<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self { project, files: Vec::new() }
    }

    pub fn root(&self) -> &Path {
        self.project.root()
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|(path, _)| path.as_str())
    }

    pub fn set(&mut self, path: &str, text: String) {
        match self.files.iter_mut().find(|(known, _)| known == path) {
            Some((_, old)) => *old = text,
            None => self.files.push((path.to_owned(), text)),
        }
    }

    /// `None` if there is no such file.
    pub fn text(&self, path: &str) -> Result<Option<String>, Failure> {
        if let Some((_, text)) = self.files.iter().find(|(known, _)| known == path) {
            return Ok(Some(text.clone()));
        }
        let path = self.root().join(path);
        path.exists().then(|| Source::read(&path).map(|source| source.text().to_owned())).transpose()
    }

    /// Gives a top-level key of the settings a value, and leaves every other line as it is.
    pub fn set_setting(&mut self, key: &str, comment: &str, value: &str) -> Result<(), Failure> {
        let text = self.text(Settings::PATH)?.unwrap_or_default();
        let lines: Vec<_> = text.lines().collect();
        let is_key = |line: &&str| line.split(':').next().is_some_and(|name| name.trim_end().trim_matches('"') == key);
        let edited = match lines.iter().position(is_key) {
            Some(start) => {
                let length = 1 + lines[start + 1..].iter().take_while(|line| line.starts_with(' ')).count();
                [&lines[..start], &[&*format!("{key}:{value}")], &lines[start + length..]].concat().join("\n")
            }
            None => format!("{}\n\n# {comment}\n{key}:{value}", text.trim_end()),
        };
        self.set(Settings::PATH, edited + "\n");
        Ok(())
    }

    pub fn settings(&self) -> Result<Settings, Failure> {
        self.changed_project().settings()
    }

    pub fn load(&self) -> Result<Catalogue, Failure> {
        self.changed_project().load()
    }

    /// Writes every file or, as far as the disk allows, none.
    pub fn write(&self) -> Result<(), Failure> {
        let mut done = Vec::new();
        for (path, text) in &self.files {
            let path = self.root().join(path);
            let old = fs::read(&path).ok();
            let has_crlf = old.as_ref().is_some_and(|old| old.windows(2).any(|pair| pair == b"\r\n"));
            let text = if has_crlf { &text.replace('\n', "\r\n") } else { text };
            if let Err(failure) = replace_file(&path, text.as_bytes()) {
                // The first error is the one to report.
                for (path, old) in done {
                    undo(path, old);
                }
                return Err(failure);
            }
            done.push((path, old));
        }
        Ok(())
    }

    fn changed_project(&self) -> Project {
        self.files.iter().fold(self.project.clone(), |project, (path, text)| project.with_file(path, text))
    }
}

fn undo(path: std::path::PathBuf, old: Option<Vec<u8>>) {
    match old {
        Some(bytes) => drop(replace_file(&path, &bytes)),
        None => drop(fs::remove_file(path)),
    }
}
