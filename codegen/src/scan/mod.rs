//! Finds a catalogue's codes in source files of any language: those that are unknown, retired, or never used.
//!
//! A code is found as `text`, or by one of its generated `names`. `walk` decides which files are read.

mod names;
mod piece;
mod text;
mod walk;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use names::Language;
use piece::{Hit, Meaning, Piece};
use text::TextSearch;

use crate::Project;
use crate::diagnostic::{Diagnostic, Failure, Place};
use crate::emit::Templates;
use crate::model::{Catalogue, ErrorEntry};

/// A line with this in it is never reported, as in a test that sends a made-up code.
const IGNORE_MARK: &str = "hephgen:ignore";

/// What a scan found, in the order of files and lines.
pub(crate) struct Findings<'a> {
    pub files: usize,
    pub unknown: Vec<Diagnostic>,
    pub retired: Vec<Diagnostic>,
    /// The catalogue's own live codes that no file has.
    pub unused: Vec<&'a ErrorEntry>,
}

/// Reads every source file at or below `paths`.
pub(crate) fn scan<'a>(
    project: &Project,
    catalogue: &'a Catalogue,
    paths: &[PathBuf],
) -> Result<Findings<'a>, Failure> {
    let templates = Templates::load(project, &catalogue.settings)?;
    let entries: Vec<_> = catalogue.all_errors().collect();
    let references = templates.references(catalogue)?;
    let scanner = Scanner {
        text: TextSearch::new(catalogue)?,
        languages: references
            .into_iter()
            .map(|it| Language::new(it, catalogue, &templates))
            .collect::<Result<_, _>>()?,
        is_used: entries.iter().map(|_| AtomicBool::new(false)).collect(),
        entries,
        files: AtomicUsize::new(0),
        reports: Mutex::default(),
    };
    walk::each_source(catalogue, paths, |path, buffer| scanner.read(path, buffer))?;
    Ok(scanner.findings(catalogue))
}

struct Scanner<'a> {
    text: TextSearch<'a>,
    languages: Vec<Language<'a>>,
    /// In the order of [`Catalogue::all_errors`], by which a [`Meaning`] names one.
    entries: Vec<&'a ErrorEntry>,
    is_used: Vec<AtomicBool>,
    files: AtomicUsize,
    reports: Mutex<Vec<Report>>,
}

/// An unknown or a retired code, at one place.
struct Report {
    place: Place,
    written: String,
    /// The entry, for a retired code.
    entry: Option<usize>,
    /// The language, for a generated name.
    language: Option<usize>,
}

impl Scanner<'_> {
    fn read(&self, path: &Path, buffer: &mut Vec<u8>) -> io::Result<()> {
        let languages = || self.languages.iter().enumerate().filter(|(_, language)| language.reads(path));
        let is_source = piece::each_piece(path, buffer, |piece| {
            self.record(piece, self.text.find(piece.bytes), None);
            for (index, language) in languages() {
                self.record(piece, language.find(piece.bytes), Some(index));
            }
        })?;
        self.files.fetch_add(usize::from(is_source), Relaxed);
        Ok(())
    }

    fn record(&self, piece: &Piece<'_>, hits: Vec<Hit>, language: Option<usize>) {
        let mut places = piece.places();
        for Hit { span, meaning } in hits {
            let entry = match meaning {
                Meaning::Unknown => None,
                Meaning::Code(entry) | Meaning::PerhapsCode(entry) => {
                    // Writing each time would have the threads fight over the flag of a common word.
                    if !self.is_used[entry].load(Relaxed) {
                        self.is_used[entry].store(true, Relaxed);
                    }
                    if self.entries[entry].retired.is_none() || matches!(meaning, Meaning::PerhapsCode(_)) {
                        continue;
                    }
                    Some(entry)
                }
            };
            let written = String::from_utf8_lossy(&piece.bytes[span.clone()]).into_owned();
            let place = places.of(span);
            if !place.source().text().contains(IGNORE_MARK) {
                let report = Report { place, written, entry, language };
                self.reports.lock().unwrap_or_else(PoisonError::into_inner).push(report);
            }
        }
    }

    fn findings<'a>(self, catalogue: &'a Catalogue) -> Findings<'a> {
        let mut reports = std::mem::take(&mut *self.reports.lock().unwrap_or_else(PoisonError::into_inner));
        reports.sort_by_cached_key(|Report { place, .. }| (place.path().to_owned(), place.line(), place.column()));
        let mut unknown = Vec::new();
        let mut retired = Vec::new();
        for report in reports {
            match report.entry {
                Some(entry) => retired.push(self.retired(self.entries[entry], report)),
                None => unknown.extend(self.unknown(report)),
            }
        }
        // The kit and the adapters send a code that replaces one of theirs, so no source needs to name it.
        let is_awaited = |entry: &ErrorEntry| entry.retired.is_none() && entry.replaces.is_empty();
        let own = catalogue.errors.iter().zip(&self.is_used);
        let unused = own.filter(|(entry, is_used)| is_awaited(entry) && !is_used.load(Relaxed));
        Findings { files: self.files.load(Relaxed), unknown, retired, unused: unused.map(|(entry, _)| entry).collect() }
    }

    /// `None` for a name that the generated code has for something other than a code.
    fn unknown(&self, Report { place, written, language, .. }: Report) -> Option<Diagnostic> {
        let fault = Diagnostic::error(format!("`{written}` is not a registered code")).at(place, "");
        let otherwise = format!("add it to the registry, or put `{IGNORE_MARK}` in a comment on this line");
        let is_live = |index: &usize| self.entries[*index].retired.is_none();
        match language.map(|index| &self.languages[index]) {
            Some(language) if language.is_generated_item(&written) => None,
            Some(language) => {
                let live = language.spellings().filter(|(_, entry)| is_live(entry)).map(|(spelling, _)| spelling);
                Some(fault.suggest(&written, live, otherwise))
            }
            None => {
                let live = self.entries.iter().filter(|entry| entry.retired.is_none());
                Some(fault.suggest(&written, live.map(|entry| entry.code.as_str()), otherwise))
            }
        }
    }

    fn retired(&self, entry: &ErrorEntry, Report { place, language, .. }: Report) -> Diagnostic {
        let version = entry.retired.unwrap_or_default();
        let warning = Diagnostic::warning(format!("`{}` was retired in {version}", entry.code)).at(place, "");
        let Some(replacement) = &entry.replaced_by else { return warning.help("nothing replaces it; stop sending it") };
        let mut spellings = language.into_iter().flat_map(|index| self.languages[index].spellings());
        match spellings.find(|(_, entry)| self.entries[*entry].code == *replacement) {
            Some((spelling, _)) => warning.help(format!("use `{replacement}`, which is `{spelling}` here")),
            None => warning.help(format!("use `{replacement}`")),
        }
    }
}

/// Only a catalogue far past the limits could make a search fail to build.
fn too_many(error: aho_corasick::BuildError) -> Failure {
    Failure::Unusable(Diagnostic::error(format!("cannot search for this many codes: {error}")))
}
