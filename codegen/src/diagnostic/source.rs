//! Files as text, and places within them.

use std::fmt::{self, Debug};
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::{Diagnostic, Failure};

pub(crate) const MAX_FILE_MIB: u64 = 64;

/// The text of a file, with LF line ends. Clones share it.
#[derive(Clone)]
pub struct Source(Arc<Text>);

struct Text {
    path: String,
    text: String,
    had_crlf: bool,
    /// How many lines of the file come before `text`.
    lines_before: usize,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    /// Text that messages will call `path`.
    pub fn new(path: impl AsRef<Path>, text: &str) -> Self {
        Self::part(path.as_ref(), 0, text)
    }

    /// Some lines from within a file that is too large to keep, after `lines_before` others.
    pub(crate) fn part(path: &Path, lines_before: usize, text: &str) -> Self {
        let had_crlf = text.lines().next().is_some_and(|first| text[first.len()..].starts_with("\r\n"));
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        Self(Arc::new(Text { path: shown(path), text, had_crlf, lines_before, line_starts: OnceLock::new() }))
    }

    /// Reads UTF-8, or what a byte order mark announces.
    pub fn read(path: &Path) -> Result<Self, Failure> {
        Self::decode(path, &Self::read_bytes(path)?)
    }

    /// Reads a file as it is, up to the size limit.
    pub fn read_bytes(path: &Path) -> Result<Vec<u8>, Failure> {
        read_file_at_most(path, MAX_FILE_MIB).map_err(|error| Failure::io("read", path, error))
    }

    /// As [`Source::read`], for bytes already in hand.
    pub fn decode(path: &Path, bytes: &[u8]) -> Result<Self, Failure> {
        let (text, encoding, malformed) = encoding_rs::UTF_8.decode(bytes);
        let source = Self::new(path, &text);
        if malformed {
            let start = source.text().find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
            let fault = Diagnostic::error(format!("the file is not valid {}", encoding.name()));
            return Err(fault.at(source.place(start..start), "").help("save it as UTF-8").into());
        }
        Ok(source)
    }

    /// The fault of a file in which git has left the markers of a merge conflict, or some of them.
    pub fn conflict(&self) -> Option<Diagnostic> {
        // A line of `=` alone proves nothing: Markdown underlines a heading with one.
        let is_marker = |line: &&str| {
            let rest = ["<<<<<<<", "|||||||", ">>>>>>>"].into_iter().find_map(|marker| line.strip_prefix(marker));
            rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(' '))
        };
        let marker = self.text().lines().find(is_marker)?;
        let start = marker.as_ptr().addr() - self.text().as_ptr().addr();
        let fault = Diagnostic::error("the file has an unresolved merge conflict")
            .at(self.place(start..start + marker.len()), "git left this marker");
        Some(fault.help("keep what you want of each side, and remove the `<<<<<<<`, `=======` and `>>>>>>>` lines"))
    }

    /// The same text, unless it has a [conflict](Self::conflict).
    pub fn without_conflict(self) -> Result<Self, Failure> {
        self.conflict().map_or(Ok(self), |fault| Err(fault.into()))
    }

    /// The path, as messages show it.
    pub fn path(&self) -> &str {
        &self.0.path
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// The bytes `span` of the text.
    pub fn place(&self, span: Range<usize>) -> Place {
        let start = self.text().floor_char_boundary(span.start);
        Place { source: self.clone(), span: start..self.text().ceil_char_boundary(span.end).max(start) }
    }

    /// All of the text, as a place.
    pub(crate) fn whole(&self) -> Place {
        self.place(0..self.text().len())
    }

    /// The number, from 1, and the extent of the line that holds `offset`.
    pub(super) fn line_at(&self, offset: usize) -> (usize, Range<usize>) {
        let starts = self.0.line_starts.get_or_init(|| {
            std::iter::once(0).chain(self.text().match_indices('\n').map(|(newline, _)| newline + 1)).collect()
        });
        let number = starts.partition_point(|start| *start <= offset);
        (
            self.0.lines_before + number,
            starts[number - 1]..starts.get(number).map_or(self.text().len(), |next| next - 1),
        )
    }
}

