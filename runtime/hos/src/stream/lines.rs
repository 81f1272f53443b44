//! Reading JSON Lines in bounded memory.

use std::io::{self, BufRead, Read};

use serde_json::Value;

use crate::delivery::Delivery;
use crate::{Fault, Invalid, MAX_DOCUMENT_BYTES, Rule, document};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Splits a stream into numbered lines.
///
/// Lines end in LF or CRLF, and the last needs neither. Blank lines are counted but not returned. A byte order mark is
/// dropped from the start of any line, so that files may be joined end to end.
///
/// ```
/// use hephkit_hos::stream::Lines;
///
/// let mut lines = Lines::new(&b"\r\n{}\r\n"[..]);
/// let line = lines.next_line()?.expect("one line");
/// assert_eq!((line.number, line.json), (2, Ok(&b"{}"[..])));
/// assert!(lines.next_line()?.is_none());
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct Lines<R> {
    reader: R,
    buffer: Vec<u8>,
    number: u64,
}

/// A line that is not blank.
#[derive(Clone, Debug)]
pub struct Line<'a> {
    /// Its place in the stream, from 1.
    pub number: u64,
    /// Its text, unless that is longer than [`MAX_DOCUMENT_BYTES`].
    pub json: Result<&'a [u8], Fault>,
}

impl<R: BufRead> Lines<R> {
    /// Reads lines from `reader`.
    pub fn new(reader: R) -> Self {
        Self { reader, buffer: Vec::new(), number: 0 }
    }

    /// The next line that is not blank, or `None` at the end of the stream.
    pub fn next_line(&mut self) -> io::Result<Option<Line<'_>>> {
        const LONGEST: usize = BYTE_ORDER_MARK.len() + MAX_DOCUMENT_BYTES + "\r\n".len();
        loop {
            self.buffer.clear();
            let length = (&mut self.reader).take(LONGEST as u64).read_until(b'\n', &mut self.buffer)?;
            if length == 0 {
                return Ok(None);
            }
            self.number += 1;
            let is_cut = length == LONGEST && !self.buffer.ends_with(b"\n");
            if is_cut {
                self.reader.skip_until(b'\n')?;
            }
            let length = content(&self.buffer).len();
            if is_cut || length > MAX_DOCUMENT_BYTES {
                return Ok(Some(Line { number: self.number, json: Err(Fault::too_large()) }));
            }
            if length > 0 {
                return Ok(Some(Line { number: self.number, json: Ok(content(&self.buffer)) }));
            }
        }
    }
}

fn content(line: &[u8]) -> &[u8] {
    line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line).trim_ascii_end()
}

impl Line<'_> {
    /// The event on this line, ready for a [`Consumer`](crate::Consumer).
    pub fn delivery(&self) -> Result<Delivery, Invalid> {
        let json = self.json.clone()?;
        Delivery::from_json(json).map_err(|invalid| parse_line(json).err().map_or(invalid, Invalid::from))
    }
}

/// The usual cause of a line that is not JSON is an event that was saved indented.
pub(super) fn parse_line(json: &[u8]) -> Result<Value, Fault> {
    let in_a_stream = |Fault { message, .. }| {
        Fault::new("", format_args!("{message}; a stream has one whole event on each line"), Rule::REPLAY)
    };
    document::parse(json).map_err(in_a_stream)
}
