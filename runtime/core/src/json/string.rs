//! Strings and their escapes.

use std::ops::Range;

use super::{ONES, SyntaxError, SyntaxKind};

/// A well-formed string.
#[derive(Clone, Copy, Debug)]
pub struct StringToken {
    /// The offset after the closing quote.
    pub end: usize,
    /// Whether it holds an escape. If not, the text between the quotes is its value.
    pub escaped: bool,
}

/// Checks the string whose opening quote is at `at`.
#[inline]
pub fn string(bytes: &[u8], at: usize) -> Result<StringToken, SyntaxError> {
    let stop = plain_end(bytes, at + 1);
    if bytes.get(stop) == Some(&b'"') {
        return Ok(StringToken { end: stop + 1, escaped: false });
    }
    escaped_string(bytes, stop, |_, _| ()).map(|end| StringToken { end, escaped: true })
}

/// Appends the value of the string whose opening quote is at `at`, and gives the offset after the closing quote.
pub fn unescape(text: &str, at: usize, out: &mut String) -> Result<usize, SyntaxError> {
    escaped_string(text.as_bytes(), at + 1, |plain, escaped| {
        out.push_str(&text[plain]);
        if let Some(character) = escaped {
            out.push(character);
        }
    })
}

/// Gives `piece` each plain run up to the closing quote, with the escaped character that follows it.
fn escaped_string(
    bytes: &[u8],
    mut at: usize,
    mut piece: impl FnMut(Range<usize>, Option<char>),
) -> Result<usize, SyntaxError> {
    let mut specials = Specials::new(bytes, at);
    loop {
        let stop = specials.next_from(at);
        match bytes.get(stop) {
            Some(b'"') => {
                piece(at..stop, None);
                return Ok(stop + 1);
            }
            Some(b'\\') => {
                let (character, next) = escape(bytes, stop)?;
                piece(at..stop, Some(character));
                at = next;
            }
            _ => return Err(SyntaxError::new(bytes, stop, SyntaxKind::ControlCharacter)),
        }
    }
}

/// The first offset from `at` that holds a quote, a backslash or a control character, or else the end of the input.
#[inline]
pub fn plain_end(bytes: &[u8], at: usize) -> usize {
    // Most strings end within a few words, before a vector loop would pay.
    let mut at = at;
    for _ in 0..4 {
        let Some(word) = bytes.get(at..).and_then(<[u8]>::first_chunk) else { break };
        if let Some(index) = first_special(*word) {
            return at + index;
        }
        at += 8;
    }
    long_plain_end(bytes, at)
}

fn long_plain_end(bytes: &[u8], mut at: usize) -> usize {
    let rest = |at: usize| bytes.get(at..).unwrap_or_default();
    // With no early exit inside a block, the compiler tests it with vector instructions.
    let is_plain = |block: &&[u8; 32]| block.iter().fold(0, |found, &byte| found | u8::from(is_special(byte))) == 0;
    at += 32 * rest(at).as_chunks().0.iter().take_while(is_plain).count();
    for word in rest(at).as_chunks().0 {
        if let Some(index) = first_special(*word) {
            return at + index;
        }
        at += 8;
    }
    at + rest(at).iter().take_while(|&&byte| !is_special(byte)).count()
}

/// [`plain_end`] again and again along one string. A block is examined once, however many escapes it holds.
pub struct Specials<'a> {
    bytes: &'a [u8],
    block_start: usize,
    /// A bit for each special byte of the block.
    marks: u64,
}

impl<'a> Specials<'a> {
    const BLOCK: usize = u64::BITS as usize;

    /// Starts at `at`.
    #[inline(always)]
    pub fn new(bytes: &'a [u8], at: usize) -> Self {
        Self { bytes, block_start: at, marks: Self::mark(bytes, at) }
    }

    /// As [`plain_end`]. `at` must not go back, nor past the end.
    #[inline(always)]
    pub fn next_from(&mut self, mut at: usize) -> usize {
        loop {
            let passed = at - self.block_start;
            if passed < Self::BLOCK && self.marks >> passed != 0 {
                return at + (self.marks >> passed).trailing_zeros() as usize;
            }
            at = at.max(self.block_start + Self::BLOCK);
            *self = Self::new(self.bytes, at);
        }
    }

