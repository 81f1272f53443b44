//! The tokens of JSON (RFC 8259), shared by closed objects and canonical JSON. Not part of the public API.
//!
//! Each function takes the input and an offset and says where the token ends, so a parser keeps its own state.

use std::fmt;
use std::ops::Range;

/// How many arrays and objects may be open at once (heph-spec 4.3).
pub const MAX_DEPTH: usize = 128;

/// Times a byte, this is that byte in each place of a word.
const ONES: u64 = u64::MAX / 255;

/// A place where the input is not JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SyntaxError {
    /// The offset of the first byte that is wrong.
    pub offset: usize,
    /// What is wrong with it.
    pub kind: SyntaxKind,
}

impl SyntaxError {
    /// Describes the fault at `offset`. Whatever was expected, the end of the input and a byte order mark are named.
    #[cold]
    pub fn new(bytes: &[u8], offset: usize, kind: SyntaxKind) -> Self {
        match bytes.get(offset..) {
            None | Some([]) => Self { offset: bytes.len(), kind: SyntaxKind::UnexpectedEnd },
            Some([0xEF, 0xBB, 0xBF, ..]) if offset == 0 => Self { offset, kind: SyntaxKind::ByteOrderMark },
            Some(_) => Self { offset, kind },
        }
    }
}

/// The ways in which input fails to be JSON. `Display` says what each means, and never quotes the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum SyntaxKind {
    NotUtf8,
    ByteOrderMark,
    UnexpectedEnd,
    ExpectedValue,
    ExpectedName,
    ExpectedColon,
    ExpectedCommaOrBrace,
    ExpectedCommaOrBracket,
    TrailingText,
    ControlCharacter,
    InvalidEscape,
    LoneSurrogate,
    InvalidNumber,
    TooDeep,
}

impl fmt::Display for SyntaxKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NotUtf8 => "the text is not UTF-8",
            Self::ByteOrderMark => "the text starts with a byte order mark",
            Self::UnexpectedEnd => "the text ends too soon",
            Self::ExpectedValue => "expected a value",
            Self::ExpectedName => "expected a member name in double quotes",
            Self::ExpectedColon => "expected `:`",
            Self::ExpectedCommaOrBrace => "expected `,` or `}`",
            Self::ExpectedCommaOrBracket => "expected `,` or `]`",
            Self::TrailingText => "more text follows the value",
            Self::ControlCharacter => "a control character in a string is not escaped",
            Self::InvalidEscape => "a string has an invalid escape",
            Self::LoneSurrogate => "a string has half of a surrogate pair",
            Self::InvalidNumber => "a number is malformed",
            Self::TooDeep => return write!(f, "arrays and objects are nested more than {MAX_DEPTH} deep"),
        })
    }
}

/// A place in a JSON text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// Bytes from the start, counted from 0.
    pub offset: usize,
    /// The line, counted from 1.
    pub line: usize,
    /// Characters from the start of the line, counted from 1.
    pub column: usize,
}

impl Position {
    /// Finds the line and column of `offset`.
    #[doc(hidden)]
    pub fn of(bytes: &[u8], offset: usize) -> Self {
        let before = bytes.get(..offset).unwrap_or(bytes);
        let line_start = memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1);
        let characters = before[line_start..].iter().filter(|&&byte| byte & 0xC0 != 0x80).count();
        Self { offset, line: memchr::memchr_iter(b'\n', before).count() + 1, column: characters + 1 }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}", self.line, self.column)
    }
}

/// Checks the encoding once, so that no token has to.
#[inline]
pub fn utf8(bytes: &[u8]) -> Result<&str, SyntaxError> {
    simdutf8::compat::from_utf8(bytes)
        .map_err(|error| SyntaxError { offset: error.valid_up_to(), kind: SyntaxKind::NotUtf8 })
}

/// The first offset from `at` that is not whitespace.
#[inline]
pub fn skip_whitespace(bytes: &[u8], mut at: usize) -> usize {
    while let Some(b' ' | b'\n' | b'\r' | b'\t') = bytes.get(at) {
        at += 1;
    }
    at
}

/// The end of `word`, which is `true`, `false` or `null`.
#[inline]
pub fn literal(bytes: &[u8], at: usize, word: &str) -> Result<usize, SyntaxError> {
    let end = at + word.len();
    if bytes.get(at..end) == Some(word.as_bytes()) {
        Ok(end)
    } else {
        Err(SyntaxError::new(bytes, at, SyntaxKind::ExpectedValue))
    }
}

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
        let (letters, meanings) = (br#""\/bfnrt"#, b"\"\\/\x08\x0C\n\r\t");
        let (mut table, mut index) = ([0; 256], 0);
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
