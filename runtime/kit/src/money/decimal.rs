//! Decimal text such as `19.99`, for people (heph-spec 3.6).

use std::cmp::Ordering;
use std::fmt::{self, Alignment, Write};

use super::{Money, MoneyError, Rounding};
use crate::Currency;

impl Money {
    /// Reads a decimal exactly: an optional `-`, digits, then optionally `.` and digits.
    ///
    /// ```
    /// use hephkit::{Currency, Money};
    ///
    /// assert_eq!(Money::parse("19.99", Currency::Usd)?.minor_units(), 1999);
    /// assert_eq!(Money::parse("19.990", Currency::Usd)?.minor_units(), 1999);
    /// assert!(Money::parse("19.995", Currency::Usd).is_err());
    /// # Ok::<(), hephkit::money::MoneyError>(())
    /// ```
    #[inline]
    pub fn parse(decimal: &str, currency: Currency) -> Result<Self, MoneyError> {
        let decimal = Decimal::read(decimal, currency)?;
        if any_nonzero(decimal.excess) {
            return Err(MoneyError::TooPrecise(currency));
        }
        Self::from_magnitude(decimal.negative, decimal.truncated.into(), currency)
    }

    /// Reads a decimal as [`parse`](Self::parse) does, and rounds digits that the currency cannot hold.
    pub fn parse_rounded(decimal: &str, currency: Currency, rounding: Rounding) -> Result<Self, MoneyError> {
        let decimal = Decimal::read(decimal, currency)?;
        let against_half = match decimal.excess {
            [] => Ordering::Less,
            [b'5', rest @ ..] if any_nonzero(rest) => Ordering::Greater,
            [first, ..] => first.cmp(&b'5'),
        };
        Self::from_magnitude(decimal.negative, rounding.apply(decimal.truncated.into(), against_half), currency)
    }

    /// The amount with exactly as many fractional digits as the currency has, and no grouping.
    ///
    /// ```
    /// use hephkit::{Currency, Money};
    ///
    /// assert_eq!(Money::new(-5, Currency::Usd).to_decimal(), "-0.05");
    /// assert_eq!(Money::new(1, Currency::Kwd).to_decimal(), "0.001");
    /// assert_eq!(Money::new(1200, Currency::Jpy).to_decimal(), "1200");
    /// ```
    pub fn to_decimal(self) -> String {
        DigitBuffer::decimal(self.minor_units, self.currency.exponent()).as_str().to_owned()
    }
}

/// The code, a space and the decimal: `USD 19.99`.
impl fmt::Display for Money {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        DigitBuffer::decimal(self.minor_units, self.currency.exponent()).fmt_after(self.currency.as_str(), f)
    }
}

/// Decimal text, split at the currency's exponent.
struct Decimal<'a> {
    negative: bool,
    /// Whole minor units. A number too large for an `i64` is some other number that is too large.
    truncated: u64,
    /// The digits beyond the exponent.
    excess: &'a [u8],
}

impl<'a> Decimal<'a> {
    #[inline]
    fn read(text: &'a str, currency: Currency) -> Result<Self, MoneyError> {
        let (negative, mut rest) = match text.as_bytes() {
            [b'-', unsigned @ ..] => (true, unsigned),
            unsigned => (false, unsigned),
        };
        let mut truncated = 0;
        let unsigned_length = rest.len();
        while let [digit @ b'0'..=b'9', after @ ..] = rest {
            (truncated, rest) = (append_digit(truncated, *digit), after);
        }
        let mut fraction = match rest {
            _ if rest.len() == unsigned_length => return Err(MoneyError::MalformedDecimal),
            [] => rest,
            [b'.', fraction @ ..] if !fraction.is_empty() => fraction,
            _ => return Err(MoneyError::MalformedDecimal),
        };
        for _ in 0..currency.exponent() {
            (truncated, fraction) = match fraction {
                [digit @ b'0'..=b'9', after @ ..] => (append_digit(truncated, *digit), after),
                _ => (append_digit(truncated, b'0'), fraction),
            };
        }
        if !fraction.iter().all(u8::is_ascii_digit) {
            return Err(MoneyError::MalformedDecimal);
        }
        Ok(Self { negative, truncated, excess: fraction })
    }
}

/// Sticks near 10^19, which is above every `i64` magnitude and below `u64::MAX`, so no digit needs an overflow check.
#[inline]
fn append_digit(magnitude: u64, digit: u8) -> u64 {
    magnitude.min(10_u64.pow(18)) * 10 + u64::from(digit - b'0')
}

#[inline]
fn any_nonzero(digits: &[u8]) -> bool {
    digits.iter().any(|&digit| digit != b'0')
}

/// ASCII text built from right to left on the stack, with room for a code, a sign, 19 digits and a point.
pub(super) struct DigitBuffer {
    bytes: [u8; 32],
    start: usize,
}

impl DigitBuffer {
    #[inline]
    pub(super) fn decimal(minor_units: i64, exponent: u8) -> Self {
        let mut text = Self { bytes: [0; 32], start: 32 };
        let mut rest = minor_units.unsigned_abs();
        if exponent > 0 {
            for _ in 0..exponent {
                rest = text.prepend_last_digit(rest);
            }
            text.prepend(b'.');
        }
        rest = text.prepend_last_digit(rest);
        while rest > 0 {
            rest = text.prepend_last_digit(rest);
        }
        if minor_units < 0 {
            text.prepend(b'-');
        }
        text
    }

    pub(super) fn as_str(&self) -> &str {
        str::from_utf8(&self.bytes[self.start..]).expect("only ASCII is prepended")
    }

    pub(super) fn fmt_after(mut self, code: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.prepend(b' ');
        code.bytes().rev().for_each(|letter| self.prepend(letter));
        // Not `f.pad`, which would take the `.2` of `{:>12.2}` as a length, and cut the amount off.
        let text = self.as_str();
        let fill = f.fill();
        let room = f.width().unwrap_or(0).saturating_sub(text.len());
        let before = match f.align() {
            None | Some(Alignment::Left) => 0,
            Some(Alignment::Center) => room / 2,
            Some(Alignment::Right) => room,
        };
        (0..before).try_for_each(|_| f.write_char(fill))?;
        f.write_str(text)?;
        (before..room).try_for_each(|_| f.write_char(fill))
    }

    /// Returns the digits that remain.
    fn prepend_last_digit(&mut self, number: u64) -> u64 {
        self.prepend(b'0' + (number % 10) as u8);
        number / 10
    }

    fn prepend(&mut self, byte: u8) {
        self.start -= 1;
        self.bytes[self.start] = byte;
    }
}
