//! The one place where canonical text is put together.
//!
//! Members are written in the order in which they come, and put in order when their object closes. A short object is
//! rearranged on the spot. A long one only has its order noted, and is moved once, at the end: otherwise a long value
//! would be copied again for each object around it.

use std::ops::Range;

use hephkit_core::json::{self, MAX_DEPTH};

use super::order::{self, MemberSpan, Repeated};
use super::{CanonicalError, ErrorKind, parse};

/// The most bytes of members that are rearranged on the spot.
const SHORT: usize = 1024;

pub(crate) struct Writer {
    pub(super) text: Vec<u8>,
    /// The finished members of all open objects, the innermost last.
    members: Vec<MemberSpan>,
    postponed: Vec<Postponed>,
    depth: usize,
}

/// An object that is open.
pub(super) struct Object {
    first_member: usize,
}

/// A long object whose members are still out of order in the text.
struct Postponed {
    /// From the first member to the last, without the braces.
    contents: Range<usize>,
    sorted: Box<[Range<u32>]>,
}

impl Writer {
    /// A writer that seldom has to grow for `length` bytes of input.
    #[inline]
    pub(crate) fn for_input(length: usize) -> Self {
        const SLACK: usize = 128;
        let text = Vec::with_capacity(length + length.min(SHORT) + SLACK);
        Self { text, members: Vec::new(), postponed: Vec::new(), depth: 0 }
    }

    /// Appends text that is canonical as it is.
    #[inline]
    pub(crate) fn raw(&mut self, canonical: &[u8]) {
        self.text.extend_from_slice(canonical);
    }

    /// Appends the first `length` bytes of `block`. Copying a block of fixed size and cutting it back takes a few
    /// instructions, where a copy of varying length is a call.
    #[inline(always)]
    pub(super) fn raw_start<const N: usize>(&mut self, block: &[u8; N], length: usize) {
        let end = self.text.len() + length;
        self.text.extend_from_slice(block);
        self.text.truncate(end);
    }

    /// Appends the canonical form of a JSON text.
    #[inline]
    pub(crate) fn document(&mut self, json: &[u8]) -> Result<(), CanonicalError> {
        parse::document(self, json)
    }

    #[inline]
    pub(crate) fn string(&mut self, string: &str) {
        let mut rest = string.as_bytes();
        self.text.push(b'"');
        loop {
            let (plain, special) = rest.split_at(json::plain_end(rest, 0));
            self.raw(plain);
            let Some((&byte, after)) = special.split_first() else { break };
            self.escaped(byte);
            rest = after;
        }
        self.text.push(b'"');
    }

    /// Appends one character of a string.
    #[inline(always)]
    pub(super) fn character(&mut self, character: char) {
        // Each length has its own arm, so that the bytes go straight from registers to the text.
        match character.len_utf8() {
            1 if json::is_special(character as u8) => self.escaped(character as u8),
            1 => self.text.push(character as u8),
            2 => self.raw(character.encode_utf8(&mut [0; 2]).as_bytes()),
            3 => self.raw(character.encode_utf8(&mut [0; 3]).as_bytes()),
            _ => self.raw(character.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }

    /// Appends a quote, a backslash or a control character, escaped as RFC 8785 3.2.2.2 says.
    fn escaped(&mut self, byte: u8) {
        match byte {
            b'"' | b'\\' => self.raw(&[b'\\', byte]),
            0x08 => self.raw(br"\b"),
            b'\t' => self.raw(br"\t"),
            b'\n' => self.raw(br"\n"),
            0x0C => self.raw(br"\f"),
            b'\r' => self.raw(br"\r"),
            _ => {
                self.raw(br"\u00");
                self.raw(&[b'0' + (byte >> 4), b"0123456789abcdef"[usize::from(byte & 0xF)]]);
            }
        }
    }

    /// Counts an array or object toward the limit on depth.
    #[inline]
    pub(super) fn enter(&mut self) -> Result<(), ErrorKind> {
        self.depth += 1;
        if self.depth > MAX_DEPTH { Err(ErrorKind::TooDeep) } else { Ok(()) }
    }

    #[inline]
    pub(super) fn leave(&mut self) {
        self.depth -= 1;
    }

    #[inline]
    pub(super) fn open_object(&mut self) -> Result<Object, ErrorKind> {
        const TYPICAL_MEMBERS: usize = 32;
        self.enter()?;
        if self.members.capacity() == 0 {
            self.members = Vec::with_capacity(TYPICAL_MEMBERS);
        }
        Ok(Object { first_member: self.members.len() })
    }

    /// Notes where in the text a member of the innermost object lies.
    #[inline]
    pub(super) fn member(&mut self, span: Range<usize>) -> Result<(), ErrorKind> {
        let end = u32::try_from(span.end).map_err(|_| ErrorKind::TooLong)?;
        self.members.push(MemberSpan::new(span.start as u32, end));
        Ok(())
    }

    /// Orders the members of `object`, whose text must be complete up to its closing brace.
    #[inline]
    pub(super) fn close_object(&mut self, object: Object) -> Result<(), Repeated> {
        if let members @ [_, _, ..] = &mut self.members[object.first_member..] {
            let contents = members[0].span().start..members[members.len() - 1].span().end;
            if order::sort(members, &self.text)? {
                if contents.len() <= SHORT {
                    rearrange(&mut self.text, contents, members);
                } else {
                    let sorted = members.iter().map(|member| member.start..member.end).collect();
                    self.postponed.push(Postponed { contents, sorted });
                }
            }
        }
        self.members.truncate(object.first_member);
        self.leave();
        Ok(())
    }

    #[inline]
    pub(crate) fn finish(self) -> Vec<u8> {
        let Self { text, members, mut postponed, .. } = self;
        if postponed.is_empty() {
            return text;
        }
        drop(members);
        postponed.sort_unstable_by_key(|object| object.contents.start);
        let mut ordered = Vec::with_capacity(text.len());
        copy_in_order(&text, 0..text.len(), &postponed, &mut ordered);
        ordered
    }
}

/// Uses the end of `text` as scratch space.
#[inline]
fn rearrange(text: &mut Vec<u8>, contents: Range<usize>, sorted: &[MemberSpan]) {
    let scratch = text.len();
    for member in sorted {
        text.extend_from_within(member.span());
        text.push(b',');
    }
    text.copy_within(scratch..scratch + contents.len(), contents.start);
    text.truncate(scratch);
}

/// Appends `span` of `text` to `ordered`, with each of the `postponed` objects in it put in order.
fn copy_in_order(text: &[u8], mut span: Range<usize>, mut postponed: &[Postponed], ordered: &mut Vec<u8>) {
    while span.len() > SHORT {
        postponed = &postponed[postponed.partition_point(|object| object.contents.start < span.start)..];
        let Some((object, later)) = postponed.split_first().filter(|(object, _)| object.contents.start < span.end)
        else {
            break;
        };
        ordered.extend_from_slice(&text[span.start..object.contents.start]);
        for member in &object.sorted {
            copy_in_order(text, member.start as usize..member.end as usize, later, ordered);
            ordered.push(b',');
        }
        ordered.pop();
        span.start = object.contents.end;
    }
    ordered.extend_from_slice(&text[span]);
}
