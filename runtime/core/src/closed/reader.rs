//! The cursor over a document.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::mem;

use super::report::Report;
use super::{ClosedValue, FaultKind, Refused};
use crate::Entry;
use crate::json::{self, MAX_DEPTH, Position, SyntaxError, SyntaxKind};

/// Reads one JSON document value by value, and gathers its faults.
///
/// A method that refuses a value records why and moves past it, so the caller can carry on with the next. Text that is
/// not JSON ends the reading: every later call is refused.
///
/// ```
/// use hephkit_core::closed::{Member, Name, Reader};
///
/// // An open object, whose `data` can be read only once `type` is known.
/// const MEMBERS: &[Member] = &[Member::required("type"), Member::required("data")];
/// let mut reader = Reader::new(br#"{"data": [1, 2], "sent": 1700000000, "type": "sizes"}"#);
/// let (mut kind, mut data) = (None, 0);
/// let mut object = reader.object(MEMBERS)?;
/// while let Some(name) = object.next_open(&mut reader) {
///     match name {
///         Name::Declared(0) => kind = reader.text().ok(),
///         Name::Declared(_) => {
///             data = reader.offset();
///             reader.skip();
///         }
///         Name::Other(_) => reader.skip(),
///     }
/// }
/// object.finish(&mut reader)?;
/// assert_eq!(kind.as_deref(), Some("sizes"));
///
/// let end = reader.offset();
/// reader.seek(data);
/// assert_eq!(reader.read::<Vec<u8>>()?, [1, 2]);
/// reader.seek(end);
/// # Ok::<(), hephkit_core::closed::Refused>(())
/// ```
pub struct Reader<'a> {
    /// Owned when serde handed over a document that cannot be borrowed.
    pub(super) source: Cow<'a, str>,
    /// Whenever a value is next, whitespace has been skipped and this is its first byte.
    pub(super) at: usize,
    pub(super) depth: usize,
    pub(super) report: Report,
    /// Where escapes are decoded, so that each string is then allocated once and at its size.
    scratch: String,
    pub(super) ignores_unknown_members: bool,
    /// `Some` if the document stands for parameters: the names among them that lists have read.
    pub(super) gathered_parameters: Option<Vec<String>>,
}

/// The type of a JSON value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum JsonType {
    /// `null`
    Null,
    /// `true` or `false`
    Boolean,
    /// A number.
    Number,
    /// A string.
    String,
    /// An array.
    Array,
    /// An object.
    Object,
}

impl<'a> Reader<'a> {
    /// Starts at the document's value.
    #[inline]
    pub fn new(json: &'a [u8]) -> Self {
        match json::utf8(json) {
            Ok(text) => Self::over(Cow::Borrowed(text)),
            Err(error) => {
                let mut reader = Self::over(Cow::Borrowed(""));
                reader.report.not_json(error.kind, Position::of(json, error.offset));
                reader
            }
        }
    }

    #[inline]
    pub(super) fn over(source: Cow<'a, str>) -> Self {
        let at = json::skip_whitespace(source.as_bytes(), 0);
        Self {
            source,
            at,
            depth: 0,
            report: Report::new(),
            scratch: String::new(),
            ignores_unknown_members: false,
            gathered_parameters: None,
        }
    }

    /// Skips each member that its object does not declare, in place of refusing it. See [`Tolerant`](super::Tolerant).
    #[must_use]
    pub fn ignoring_unknown_members(mut self) -> Self {
        self.ignores_unknown_members = true;
        self
    }

