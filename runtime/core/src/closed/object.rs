//! Reads objects against the members that they declare.

use std::borrow::Cow;
use std::fmt::Display;
use std::mem;

use super::reader::quoted;
use super::{FaultKind, Reader, Refused};
use crate::json;
use crate::problem::derive::rules::equal;

pub(super) const REPEATED: &str = "appears more than once";
pub(super) const NOT_AN_OBJECT: &str = "must be an object";
const MISSING: &str = "is required";

/// A member that an object declares.
#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub(super) name: &'static str,
    pub(super) required: bool,
    /// The first eight bytes of the name and its closing quote, under `mask`. One comparison rules most members out.
    head: u64,
    mask: u64,
    /// Their last eight bytes, if they have more than eight.
    tail: u64,
}

impl Member {
    /// A member that must be present.
    ///
    /// # Panics
    ///
    /// If JSON would have to escape a character of `name`. In a `const`, that is a compile error.
    pub const fn required(name: &'static str) -> Self {
        let mut head = [0; 8];
        let mut mask = [0; 8];
        let mut tail = 0;
        let mut index = 0;
        while index <= name.len() {
            let byte = if index < name.len() { name.as_bytes()[index] } else { b'"' };
            assert!(index == name.len() || !json::is_special(byte), "a member's name must need no escape");
            if index < 8 {
                head[index] = byte;
                mask[index] = 0xFF;
            }
            tail = tail >> 8 | (byte as u64) << 56;
            index += 1;
        }
        Self { name, required: true, head: u64::from_le_bytes(head), mask: u64::from_le_bytes(mask), tail }
    }

    /// A member that may be absent. It panics as [`required`](Self::required) does.
    pub const fn optional(name: &'static str) -> Self {
        Self { required: false, ..Self::required(name) }
    }

    /// Whether one of `members` has this name.
    #[doc(hidden)]
    pub const fn any_named(members: &[Self], name: &str) -> bool {
        let mut rest = members;
        while let [member, tail @ ..] = rest {
            if equal(member.name, name) {
                return true;
            }
            rest = tail;
        }
        false
    }

    /// Whether `text`, whose first eight bytes are `head`, starts with the name and a closing quote.
    #[inline(always)]
    fn starts(&self, text: &[u8], head: u64) -> bool {
        let name = self.name.as_bytes();
        if head & self.mask != self.head {
            return false;
        }
        if name.len() < 8 {
            return true;
        }
        let last = text.get(..=name.len()).and_then(<[u8]>::last_chunk);
        last == Some(&self.tail.to_le_bytes())
            && (name.len() < 16 || text.get(8..16) == name.get(8..16))
            && (name.len() < 24 || text.starts_with(name))
    }
}

/// The name of a member of an open object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Name<'a> {
    /// The declared member with this index.
    Declared(usize),
    /// Any other. Repeats among these are the caller's to find.
    Other(Cow<'a, str>),
}

/// An object that is being read. It records unknown, repeated and missing members; the caller reads the values.
///
/// ```
/// use hephkit_core::closed::{Member, Reader, Refused};
///
/// fn point(reader: &mut Reader<'_>) -> Result<(i32, i32), Refused> {
///     const MEMBERS: &[Member] = &[Member::required("x"), Member::required("y")];
///     let (mut x, mut y) = (Err(Refused), Err(Refused));
///     let mut object = reader.object(MEMBERS)?;
///     while let Some(index) = object.next(reader) {
///         match index {
///             0 => x = reader.read(),
///             _ => y = reader.read(),
///         }
///     }
///     object.finish(reader)?;
///     Ok((x?, y?))
/// }
///
/// assert_eq!(point(&mut Reader::new(br#"{"y": 2, "x": 1}"#)), Ok((1, 2)));
/// assert_eq!(point(&mut Reader::new(br#"{"x": 1}"#)), Err(Refused));
/// ```
#[derive(Debug)]
#[must_use = "call `next` until it gives `None`, then `finish`"]
pub struct Object {
    members: &'static [Member],
    /// The member that chose an enum's variant. It has been read already.
    tag: Option<&'static str>,
    tag_seen: bool,
    start: usize,
    /// A bit for each member.
    seen: [u64; 2],
    /// The member after the last one read, which in most documents is the next.
    likely: usize,
    first: bool,
    result: Result<(), Refused>,
}

