//! Integers and floats.

use std::num::NonZero;
use std::str::FromStr;

use super::{ClosedValue, Definitions, FaultKind, JsonType, Ranged, Reader, Refused, Value, json};
use crate::json::{NumberToken, POWERS_OF_TEN};

impl Reader<'_> {
    /// Moves past a number and gives the offset of its text, or refuses the next value with `detail`.
    #[inline(always)]
    fn number(&mut self, detail: &str) -> Result<(usize, NumberToken), Refused> {
        if self.peek() != Some(JsonType::Number) {
            return self.number_in_parameter(detail);
        }
        let first = self.at;
        let token = crate::json::number(self.bytes(), first).map_err(|error| self.stop(error))?;
        self.at = token.end;
        Ok((first, token))
    }

    /// A parameter may have leading zeros, as the month does in `/2027/01`.
    #[inline(never)]
    fn number_in_parameter(&mut self, detail: &str) -> Result<(usize, NumberToken), Refused> {
        if self.is_at_parameter() {
            let mut first = self.at + 1;
            while let [b'0', b'0'..=b'9', ..] = self.bytes()[first..] {
                first += 1;
            }
            if let Ok(token) = crate::json::number(self.bytes(), first)
                && self.bytes().get(token.end) == Some(&b'"')
            {
                self.at = token.end + 1;
                return Ok((first, token));
            }
        }
        Err(self.refuse(detail))
    }

    /// Reads an integer from `min` to `max`.
    #[inline]
    fn integer(&mut self, min: i128, max: i128) -> Result<i128, Refused> {
        if let Some((value, end)) = plain_integer(self.bytes(), self.at)
            && (min..=max).contains(&value.into())
        {
            self.at = end;
            return Ok(value.into());
        }
        self.any_integer(min, max)
    }

    #[inline(never)]
    fn any_integer(&mut self, min: i128, max: i128) -> Result<i128, Refused> {
        let start = self.at;
        let (first, token) = self.number("must be an integer")?;
        let negative = self.bytes()[first] == b'-';
        let unsigned = &self.source[first + usize::from(negative)..token.end];
        let magnitude = if token.is_integer() { unsigned.parse().ok() } else { exact_integer(unsigned) };
        let sign = if negative { -1 } else { 1 };
        match magnitude.map(|magnitude: u64| sign * i128::from(magnitude)) {
            Some(value) if (min..=max).contains(&value) => Ok(value),
            _ => Err(self.not_an_integer(start, min, max)),
        }
    }

    #[cold]
    fn not_an_integer(&mut self, start: usize, min: i128, max: i128) -> Refused {
        self.fault(start, None, FaultKind::Invalid, format_args!("must be an integer from {min} to {max}"))
    }

    #[inline(never)]
    fn any_float<F: FromStr + Into<f64> + Copy>(&mut self) -> Result<F, Refused> {
        let start = self.at;
        let (first, token) = self.number("must be a number")?;
        let value = self.source[first..token.end].parse().ok().filter(|value| F::into(*value).is_finite());
        value.ok_or_else(|| self.fault(start, None, FaultKind::Invalid, "is too large a number"))
    }
}

/// The sign and the digits that start a number, read in the one pass that checks them. Whatever is unusual or wrong
/// gives `None` here and below, and is left to the lexer.
struct WholePart {
    is_negative: bool,
    /// Meaningful only if there are at most 19 digits.
    value: u64,
    digits: usize,
    end: usize,
}

impl WholePart {
    #[inline(always)]
    fn at(bytes: &[u8], at: usize) -> Option<Self> {
        let is_negative = *bytes.get(at)? == b'-';
        let first = at + usize::from(is_negative);
        let (value, end) = append_run(0, bytes, first);
        let digits = end - first;
        (digits == 1 || digits > 1 && bytes[first] != b'0').then_some(Self { is_negative, value, digits, end })
    }
}

/// `value` with the run of digits from `at` appended, and the end of that run.
#[inline(always)]
fn append_run(mut value: u64, bytes: &[u8], mut at: usize) -> (u64, usize) {
    while let Some(digit @ b'0'..=b'9') = bytes.get(at) {
        value = value.wrapping_mul(10).wrapping_add(u64::from(digit - b'0'));
        at += 1;
    }
    (value, at)
}

/// An `i64` with neither fraction nor exponent, and its end.
#[inline]
fn plain_integer(bytes: &[u8], at: usize) -> Option<(i64, usize)> {
    let whole = WholePart::at(bytes, at)?;
    if whole.digits >= POWERS_OF_TEN.len() || matches!(bytes.get(whole.end), Some(b'.' | b'e' | b'E')) {
        return None;
    }
    let magnitude = i64::try_from(whole.value).ok()?;
    Some((if whole.is_negative { -magnitude } else { magnitude }, whole.end))
}