impl Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.path())
    }
}

/// A stretch of a [`Source`].
#[derive(Clone, Debug)]
pub struct Place {
    pub(super) source: Source,
    pub(super) span: Range<usize>,
}

impl Place {
    /// The file, as messages show it.
    pub fn path(&self) -> &str {
        self.source.path()
    }

    /// The file that it is in.
    pub(crate) fn source(&self) -> &Source {
        &self.source
    }

    /// The whole text of the file, with `text` in this place and the line ends that it was read with.
    pub(crate) fn replaced_with(&self, text: &str) -> String {
        let whole = [&self.source.text()[..self.span.start], text, &self.source.text()[self.span.end..]].concat();
        if self.source.0.had_crlf { whole.replace('\n', "\r\n") } else { whole }
    }

    /// The line, from 1.
    pub fn line(&self) -> usize {
        self.source.line_at(self.span.start).0
    }

    /// The column in characters, from 1.
    pub fn column(&self) -> usize {
        let (_, line) = self.source.line_at(self.span.start);
        self.source.text()[line.start..self.span.start].chars().count() + 1
    }
}

/// Where an entry was written, so that a later stage can point at any of its keys.
#[derive(Clone, Debug)]
pub struct Origin {
    pub(crate) entry: Place,
    pub(crate) values: Box<[(&'static str, Range<usize>)]>,
}

impl From<Place> for Origin {
    fn from(entry: Place) -> Self {
        Self { entry, values: Box::default() }
    }
}

/// For what is not written anywhere, such as the `body` of settings that have none.
impl Default for Origin {
    fn default() -> Self {
        Source::new("", "").whole().into()
    }
}

impl Origin {
    /// The start of the entry.
    pub fn entry(&self) -> Place {
        self.entry.clone()
    }

    /// Whether `key` is written, even with a value that was refused.
    pub fn has_key(&self, key: &str) -> bool {
        self.values.iter().any(|(name, _)| *name == key)
    }

    /// The value of `key`, or the start of the entry if it has no such key.
    pub fn key(&self, key: &str) -> Place {
        let value = self.values.iter().find(|(name, _)| *name == key);
        value.map_or_else(|| self.entry(), |(_, span)| self.entry.source.place(span.clone()))
    }
}

/// The bytes of a file, or an error without reading it if it is larger than `mebibytes`.
pub(crate) fn read_file_at_most(path: &Path, mebibytes: u64) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    check_size(file.metadata()?.len(), mebibytes)?;
    read_at_most(file, mebibytes)
}

/// The files below `folder`, as sorted relative paths with `/`. Linked folders are not entered.
pub(crate) fn files_under(folder: &Path) -> io::Result<Vec<String>> {
    let mut files = Vec::new();
    let mut pending = vec![String::new()];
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

/// All of `input`, or an error as soon as it proves larger than `mebibytes`.
pub(crate) fn read_at_most(input: impl Read, mebibytes: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    check_size(input.take((mebibytes << 20) + 1).read_to_end(&mut bytes)? as u64, mebibytes)?;
    Ok(bytes)
}

fn check_size(bytes: u64, mebibytes: u64) -> io::Result<()> {
    if bytes > mebibytes << 20 { Err(io::Error::other(format!("it is larger than {mebibytes} MiB"))) } else { Ok(()) }
}

/// A path relative to the working directory if it lies below it, which editors and workflow annotations expect.
pub(crate) fn shown(path: &Path) -> String {
    let working = path.is_absolute().then(std::env::current_dir).and_then(Result::ok);
    let path = working.and_then(|working| path.strip_prefix(working).ok()).unwrap_or(path);
    path.components().filter(|part| *part != Component::CurDir).collect::<PathBuf>().display().to_string()
}
