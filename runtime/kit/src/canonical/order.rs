//! Sorts an object's members by the UTF-16 code units of their names (RFC 8785 3.2.3), reading the names from the text
//! that has already been written.

use std::ops::Range;

/// Where a member lies in the written text: from the quote that opens its name to the end of its value.
#[derive(Clone, Copy)]
pub(super) struct MemberSpan {
    /// The eight bytes of the name that are being compared, ranked so that integer order is UTF-16 order.
    key: u64,
    pub(super) start: u32,
    pub(super) end: u32,
}

impl MemberSpan {
    #[inline]
    pub(super) fn new(start: u32, end: u32) -> Self {
        Self { key: 0, start, end }
    }

    #[inline]
    pub(super) fn span(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A name that an earlier member of the object has too.
pub(super) struct Repeated {
    /// The member's place in the object as it was given, from 0.
    pub(super) index: usize,
}

/// Sorts `members`, and says whether that moved any of them.
///
/// Names are compared as integers, eight bytes at a time. Only members that tie go on to their next eight, so a prefix
/// that many names share is read once for each name rather than once for each comparison.
#[inline]
pub(super) fn sort(members: &mut [MemberSpan], text: &[u8]) -> Result<bool, Repeated> {
    const AFTER_QUOTE: usize = 1;

    load_keys(members, text, AFTER_QUOTE);
    if members.is_sorted_by(|a, b| a.key < b.key) {
        return Ok(false);
    }
    members.sort_unstable_by_key(|member| member.key);
    if members.is_sorted_by(|a, b| a.key < b.key) {
        return Ok(true);
    }
    break_ties(members, text, AFTER_QUOTE)?;
    Ok(!members.is_sorted_by_key(|member| member.start))
}

/// Finishes the order of `members`, which are sorted by their keys at `offset`. The pending groups are a list, not
/// recursion, since the sender chooses how long the names are.
fn break_ties(members: &mut [MemberSpan], text: &[u8], offset: usize) -> Result<(), Repeated> {
    let mut pending = Vec::new();
    let mut next = Some((0..members.len(), offset));
    while let Some((group, offset)) = next {
        let mut first = group.start;
        for tied in members[group].chunk_by_mut(|a, b| a.key == b.key) {
            if let [member, _, ..] = *tied {
                if member.key as u8 == ENDED {
                    tied.sort_unstable_by_key(|member| member.start);
                    let second = tied[1].start;
                    return Err(Repeated { index: members.iter().filter(|member| member.start < second).count() });
                }
                let offset = offset + key_and_length(&text[member.start as usize + offset..]).1;
                load_keys(tied, text, offset);
                tied.sort_unstable_by_key(|member| member.key);
                pending.push((first..first + tied.len(), offset));
            }
            first += tied.len();
        }
        next = pending.pop();
    }
    Ok(())
}

#[inline]
fn load_keys(members: &mut [MemberSpan], text: &[u8], offset: usize) {
    for member in members {
        member.key = key_and_length(&text[member.start as usize + offset..]).0;
    }
}

/// Fills a key past the end of a name. Every real byte ranks higher, U+0000 included.
const ENDED: u8 = 0;

/// The key of the first eight unescaped bytes of `name`, which runs up to a closing quote, and their length as written.
#[inline]
fn key_and_length(name: &[u8]) -> (u64, usize) {
    const ONES: u64 = u64::from_ne_bytes([1; 8]);
    const HIGH_BITS: u64 = ONES * 0x80;

    if let Some(&bytes) = name.first_chunk() {
        let word = u64::from_le_bytes(bytes);
        // Each sets the high bit of the first matching byte, and of none before it.
        let marks = |byte: u8| (word ^ (ONES * u64::from(byte))).wrapping_sub(ONES) & !word & HIGH_BITS;
        let quotes = marks(b'"');
        let inside = ((quotes & quotes.wrapping_neg()) >> 7).wrapping_sub(1);
        if (marks(b'\\') | word & HIGH_BITS) & inside == 0 {
            return ((word.wrapping_add(ONES) & inside).swap_bytes(), 8);
        }
    }
    key_and_length_bytewise(name)
}

fn key_and_length_bytewise(name: &[u8]) -> (u64, usize) {
    let hex = |digit: u8| if digit <= b'9' { digit - b'0' } else { digit - b'a' + 10 };
    let mut key = [ENDED; 8];
    let mut length = 0;
    for rank in &mut key {
        let (byte, written) = match name[length..] {
            [] | [b'"', ..] => break,
            [b'\\', b'u', _, _, high, low, ..] => (hex(high) << 4 | hex(low), 6),
            [b'\\', b'b', ..] => (0x08, 2),
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', b'n', ..] => (b'\n', 2),
            [b'\\', b'f', ..] => (0x0C, 2),
            [b'\\', b'r', ..] => (b'\r', 2),
            [b'\\', itself, ..] => (itself, 2),
            // UTF-8 sorts as UTF-16 does, except that U+E000 to U+FFFF must follow the characters that need surrogates.
            // Their lead bytes move above those of the latter, which end at 0xF4.
            [lead @ (0xEE | 0xEF), ..] => (lead + 7, 1),
            [byte, ..] => (byte, 1),
        };
        *rank = byte + 1;
        length += written;
    }
    (u64::from_be_bytes(key), length)
}