impl<'a> Reader<'a> {
    /// Starts on an object with these members, or refuses the next value if it is no object.
    ///
    /// # Panics
    ///
    /// If there are more than 128 `members`.
    #[inline]
    pub fn object(&mut self, members: &'static [Member]) -> Result<Object, Refused> {
        self.tagged_object(members, None)
    }

    #[doc(hidden)]
    #[inline]
    pub fn tagged_object(&mut self, members: &'static [Member], tag: Option<&'static str>) -> Result<Object, Refused> {
        assert!(members.len() <= u128::BITS as usize, "an object can declare at most 128 members");
        if self.byte() != Some(b'{') {
            return Err(self.refuse(NOT_AN_OBJECT));
        }
        Ok(Object {
            members,
            tag,
            tag_seen: false,
            start: self.at,
            seen: [0; 2],
            likely: 0,
            first: true,
            result: Ok(()),
        })
    }

    /// Looks into the next object for the member `tag`, and gives the index of its value in `names`. The object is
    /// consumed only if it is refused.
    #[doc(hidden)]
    pub fn variant(&mut self, tag: &'static str, names: &[&str]) -> Result<usize, Refused> {
        if self.byte() != Some(b'{') {
            return Err(self.refuse(NOT_AN_OBJECT));
        }
        let start = self.at;
        let depth = self.depth;
        let mut first = true;
        let variant = loop {
            if !self.next_entry(mem::take(&mut first), b'}') {
                return Err(self.fault(start, Some(tag), FaultKind::Missing, MISSING));
            }
            if self.name()? == tag {
                break self.choice(names, |text| names.iter().position(|name| *name == text));
            }
            self.skip();
        };
        self.seek(start);
        self.depth = depth;
        variant.inspect_err(|_| self.skip())
    }
}

impl Object {
    /// Moves to the value of the next declared member and gives its index, or gives `None` past the object's end.
    pub fn next(&mut self, reader: &mut Reader<'_>) -> Option<usize> {
        if !self.first && reader.byte() == Some(b'}') {
            reader.next_entry(false, b'}');
            return None;
        }
        self.next_plain(reader).or_else(|| self.next_of_any_form(reader))
    }

    /// What programs nearly always write: a declared member, once, with no space before its comma or its colon.
    #[inline(always)]
    fn next_plain(&mut self, reader: &mut Reader<'_>) -> Option<usize> {
        let bytes = reader.bytes();
        if *bytes.get(reader.at)? != if self.first { b'{' } else { b',' } {
            return None;
        }
        let quote = json::skip_whitespace(bytes, reader.at + 1);
        let index = self.recognise(bytes, quote)?;
        let colon = quote + self.members[index].name.len() + 2;
        if bytes.get(colon) != Some(&b':') || self.has(index) || reader.depth == json::MAX_DEPTH {
            return None;
        }
        reader.at = json::skip_whitespace(bytes, colon + 1);
        reader.depth += usize::from(mem::take(&mut self.first));
        self.meet(index);
        Some(index)
    }

    #[inline(always)]
    fn meet(&mut self, index: usize) {
        self.seen[index / 64 % 2] |= 1 << (index % 64);
        self.likely = index + 1;
    }

    #[inline(never)]
    fn next_of_any_form(&mut self, reader: &mut Reader<'_>) -> Option<usize> {
        loop {
            match self.next_open(reader)? {
                Name::Declared(index) => return Some(index),
                Name::Other(name) => self.undeclared(reader, &name),
            }
        }
    }

