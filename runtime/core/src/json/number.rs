//! Numbers, and the value of their digits.

use std::ops::Range;

use super::{ONES, SyntaxError, SyntaxKind};

/// A well-formed number. A part that is absent ends where the one before it does.
#[derive(Clone, Copy, Debug)]
pub struct NumberToken {
    /// The offset after the sign and the integer digits.
    pub integer_end: usize,
    /// The offset after the fraction.
    pub fraction_end: usize,
    /// The offset after the exponent, and so after the number.
    pub end: usize,
}

impl NumberToken {
    /// Whether it is written with neither fraction nor exponent.
    #[inline]
    pub fn is_integer(self) -> bool {
        self.integer_end == self.end
    }
}

/// Checks the number that starts at `at`.
#[inline(always)]
pub fn number(bytes: &[u8], at: usize) -> Result<NumberToken, SyntaxError> {
    let first_digit = at + usize::from(bytes.get(at) == Some(&b'-'));
    let mut others = NonDigits::new(bytes, first_digit);
    let integer_end = others.after_digits_from(first_digit)?;
    if integer_end > first_digit + 1 && bytes[first_digit] == b'0' {
        return Err(SyntaxError::new(bytes, first_digit, SyntaxKind::InvalidNumber));
    }
    let fraction_end =
        if bytes.get(integer_end) == Some(&b'.') { others.after_digits_from(integer_end + 1)? } else { integer_end };
    let end = if let Some(b'e' | b'E') = bytes.get(fraction_end) {
        let start = fraction_end + 1 + usize::from(matches!(bytes.get(fraction_end + 1), Some(b'+' | b'-')));
        NonDigits::new(bytes, start).after_digits_from(start)?
    } else {
        fraction_end
    };
    Ok(NumberToken { integer_end, fraction_end, end })
}

/// Finds the bytes that are not digits, a word at a time: a loop over bytes mispredicts its exit whenever numbers vary
/// in length, and one word often shows both the point and the end.
struct NonDigits<'a> {
    bytes: &'a [u8],
    word_start: usize,
    /// The high bit of each byte of the word that is no digit and has not been passed.
    marks: u64,
}

impl<'a> NonDigits<'a> {
    #[inline(always)]
    fn new(bytes: &'a [u8], at: usize) -> Self {
        let rest = bytes.get(at..).unwrap_or_default();
        let word = match rest.first_chunk() {
            Some(word) => u64::from_le_bytes(*word),
            None => rest.iter().rev().fold(0, |word, &byte| word << 8 | u64::from(byte)),
        };
        // Digits become 0 to 9, the only values that keep their high bit clear when 0x76 is added. Only a byte beyond
        // ASCII carries into the next, and no number goes on after one.
        let values = word ^ (ONES * u64::from(b'0'));
        Self { bytes, word_start: at, marks: (values | values.wrapping_add(ONES * 0x76)) & (ONES * 0x80) }
    }

    /// Passes the next one, which must end a run of at least one digit that began at `start`.
    #[inline(always)]
    fn after_digits_from(&mut self, start: usize) -> Result<usize, SyntaxError> {
        while self.marks == 0 {
            *self = Self::new(self.bytes, self.word_start + 8);
        }
        let end = self.word_start + self.marks.trailing_zeros() as usize / 8;
        self.marks &= self.marks - 1;
        if end == start { Err(SyntaxError::new(self.bytes, start, SyntaxKind::InvalidNumber)) } else { Ok(end) }
    }
}

/// The powers of ten that fit a `u64`, which therefore holds any number of up to 19 digits.
pub const POWERS_OF_TEN: [u64; 20] = {
    let mut powers = [1; 20];
    let mut index = 1;
    while index < powers.len() {
        powers[index] = powers[index - 1] * 10;
        index += 1;
    }
    powers
};

/// `number` with the digits at `span` appended, eight at a time. The result must have at most 19 digits.
#[inline(always)]
pub fn append_digits(mut number: u64, bytes: &[u8], mut span: Range<usize>) -> u64 {
    while !span.is_empty() {
        let Some(word) = bytes[span.start..].first_chunk() else {
            return bytes[span].iter().fold(number, |number, digit| number * 10 + u64::from(digit - b'0'));
        };
        let count = span.len().min(8);
        let digits = (u64::from_le_bytes(*word) & (ONES * 0x0F)) << (64 - 8 * count);
        let pairs = (digits * 10 + (digits >> 8)) & 0x00FF_00FF_00FF_00FF;
        let quads = (pairs * 100 + (pairs >> 16)) & 0x0000_FFFF_0000_FFFF;
        number = number * POWERS_OF_TEN[count] + (quads & 0xFFFF) * 10_000 + (quads >> 32);
        span.start += count;
    }
    number
}