    /// Reads the next value as a `T`.
    #[inline]
    pub fn read<T: ClosedValue<'a>>(&mut self) -> Result<T, Refused> {
        T::read(self)
    }

    /// The type of the next value, or `None` if no value is next.
    #[inline]
    pub fn peek(&self) -> Option<JsonType> {
        Some(match self.byte()? {
            b'n' => JsonType::Null,
            b't' | b'f' => JsonType::Boolean,
            b'-' | b'0'..=b'9' => JsonType::Number,
            b'"' => JsonType::String,
            b'[' => JsonType::Array,
            b'{' => JsonType::Object,
            _ => return None,
        })
    }

    /// The offset in bytes: the start of the next value, or the end of the one just read.
    #[inline]
    pub fn offset(&self) -> usize {
        self.at
    }

    /// Goes to an offset that [`offset`](Self::offset) gave, to read a value that was skipped or to return from it.
    #[inline]
    pub fn seek(&mut self, offset: usize) {
        self.at = offset.min(self.source.len());
    }

    /// Moves past the next value, checking only its syntax.
    pub fn skip(&mut self) {
        let bytes = self.bytes();
        let at = self.at;
        let end = match self.byte() {
            Some(b'"') => json::string(bytes, at).map(|string| string.end),
            Some(b'-' | b'0'..=b'9') => json::number(bytes, at).map(|number| number.end),
            Some(b't') => json::literal(bytes, at, "true"),
            Some(b'f') => json::literal(bytes, at, "false"),
            Some(b'[') => return self.each_item(Self::skip),
            Some(b'{') => return self.each_member(|reader, _| reader.skip()),
            _ => json::literal(bytes, at, "null"),
        };
        let _ = self.advance(end);
    }

    /// Reads a string, borrowing it unless it has an escape.
    #[inline]
    pub fn text(&mut self) -> Result<Cow<'a, str>, Refused> {
        if let Cow::Borrowed(source) = self.source
            && self.byte() == Some(b'"')
        {
            let end = json::plain_end(source.as_bytes(), self.at + 1);
            if source.as_bytes().get(end) == Some(&b'"') {
                let start = mem::replace(&mut self.at, end + 1) + 1;
                return Ok(Cow::Borrowed(&source[start..end]));
            }
        }
        self.copy_text().map(Cow::Owned)
    }

    #[inline(never)]
    pub(super) fn owned_text(&mut self) -> Result<String, Refused> {
        let Some(text) = self.source.get(self.at..).and_then(|rest| rest.strip_prefix('"')) else {
            return self.copy_text();
        };
        let length = json::plain_end(text.as_bytes(), 0);
        if text.as_bytes().get(length) != Some(&b'"') {
            return self.copy_text();
        }
        let text = text[..length].to_owned();
        self.at += length + 2;
        Ok(text)
    }

    #[inline(never)]
    fn copy_text(&mut self) -> Result<String, Refused> {
        if self.byte() != Some(b'"') {
            return Err(self.refuse("must be a string"));
        }
        self.scratch.clear();
        let end = json::unescape(&self.source, self.at, &mut self.scratch);
        self.advance(end).map(|()| self.scratch.clone())
    }

    /// Reads a string and converts it. An error becomes the fault's detail, so it must not quote the text.
    #[inline]
    pub fn parse_text<T, E: Display>(&mut self, parse: impl FnOnce(&str) -> Result<T, E>) -> Result<T, Refused> {
        let start = self.at;
        parse(&self.text()?).map_err(|detail| self.fault(start, None, FaultKind::Invalid, detail))
    }

    /// Reads a string that `parse` accepts. Any other value is refused with the one detail, `expected`.
    #[inline]
    pub fn formatted<T>(
        &mut self,
        expected: impl Display,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Result<T, Refused> {
        if self.byte() != Some(b'"') {
            return Err(self.refuse(expected));
        }
        self.parse_text(|text| parse(text).ok_or(expected))
    }

    /// Reads a string that `find` knows. `names` are all such strings, for the detail of a fault.
    #[inline]
    pub fn choice<T>(&mut self, names: &[&str], find: impl FnOnce(&str) -> Option<T>) -> Result<T, Refused> {
        let detail = fmt::from_fn(|f| match names {
            [only] => write!(f, "must be `{only}`"),
            _ => write!(f, "must be one of {}", quoted(names.iter().copied())),
        });
        self.formatted(detail, find)
    }

    /// Reads `null` as `None`, and anything else with `read`.
    #[inline]
    pub fn nullable<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T, Refused>) -> Result<Option<T>, Refused> {
        if self.byte() == Some(b'n') { self.literal("null").map(|()| None) } else { read(self).map(Some) }
    }

    /// Gives `label` to the faults that `read` finds, unless a label further in applies.
    #[inline]
    pub fn labelled<T>(&mut self, label: &'static str, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.report.label.replace(label);
        let value = read(self);
        self.report.label = outer;
        value
    }

    /// Makes `code` the code of the whole failure if `read` finds a fault, unless a code further in applies.
    #[inline]
    pub fn with_code<T>(&mut self, code: &'static Entry, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.report.code.replace((code, self.depth));
        let value = read(self);
        self.report.code = outer;
        value
    }

    /// Refuses the next value and moves past it.
    #[cold]
    pub fn refuse(&mut self, detail: impl Display) -> Refused {
        self.refuse_as(FaultKind::Invalid, &detail)
    }

    #[cold]
    pub(super) fn refuse_as(&mut self, kind: FaultKind, detail: &dyn Display) -> Refused {
        let start = self.at;
        self.skip();
        self.fault(start, None, kind, detail)
    }

    /// Records a fault in the value that starts at `offset`, or in its `member`.
    #[cold]
    pub fn fault(&mut self, offset: usize, member: Option<&str>, kind: FaultKind, detail: impl Display) -> Refused {
        self.report.add(offset, member, kind, &detail)
    }

    #[inline]
    pub(super) fn bytes(&self) -> &[u8] {
        self.source.as_bytes()
    }

    #[inline]
    pub(super) fn byte(&self) -> Option<u8> {
        self.bytes().get(self.at).copied()
    }

    #[inline]
    pub(super) fn literal(&mut self, word: &str) -> Result<(), Refused> {
        self.advance(json::literal(self.bytes(), self.at, word))
    }

    #[inline]
    fn advance(&mut self, end: Result<usize, SyntaxError>) -> Result<(), Refused> {
        self.at = end.map_err(|error| self.stop(error))?;
        Ok(())
    }

    /// Ends the reading. With the text gone, every loop finds nothing more and unwinds.
    #[cold]
    pub(super) fn stop(&mut self, error: SyntaxError) -> Refused {
        self.report.not_json(error.kind, Position::of(self.source.as_bytes(), error.offset));
        (self.source, self.at) = (Cow::Borrowed(""), 0);
        Refused
    }

    #[cold]
    pub(super) fn expected(&mut self, kind: SyntaxKind) -> Refused {
        self.stop(SyntaxError::new(self.bytes(), self.at, kind))
    }

    #[inline]
    pub(super) fn skip_whitespace(&mut self) {
        self.at = json::skip_whitespace(self.bytes(), self.at);
    }

    /// Steps to the next entry of an array or object, or past its `close` and gives `false`. For the `first` entry the
    /// cursor is on the opening bracket.
    #[inline(always)]
    pub(super) fn next_entry(&mut self, first: bool, close: u8) -> bool {
        if first {
            if self.depth == MAX_DEPTH {
                self.expected(SyntaxKind::TooDeep);
                return false;
            }
            self.depth += 1;
            self.at += 1;
        } else if self.eat(b',') {
            self.skip_whitespace();
            return true;
        }
        if self.eat(close) {
            self.depth = self.depth.saturating_sub(1);
            return false;
        }
        if !first {
            let kind =
                if close == b']' { SyntaxKind::ExpectedCommaOrBracket } else { SyntaxKind::ExpectedCommaOrBrace };
            self.expected(kind);
        }
        first
    }

    /// Moves past whitespace, and then past `byte` if it is next.
    #[inline(always)]
    fn eat(&mut self, byte: u8) -> bool {
        if self.byte() != Some(byte) {
            self.skip_whitespace();
            if self.byte() != Some(byte) {
                return false;
            }
        }
        self.at += 1;
        true
    }

    /// Reads a member's name and moves to its value.
    #[inline]
    pub(super) fn name(&mut self) -> Result<Cow<'a, str>, Refused> {
        if self.byte() != Some(b'"') {
            return Err(self.expected(SyntaxKind::ExpectedName));
        }
        let name = self.text()?;
        self.colon().map(|()| name)
    }

    #[inline(always)]
    pub(super) fn colon(&mut self) -> Result<(), Refused> {
        if !self.eat(b':') {
            return Err(self.expected(SyntaxKind::ExpectedColon));
        }
        self.skip_whitespace();
        Ok(())
    }

    /// Has `read` consume each item of the array that is next.
    #[inline]
    pub(super) fn each_item(&mut self, mut read: impl FnMut(&mut Self)) {
        let mut first = true;
        while self.next_entry(mem::take(&mut first), b']') {
            read(self);
        }
    }

    /// Has `read` consume the value of each member of the object that is next.
    #[inline]
    pub(super) fn each_member(&mut self, mut read: impl FnMut(&mut Self, Cow<'a, str>)) {
        let mut first = true;
        while self.next_entry(mem::take(&mut first), b'}')
            && let Ok(name) = self.name()
        {
            read(self, name);
        }
    }
}

/// Shows no text, since a document may hold anything.
impl fmt::Debug for Reader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("offset", &self.at).finish_non_exhaustive()
    }
}

/// Shows names as `` `a`, `b` ``.
pub(crate) fn quoted<'n>(names: impl Iterator<Item = &'n str> + Clone) -> impl Display {
    fmt::from_fn(move |f| {
        names
            .clone()
            .enumerate()
            .try_for_each(|(index, name)| write!(f, "{}`{name}`", if index == 0 { "" } else { ", " }))
    })
}