/// A number and its end.
#[inline(always)]
fn plain_decimal(bytes: &[u8], at: usize) -> Option<(f64, usize)> {
    let whole = WholePart::at(bytes, at)?;
    let has_fraction = bytes.get(whole.end) == Some(&b'.');
    let fraction_start = whole.end + usize::from(has_fraction);
    let are_digits = |word: &[u8; 8]| word.iter().fold(true, |all, byte| all & byte.is_ascii_digit());
    if bytes[fraction_start..].first_chunk().is_some_and(are_digits) {
        return long_decimal(bytes, at);
    }
    let (digits, end) = append_run(whole.value, bytes, fraction_start);
    let places = end - fraction_start;
    let is_exact = whole.digits + places <= f64::DIGITS as usize;
    if !is_exact || has_fraction && places == 0 || matches!(bytes.get(end), Some(b'e' | b'E')) {
        return None;
    }
    // Both convert exactly, so the division is the only rounding.
    let magnitude = digits as f64 / POWERS_OF_TEN[places] as f64;
    Some((if whole.is_negative { -magnitude } else { magnitude }, end))
}

/// A number that is JSON as far as its fraction. The library finds its end too, where `str::parse` must be told it.
#[cfg(feature = "fast-float")]
#[inline(always)]
fn long_decimal(bytes: &[u8], at: usize) -> Option<(f64, usize)> {
    let (value, length) = fast_float2::parse_partial::<f64, _>(&bytes[at..]).ok()?;
    // It stops before an exponent that has no digits.
    (value.is_finite() && !matches!(bytes.get(at + length), Some(b'e' | b'E'))).then_some((value, at + length))
}

#[cfg(not(feature = "fast-float"))]
fn long_decimal(_: &[u8], _: usize) -> Option<(f64, usize)> {
    None
}

/// The value of an unsigned JSON number if it is whole and fits. JSON Schema counts `30.0` and `3e1` as integers;
/// going through a float would also count `30.0000000000000001`, and change `9007199254740993.0`.
#[cold]
fn exact_integer(number: &str) -> Option<u64> {
    let (mantissa, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = || whole.bytes().chain(fraction.bytes());
    let significant = whole.len() + fraction.len() - digits().rev().take_while(|&digit| digit == b'0').count();
    if significant == 0 {
        return Some(0);
    }
    let value = digits()
        .take(significant)
        .try_fold(0_u64, |value, digit| value.checked_mul(10)?.checked_add(u64::from(digit - b'0')))?;
    let zeros = i128::from(exponent.parse::<i64>().ok()?) + whole.len() as i128 - significant as i128;
    value.checked_mul(10_u64.checked_pow(zeros.try_into().ok()?)?)
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl ClosedValue<'_> for $integer {
            #[inline]
            fn read(reader: &mut Reader<'_>) -> Result<Self, Refused> {
                reader.integer(Self::MIN as i128, Self::MAX as i128).map(|value| value as Self)
            }

            fn schema(_: &mut Definitions) -> Value {
                integer_schema(Self::MIN.into(), Self::MAX.into())
            }
        }

        #[diagnostic::do_not_recommend]
        impl Ranged for $integer {
            type Limit = Self;

            #[inline]
            fn as_limit(&self) -> Self {
                *self
            }

            fn limit_value(limit: &Self) -> Value {
                (*limit).into()
            }
        }
    )*};
}

integers!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);

macro_rules! positive_integers {
    ($($integer:ty)*) => {$(
        impl ClosedValue<'_> for NonZero<$integer> {
            #[inline]
            fn read(reader: &mut Reader<'_>) -> Result<Self, Refused> {
                Self::new(reader.integer(1, Self::MAX.get() as i128)? as _).ok_or(Refused)
            }

            fn schema(_: &mut Definitions) -> Value {
                integer_schema(1.into(), Self::MAX.get().into())
            }
        }

        #[diagnostic::do_not_recommend]
        impl Ranged for NonZero<$integer> {
            type Limit = $integer;

            #[inline]
            fn as_limit(&self) -> $integer {
                self.get()
            }

            fn limit_value(limit: &$integer) -> Value {
                (*limit).into()
            }
        }
    )*};
}

positive_integers!(u8 u16 u32 u64 usize);

fn integer_schema(minimum: Value, maximum: Value) -> Value {
    json!({"type": "integer", "minimum": minimum, "maximum": maximum})
}

impl ClosedValue<'_> for f64 {
    fn read(reader: &mut Reader<'_>) -> Result<Self, Refused> {
        let Some((value, end)) = plain_decimal(reader.bytes(), reader.at) else { return reader.any_float() };
        reader.at = end;
        Ok(value)
    }

    fn schema(_: &mut Definitions) -> Value {
        json!({"type": "number"})
    }
}

impl ClosedValue<'_> for f32 {
    #[inline]
    fn read(reader: &mut Reader<'_>) -> Result<Self, Refused> {
        reader.any_float()
    }

    fn schema(_: &mut Definitions) -> Value {
        json!({"type": "number", "minimum": Self::limit_value(&Self::MIN), "maximum": Self::limit_value(&Self::MAX)})
    }
}

macro_rules! ranged_floats {
    ($($float:ty)*) => {$(
        #[diagnostic::do_not_recommend]
        impl Ranged for $float {
            type Limit = Self;

            #[inline]
            fn as_limit(&self) -> Self {
                *self
            }

            /// By way of its decimal form, since widening would turn an `f32` of 0.1 into 0.10000000149011612.
            fn limit_value(limit: &Self) -> Value {
                limit.to_string().parse::<f64>().map_or(Value::Null, Value::from)
            }

            fn limit_text(limit: &Self) -> String {
                limit.to_string()
            }
        }
    )*};
}

ranged_floats!(f32 f64);
