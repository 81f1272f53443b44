//! A source file as pieces of whole lines, and the words in one.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::{memchr, memchr_iter, memmem, memrchr};

use crate::diagnostic::{Place, Source};
use crate::emit::MARKER;

/// Nearly every file is one piece. A larger one takes no more memory than this.
const PIECE_BYTES: usize = 2 << 20;

/// How much of a file shows whether it is binary. Git looks as far.
const OPENING_BYTES: usize = 8000;

/// A place where a search found something.
pub(super) struct Hit {
    pub span: Range<usize>,
    pub meaning: Meaning,
}

/// A number is an entry's place among all the catalogue's.
#[derive(Clone, Copy)]
pub(super) enum Meaning {
    Code(usize),
    /// It is spelled as the code is, and may be something else. That counts as a use, and is never reported.
    PerhapsCode(usize),
    Unknown,
}

/// Some lines of a file, in UTF-8 or whatever the file is in if it has no byte order mark.
pub(super) struct Piece<'a> {
    pub bytes: &'a [u8],
    path: &'a Path,
    lines_before: usize,
}

/// Hands each piece of the file to `search`. False for a binary file or a generated one, which is not searched.
pub(super) fn each_piece(path: &Path, buffer: &mut Vec<u8>, mut search: impl FnMut(&Piece<'_>)) -> io::Result<bool> {
    let mut file = File::open(path)?;
    buffer.clear();
    (&mut file).take(OPENING_BYTES as u64).read_to_end(buffer)?;
    let mut is_at_end = buffer.len() < OPENING_BYTES;
    let mut rest: Box<dyn Read> = Box::new(file);
    if encoding_rs::Encoding::for_bom(buffer).is_some() {
        let whole = io::Cursor::new(std::mem::take(buffer)).chain(rest);
        rest = Box::new(DecodeReaderBytesBuilder::new().build(whole));
        is_at_end = false;
    } else if memchr(0, buffer).is_some() || is_generated(buffer) {
        return Ok(false);
    }

    let mut lines_before = 0;
    loop {
        if !is_at_end {
            (&mut rest).take((PIECE_BYTES - buffer.len()) as u64).read_to_end(buffer)?;
        }
        if buffer.len() < PIECE_BYTES {
            search(&Piece { bytes: buffer, path, lines_before });
            return Ok(true);
        }
        let gap = memrchr(b'\n', buffer).or_else(|| buffer.iter().rposition(|byte| b" ,;".contains(byte)));
        let end = gap.map_or(buffer.len(), |gap| gap + 1);
        search(&Piece { bytes: &buffer[..end], path, lines_before });
        lines_before += memchr_iter(b'\n', &buffer[..end]).count();
        buffer.drain(..end);
    }
}

/// A copy of generated code, such as a vendored client, names every code and uses none.
fn is_generated(opening: &[u8]) -> bool {
    let three_lines = memchr_iter(b'\n', opening).nth(2).unwrap_or(opening.len());
    memmem::find(&opening[..three_lines], MARKER.as_bytes()).is_some()
}

impl<'a> Piece<'a> {
    pub fn places(&'a self) -> Places<'a> {
        Places { piece: self, line: 0..0, lines_before: self.lines_before, source: None }
    }
}

/// Turns spans, in order, into places that each keep only their line.
pub(super) struct Places<'a> {
    piece: &'a Piece<'a>,
    line: Range<usize>,
    lines_before: usize,
    source: Option<Source>,
}

impl Places<'_> {
    pub fn of(&mut self, span: Range<usize>) -> Place {
        let bytes = self.piece.bytes;
        if !self.line.contains(&span.start) {
            let line = line_around(bytes, span.start);
            self.lines_before += memchr_iter(b'\n', &bytes[self.line.start..line.start]).count();
            self.line = line;
            self.source = None;
        }
        let text = |end| String::from_utf8_lossy(&bytes[self.line.start..end]);
        let source =
            self.source.get_or_insert_with(|| Source::part(self.piece.path, self.lines_before, &text(self.line.end)));
        let start = text(span.start).len();
        source.place(start..start + span.len())
    }
}

fn line_around(bytes: &[u8], at: usize) -> Range<usize> {
    let start = memrchr(b'\n', &bytes[..at]).map_or(0, |newline| newline + 1);
    start..memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |length| at + length)
}

pub(super) fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// Whether a word can start at `at`. One can after an escape such as `\n`.
pub(super) fn starts_word(bytes: &[u8], at: usize) -> bool {
    match bytes[..at] {
        [.., b'\\', b'n' | b'r' | b't'] | [] => true,
        [.., before] => !is_word_byte(before),
    }
}

/// The first place from `at` on that is not within a word.
pub(super) fn end_of_word(bytes: &[u8], at: usize) -> usize {
    at + bytes[at..].iter().take_while(|byte| is_word_byte(**byte)).count()
}