    /// What lies past the end counts as special.
    #[inline(always)]
    fn mark(bytes: &[u8], at: usize) -> u64 {
        /// Gathers the lowest bit of each byte of a word into its highest byte.
        const GATHER: u64 = 0x0102_0408_1020_4080;
        let rest = bytes.get(at..).unwrap_or_default();
        let mut padded;
        let block = match rest.first_chunk::<64>() {
            Some(block) => block,
            None => {
                padded = [0; 64];
                padded[..rest.len()].copy_from_slice(rest);
                &padded
            }
        };
        let mut flags = [0; 64];
        flags.iter_mut().zip(block).for_each(|(flag, &byte)| *flag = u8::from(is_special(byte)));
        let words = flags.as_chunks().0.iter().map(|word| u64::from_le_bytes(*word));
        words.rev().fold(0, |marks, word| marks << 8 | word.wrapping_mul(GATHER) >> 56)
    }
}

/// Whether a string must escape this byte.
#[inline]
pub const fn is_special(byte: u8) -> bool {
    (byte < 0x20) | (byte == b'"') | (byte == b'\\')
}

/// [`is_special`] on eight bytes at once. A borrow can only flag bytes after the first true match.
#[inline]
fn first_special(word: [u8; 8]) -> Option<usize> {
    let word = u64::from_le_bytes(word);
    // Flipping bit 1 turns the quote into 0x20 and keeps control characters below it.
    let control_or_quote = (word ^ (ONES * 0x02)).wrapping_sub(ONES * 0x21);
    let backslash = (word ^ (ONES * u64::from(b'\\'))).wrapping_sub(ONES);
    let found = (control_or_quote | backslash) & !word & (ONES * 0x80);
    (found != 0).then(|| found.trailing_zeros() as usize / 8)
}

/// The character for the escape whose backslash is at `at`, and the offset after it. A surrogate pair is one escape.
#[inline(always)]
pub fn escape(bytes: &[u8], at: usize) -> Result<(char, usize), SyntaxError> {
    /// What each byte stands for after a backslash, or zero. A `match` would jump, and mispredict on mixed escapes.
    const SHORT: [u8; 256] = {
        let letters = br#""\/bfnrt"#;
        let meanings = b"\"\\/\x08\x0C\n\r\t";
        let mut table = [0; 256];
        let mut index = 0;
        while index < letters.len() {
            table[letters[index] as usize] = meanings[index];
            index += 1;
        }
        table
    };
    match bytes.get(at + 1).map_or(0, |&letter| SHORT[usize::from(letter)]) {
        0 => unicode_escape(bytes, at),
        meaning => Ok((meaning.into(), at + 2)),
    }
}

#[inline(always)]
fn unicode_escape(bytes: &[u8], at: usize) -> Result<(char, usize), SyntaxError> {
    let first = code_unit(bytes, at).ok_or(SyntaxError { offset: at, kind: SyntaxKind::InvalidEscape })?;
    let (scalar, end) = match first {
        0xD800..0xDC00 if let Some(low @ 0xDC00..0xE000) = code_unit(bytes, at + 6) => {
            (0x1_0000 + ((first - 0xD800) << 10) + (low - 0xDC00), at + 12)
        }
        _ => (first, at + 6),
    };
    let character = char::from_u32(scalar).ok_or(SyntaxError { offset: at, kind: SyntaxKind::LoneSurrogate })?;
    Ok((character, end))
}

/// The value of the `\uXXXX` at `at`.
#[inline(always)]
fn code_unit(bytes: &[u8], at: usize) -> Option<u32> {
    /// The value of each hex digit, and -1 for any other byte, which makes the whole unit negative without a branch.
    static HEX: [i8; 256] = {
        let mut values = [-1; 256];
        let mut byte = 0;
        while byte < values.len() {
            if let Some(value) = (byte as u8 as char).to_digit(16) {
                values[byte] = value as i8;
            }
            byte += 1;
        }
        values
    };
    let [b'\\', b'u', digits @ ..] = *bytes.get(at..)?.first_chunk::<6>()? else { return None };
    digits.iter().fold(0, |unit, &digit| unit << 4 | i32::from(HEX[usize::from(digit)])).try_into().ok()
}
