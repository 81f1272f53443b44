//! Numbers as heph-spec 4.3 judges them and ECMAScript's `Number::toString` writes them (RFC 8785 3.2.2.3).

use std::ops::Range;

use hephkit_core::json::{NumberToken, append_digits};

use super::ErrorKind;
use super::shortest::{POWERS, shortest};

/// 2^53 - 1: above it, two integers can share a double.
const MAX_INTEGER: u64 = (1 << 53) - 1;

/// A decimal of up to this many significant digits is always the shortest text of the double nearest to it.
const EXACT_DIGITS: usize = f64::DIGITS as usize;

/// No double needs more significant digits than this.
const MAX_DIGITS: usize = 17;

/// ECMAScript writes no exponent when the first digit is worth one of these powers of ten.
const IN_FULL: Range<i32> = -6..21;

/// The part of a literal that its canonical form repeats.
pub(super) struct Kept {
    /// The offset after the last digit that stays.
    pub(super) end: usize,
    rounded_digit: Option<u8>,
    exponent: Option<i32>,
}

impl Kept {
    /// Writes what follows the part that stays.
    #[inline]
    pub(super) fn write_rest(&self, text: &mut Vec<u8>) {
        if let Some(digit) = self.rounded_digit {
            text.push(digit);
        }
        if let Some(power) = self.exponent {
            write_exponent(text, power);
        }
    }
}

/// What can be kept of the number at `start`, if that can be told without reading it as a double. It can for nearly all
/// numbers that people and programs write.
#[inline]
pub(super) fn keep(input: &[u8], start: usize, number: NumberToken) -> Option<Kept> {
    let negative = input[start] == b'-';
    let whole = start + usize::from(negative)..number.integer_end;
    let below_one = input[whole.start] == b'0';
    let mut fraction = input.get(whole.end + 1..number.fraction_end).unwrap_or_default();
    while let [rest @ .., b'0'] = fraction {
        fraction = rest;
    }

    let mut significant = whole.len() + fraction.len();
    let mut exponent = None;
    if number.end > number.fraction_end {
        let power = read_exponent(&input[number.fraction_end + 1..number.end])?;
        if whole.len() > 1 || below_one || IN_FULL.contains(&power) || !POWERS.contains(&power) {
            return None;
        }
        exponent = Some(power);
    } else if below_one {
        let zeros = 1 + fraction.iter().take_while(|&&digit| digit == b'0').count();
        if zeros > IN_FULL.start.unsigned_abs() as usize || negative && fraction.is_empty() {
            return None;
        }
        significant -= zeros;
    }

    let end = whole.end + usize::from(!fraction.is_empty()) + fraction.len();
    if significant > EXACT_DIGITS {
        if significant > MAX_DIGITS || fraction.len() < 2 {
            return None;
        }
        let digits = append_digits(append_digits(0, input, whole), input, end - fraction.len()..end);
        let chosen = shortest(digits, exponent.unwrap_or(0) - fraction.len() as i32)?;
        if chosen != digits {
            return Some(Kept { end: end - 2, rounded_digit: Some(b'0' + (chosen % 10) as u8), exponent });
        }
    }
    Some(Kept { end, rounded_digit: None, exponent })
}

/// Reads what follows an `e`, unless it is longer than any double's exponent.
#[inline]
fn read_exponent(signed: &[u8]) -> Option<i32> {
    let digits = &signed[usize::from(!signed[0].is_ascii_digit())..];
    let sign = if signed[0] == b'-' { -1 } else { 1 };
    (digits.len() <= 3).then(|| sign * digits.iter().fold(0, |power, digit| power * 10 + i32::from(digit - b'0')))
}

#[inline]
fn write_exponent(text: &mut Vec<u8>, power: i32) {
    text.extend_from_slice(&[b'e', if power < 0 { b'-' } else { b'+' }]);
    text.extend_from_slice(itoa::Buffer::new().format(power.unsigned_abs()).as_bytes());
}

