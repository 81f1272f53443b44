//! Integers and floats.

use std::num::NonZero;
use std::ops::Range;
use std::str::FromStr;

use super::{ClosedValue, Definitions, FaultKind, JsonType, Ranged, Reader, Refused, Value, json};
use crate::json::{NumberToken, POWERS_OF_TEN, append_digits};

const NOT_A_NUMBER: &str = "must be a number";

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
    fn integer(&mut self, min: i128, max: i128) -> Result<i128, Refused> {
        let start = self.at;
        let (first, token) = self.number("must be an integer")?;
        let negative = self.bytes()[first] == b'-';
        let unsigned = first + usize::from(negative)..token.end;
        let magnitude = if token.is_integer() && unsigned.len() < POWERS_OF_TEN.len() {
            Some(append_digits(0, self.bytes(), unsigned))
        } else {
            exact_integer(&self.source[unsigned])
        };
        let sign = if negative { -1 } else { 1 };
        match magnitude.map(|magnitude| sign * i128::from(magnitude)) {
            Some(value) if (min..=max).contains(&value) => Ok(value),
            _ => Err(self.not_an_integer(start, min, max)),
        }
    }

    #[cold]
    fn not_an_integer(&mut self, start: usize, min: i128, max: i128) -> Refused {
        self.fault(start, None, FaultKind::Invalid, format_args!("must be an integer from {min} to {max}"))
    }

    /// Converts the `text` of the value that starts at `start` and has just been passed.
    #[inline(never)]
    fn parse_float<F: FromStr + Into<f64> + Copy>(&mut self, start: usize, text: Range<usize>) -> Result<F, Refused> {
        let value = self.source[text].parse().ok().filter(|value| F::into(*value).is_finite());
        value.ok_or_else(|| self.fault(start, None, FaultKind::Invalid, "is too large a number"))
    }
}

/// The nearest double to a number of up to 19 digits with no exponent. Nearly all are such, and `str::parse` would scan
/// them a second time.
#[inline(always)]
fn plain_decimal(bytes: &[u8], start: usize, token: NumberToken) -> Option<f64> {
    let negative = bytes[start] == b'-';
    let (whole, fraction) =
        (start + usize::from(negative)..token.integer_end, token.integer_end + 1..token.fraction_end);
    if token.end != token.fraction_end || whole.len() + fraction.len() >= POWERS_OF_TEN.len() {
        return None;
    }
    let places = fraction.len();
    let magnitude = divide(append_digits(append_digits(0, bytes, whole), bytes, fraction), places)?;
    Some(if negative { -magnitude } else { magnitude })
}

/// `digits` over ten to the power of `places`, rounded just once. `None` if that is too near a tie to tell quickly.
#[inline]
fn divide(digits: u64, places: usize) -> Option<f64> {
    /// For each power of ten, the bits that it takes, and the first 64 bits of its reciprocal.
    const RECIPROCALS: [(u32, u64); POWERS_OF_TEN.len()] = {
        let (mut table, mut index) = ([(0, 0); _], 0);
        while index < table.len() {
            let bits = u64::BITS - (POWERS_OF_TEN[index] - 1).leading_zeros();
            table[index] = (bits, ((1 << (63 + bits)) / POWERS_OF_TEN[index] as u128) as u64);
            index += 1;
        }
        table
    };
    if digits < 1 << f64::MANTISSA_DIGITS {
        // Both convert exactly.
        return Some(digits as f64 / POWERS_OF_TEN[places] as f64);
    }
    let ((bits, reciprocal), shift) = (RECIPROCALS[places], digits.leading_zeros());
    // The exact quotient, scaled, is less than 2 above this. If both ends round alike, so does it.
    let low = ((u128::from(digits << shift) * u128::from(reciprocal)) >> 65) as i64;
    let power_of_two = f64::from_bits(u64::from(1023 + 2 - shift - bits) << 52);
    (low as f64 == (low + 2) as f64).then_some(low as f64 * power_of_two)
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
        let start = reader.offset();
        let (first, token) = reader.number(NOT_A_NUMBER)?;
        plain_decimal(reader.bytes(), first, token).map_or_else(|| reader.parse_float(start, first..token.end), Ok)
    }

    fn schema(_: &mut Definitions) -> Value {
        json!({"type": "number"})
    }
}

impl ClosedValue<'_> for f32 {
    #[inline]
    fn read(reader: &mut Reader<'_>) -> Result<Self, Refused> {
        let start = reader.offset();
        let (first, token) = reader.number(NOT_A_NUMBER)?;
        reader.parse_float(start, first..token.end)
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