    /// As [`next`](Self::next), for an object that allows other members too. The caller reads or skips their values.
    #[inline(always)]
    pub fn next_open<'a>(&mut self, reader: &mut Reader<'a>) -> Option<Name<'a>> {
        while reader.next_entry(mem::take(&mut self.first), b'}') {
            let index = match self.recognise(reader.bytes(), reader.at) {
                Some(index) => {
                    reader.at += self.members[index].name.len() + 2;
                    reader.colon().ok()?;
                    index
                }
                None => match self.decode_name(reader)? {
                    Name::Declared(index) => index,
                    other => return Some(other),
                },
            };
            if !self.has(index) {
                self.meet(index);
                return Some(Name::Declared(index));
            }
            self.repeated(reader, index);
        }
        None
    }

    /// Whether the declared member with this index has been met.
    #[inline]
    pub fn has(&self, index: usize) -> bool {
        self.seen.get(index / 64).is_some_and(|bits| bits >> (index % 64) & 1 == 1)
    }

    /// Records the required members that were absent. It fails if any member was unknown, repeated or missing.
    pub fn finish(&mut self, reader: &mut Reader<'_>) -> Result<(), Refused> {
        let seen = u128::from(self.seen[1]) << 64 | u128::from(self.seen[0]);
        let mut unseen = !seen & u128::MAX.unbounded_shr(u128::BITS - self.members.len() as u32);
        while unseen != 0 {
            let member = &self.members[unseen.trailing_zeros() as usize];
            if member.required {
                self.result = Err(reader.fault(self.start, Some(member.name), FaultKind::Missing, MISSING));
            }
            unseen &= unseen - 1;
        }
        self.result
    }

    /// Matches the bytes from `at` against the declared names, without first finding where the string ends.
    #[inline(always)]
    fn recognise(&self, bytes: &[u8], at: usize) -> Option<usize> {
        let text = bytes.get(at..)?.strip_prefix(b"\"")?;
        let head = u64::from_le_bytes(*text.first_chunk()?);
        if self.members.get(self.likely).is_some_and(|member| member.starts(text, head)) {
            return Some(self.likely);
        }
        self.members.iter().position(|member| member.starts(text, head))
    }

    /// For a name that is undeclared, has an escape, or lies in the last few bytes of the document.
    #[inline(never)]
    fn decode_name<'a>(&self, reader: &mut Reader<'a>) -> Option<Name<'a>> {
        let name = reader.name().ok()?;
        Some(self.members.iter().position(|member| member.name == name).map_or(Name::Other(name), Name::Declared))
    }

    #[inline(never)]
    fn undeclared(&mut self, reader: &mut Reader<'_>, name: &str) {
        let names = self.tag.into_iter().chain(self.members.iter().map(|member| member.name));
        if self.tag == Some(name) {
            if mem::replace(&mut self.tag_seen, true) {
                self.reject(reader, FaultKind::Repeated, &REPEATED);
            } else {
                reader.skip();
            }
        } else if reader.ignores_unknown_members {
            reader.skip();
        } else if names.clone().next().is_none() {
            self.reject(reader, FaultKind::Unknown, &"is not allowed: the object has no members");
        } else {
            self.reject(reader, FaultKind::Unknown, &format_args!("is not allowed: the members are {}", quoted(names)));
        }
    }

    #[inline(never)]
    fn repeated(&mut self, reader: &mut Reader<'_>, index: usize) {
        if reader.has_gathered(self.members[index].name) {
            reader.skip();
        } else {
            self.reject(reader, FaultKind::Repeated, &REPEATED);
        }
    }

    #[cold]
    fn reject(&mut self, reader: &mut Reader<'_>, kind: FaultKind, detail: &dyn Display) {
        self.result = Err(reader.refuse_as(kind, detail));
    }
}
