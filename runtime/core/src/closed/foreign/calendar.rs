//! What the crates of dates and times share: four wire forms, to and from which each crate converts its types.

use std::ops::Range;

use serde::ser::{Error, Serializer};

use crate::closed::{Value, json};
pub(super) use crate::rfc3339::{Date, DateTime, Time};

/// A date and a time with no offset.
pub(super) type LocalDateTime = (Date, Time);

/// 0000-01-01 up to 10000-01-01, in Unix seconds. An instant outside it could be read, but not written in UTC.
const FOUR_DIGIT_YEARS: Range<i64> = -62_167_219_200..253_402_300_800;
const TIME_PATTERN: &str = r"([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](\.[0-9]+)?";

/// One of the four wire forms.
pub(super) trait WireForm: Sized {
    const EXPECTED: &'static str;

    fn from_text(text: &[u8]) -> Option<Self>;

    /// `None` if the form cannot hold the value.
    fn push_to(self, text: &mut Text) -> Option<()>;

    fn schema() -> Value;
}

impl WireForm for Date {
    const EXPECTED: &'static str = "must be a day of the calendar, such as `2026-07-30`";

    #[inline]
    fn from_text(text: &[u8]) -> Option<Self> {
        Self::parse(text)
    }

    #[inline]
    fn push_to(self, text: &mut Text) -> Option<()> {
        text.number(u32::try_from(self.year).ok().filter(|&year| year <= 9999)?, 4);
        text.after(b'-', self.month);
        text.after(b'-', self.day);
        Some(())
    }

    fn schema() -> Value {
        json!({"type": "string", "format": "date"})
    }
}

impl WireForm for Time {
    const EXPECTED: &'static str = "must be a time of day with no offset, such as `09:40:00`";

    /// With no offset, a leap second cannot be told from a mistake.
    #[inline]
    fn from_text(text: &[u8]) -> Option<Self> {
        Self::parse_start(text).filter(|(time, rest)| rest.is_empty() && time.second < 60).map(|(time, _)| time)
    }

    #[inline]
    fn push_to(self, text: &mut Text) -> Option<()> {
        text.time(self.without_leap_second());
        Some(())
    }

    fn schema() -> Value {
        json!({"type": "string", "format": "time-local", "pattern": format!("^{TIME_PATTERN}$")})
    }
}

impl WireForm for LocalDateTime {
    const EXPECTED: &'static str = "must be a date and time with no offset, such as `2026-07-30T09:40:00`";

    #[inline]
    fn from_text(text: &[u8]) -> Option<Self> {
        let (date, rest) = Date::parse_start(text)?;
        Some((date, Time::from_text(rest)?))
    }

    #[inline]
    fn push_to(self, text: &mut Text) -> Option<()> {
        self.0.push_to(text)?;
        text.byte(b'T');
        self.1.push_to(text)
    }

    fn schema() -> Value {
        let pattern = format!("^[0-9]{{4}}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])[Tt]{TIME_PATTERN}$");
        json!({"type": "string", "format": "date-time-local", "pattern": pattern})
    }
}

impl WireForm for DateTime {
    const EXPECTED: &'static str = "must be an RFC 3339 time with an offset, such as `2026-07-30T09:40:00Z`";

    #[inline]
    fn from_text(text: &[u8]) -> Option<Self> {
        Self::parse(text).filter(|time| FOUR_DIGIT_YEARS.contains(&time.unix_seconds()))
    }

    #[inline]
    fn push_to(self, text: &mut Text) -> Option<()> {
        self.date.push_to(text)?;
        text.byte(b'T');
        text.time(self.time);
        let minutes = self.offset.unsigned_abs() / 60;
        if minutes == 0 {
            text.byte(b'Z');
        } else {
            text.after(if self.offset < 0 { b'-' } else { b'+' }, (minutes / 60) as u8);
            text.after(b':', (minutes % 60) as u8);
        }
        (self.offset % 60 == 0 && minutes < 24 * 60).then_some(())
    }

    fn schema() -> Value {
        json!({"type": "string", "format": "date-time"})
    }
}

impl Time {
    /// For a type that has no leap seconds: the last moment before it, which keeps times in order.
    #[inline]
    pub(super) fn without_leap_second(self) -> Self {
        if self.second < 60 { self } else { Self { second: 59, nanos: 999_999_999, ..self } }
    }
}

/// Room for the longest wire form.
pub(super) struct Text {
    bytes: [u8; "2026-07-30T09:40:00.123456789+02:00".len()],
    length: usize,
    /// A fraction loses its trailing zeros this many at a time.
    fraction_step: u32,
}

impl Text {
    #[inline]
    fn byte(&mut self, byte: u8) {
        self.bytes[self.length] = byte;
        self.length += 1;
    }

    #[inline]
    fn number(&mut self, mut number: u32, width: usize) {
        for digit in self.bytes[self.length..][..width].iter_mut().rev() {
            *digit = b'0' + (number % 10) as u8;
            number /= 10;
        }
        self.length += width;
    }

    #[inline]
    fn after(&mut self, separator: u8, two_digits: u8) {
        self.byte(separator);
        self.number(two_digits.into(), 2);
    }

    #[inline]
    fn time(&mut self, time: Time) {
        self.number(time.hour.into(), 2);
        self.after(b':', time.minute);
        self.after(b':', time.second);
        if time.nanos > 0 {
            let divisor = 10_u32.pow(self.fraction_step);
            let mut fraction = time.nanos;
            let mut width = 9;
            while fraction.is_multiple_of(divisor) {
                fraction /= divisor;
                width -= self.fraction_step;
            }
            self.byte(b'.');
            self.number(fraction, width as usize);
        }
    }
}

#[inline]
pub(super) fn write<S: Serializer>(value: impl WireForm, fraction_step: u32, serializer: S) -> Result<S::Ok, S::Error> {
    let mut text = Text { bytes: [0; _], length: 0, fraction_step };
    value.push_to(&mut text).ok_or_else(|| {
        S::Error::custom("RFC 3339 needs a year from 0 to 9999, and an offset of whole minutes that is less than a day")
    })?;
    serializer.serialize_str(str::from_utf8(&text.bytes[..text.length]).map_err(S::Error::custom)?)
}

/// Makes closed values of a crate's types, given each one's wire form and the conversions from it and to it.
/// `fraction_step` is how that crate itself trims a fraction, so that its users see the text that they know.
macro_rules! calendar_values {
    (fraction_step = $step:literal; $($type:ty as $form:ty: $from_wire:expr, $to_wire:expr;)*) => {$(
        impl $crate::closed::ClosedValue<'_> for $type {
            #[inline]
            fn read(reader: &mut $crate::closed::Reader<'_>) -> Result<Self, $crate::closed::Refused> {
                use super::calendar::WireForm;
                reader.formatted(<$form>::EXPECTED, |text| <$form>::from_text(text.as_bytes()).and_then($from_wire))
            }

            fn schema(_: &mut $crate::closed::Definitions) -> $crate::closed::Value {
                <$form as super::calendar::WireForm>::schema()
            }

            fn write_value<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let to_wire: fn(Self) -> $form = $to_wire;
                super::calendar::write(to_wire(*self), $step, serializer)
            }
        }

        $crate::closed::constraint::ranged_text!($type);

        #[diagnostic::do_not_recommend]
        impl $crate::CallerSafe for $type {}
    )*};
}

pub(super) use calendar_values;