/// Writes a well-formed literal. How it is written, not its value, decides whether it may be rounded.
pub(super) fn write_literal(text: &mut Vec<u8>, literal: &str, number: NumberToken) -> Result<(), ErrorKind> {
    if number.is_integer() {
        write_integer(text, literal.parse::<i64>().map_err(|_| ErrorKind::IntegerTooLarge)?)
    } else {
        write_double(text, literal.parse().map_err(|_| ErrorKind::Syntax)?)
    }
}

pub(super) fn write_integer(text: &mut Vec<u8>, integer: impl TryInto<i64>) -> Result<(), ErrorKind> {
    let safe = integer.try_into().ok().filter(|integer: &i64| integer.unsigned_abs() <= MAX_INTEGER);
    text.extend_from_slice(itoa::Buffer::new().format(safe.ok_or(ErrorKind::IntegerTooLarge)?).as_bytes());
    Ok(())
}

#[inline]
pub(super) fn write_double(text: &mut Vec<u8>, double: f64) -> Result<(), ErrorKind> {
    if !double.is_finite() {
        return Err(ErrorKind::NotFinite);
    }
    let mut buffer = zmij::Buffer::new();
    let printed = buffer.format_finite(if double == 0.0 { 0.0 } else { double }).as_bytes();
    // zmij finds the digits. It turns to exponents sooner than ECMAScript does, so those are laid out again.
    let e = printed.iter().rev().take("e-324".len()).position(|&byte| byte == b'e');
    match e.map(|from_end| printed.len() - 1 - from_end).and_then(|e| Some((e, read_exponent(&printed[e + 1..])?))) {
        None => text.extend_from_slice(printed.strip_suffix(b".0").unwrap_or(printed)),
        Some((e, power)) if IN_FULL.contains(&power) => write_in_full(text, &printed[..e], power),
        Some((e, power)) => {
            text.extend_from_slice(&printed[..e]);
            write_exponent(text, power);
        }
    }
    Ok(())
}

/// Writes `-d.ddd` times a power of ten without an exponent.
fn write_in_full(text: &mut Vec<u8>, mantissa: &[u8], power: i32) {
    let (sign, unsigned) = mantissa.split_at(usize::from(mantissa[0] == b'-'));
    let mut digits = unsigned.iter().copied().filter(|&byte| byte != b'.').peekable();
    text.extend_from_slice(sign);
    if power < 0 {
        text.extend_from_slice(&b"0.00000"[..=power.unsigned_abs() as usize]);
    } else {
        text.extend((0..=power).map(|_| digits.next().unwrap_or(b'0')));
        text.extend(digits.peek().map(|_| b'.'));
    }
    text.extend(digits);
}

/// The long way gives the same text, so no test of the output would notice a short cut that is never taken.
#[cfg(test)]
mod tests {
    use super::keep;

    fn is_kept(literal: &str) -> bool {
        keep(literal.as_bytes(), 0, hephkit_core::json::number(literal.as_bytes(), 0).unwrap()).is_some()
    }

    #[test]
    fn everyday_numbers_take_the_short_cut() {
        for literal in ["0", "-7", "-0.50", "0.000001", "0.000123456789012345", "999999999999999", "1e21", "1.5e-7"] {
            assert!(is_kept(literal), "{literal}");
        }
    }

    #[test]
    fn most_doubles_take_the_short_cut_whether_printed_shortest_or_to_17_digits() {
        for scale in [1e-280, 1e-100, 1e-2, 1.0, 1e13, 1e100, 1e280] {
            let doubles = (1..=1000).map(|step| scale * (1.0 + f64::from(step).sqrt() / 4.1));
            let kept = doubles.clone().filter(|double| is_kept(&format!("{double:?}"))).count();
            assert!(kept > 950, "{kept} of 1000 near {scale:e}");
        }
        let doubles = (1..=1000).map(|step| 1.0 + f64::from(step).sqrt() / 4.1);
        let kept = doubles.filter(|double| is_kept(&format!("{double:.16}"))).count();
        assert!(kept > 850, "{kept} of 1000");
    }
}
