//! Days and moments, as RFC 3339 writes them.

use std::str::FromStr;

use compact_str::CompactString;

use super::InvalidText;

const SECONDS_PER_DAY: i64 = 86_400;
const NANOS_PER_SECOND: u32 = 1_000_000_000;
/// The length of `2026-07-30T09:40:00`.
const WHOLE_SECONDS: usize = 19;

/// A day of the calendar, such as `2026-07-30`. Earlier days are less.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Date(CompactString);

impl Date {
    /// The text, as it was written.
    #[inline]
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for Date {
    type Err = InvalidText;

    #[inline]
    fn from_str(text: &str) -> Result<Self, InvalidText> {
        match days_since_epoch(text.as_bytes()) {
            Some(_) => Ok(Self(CompactString::new(text))),
            None => Err(InvalidText("must be a day of the calendar, such as `2026-07-30`")),
        }
    }
}

crate::__wire_text!(Date, { "type": "string", "format": "date" });

/// A moment as somebody wrote it. Equality is of the text; [`instant`](Self::instant) compares the moments.
///
/// ```
/// use hephkit_core::events::Timestamp;
///
/// let paris: Timestamp = "2026-07-30T12:00:00+02:00".parse()?;
/// let utc: Timestamp = "2026-07-30T10:00:00.000Z".parse()?;
/// assert_ne!(paris, utc);
/// assert_eq!(paris.instant(), utc.instant());
/// # Ok::<(), hephkit_core::events::InvalidText>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Timestamp {
    text: CompactString,
    seconds: i64,
    nanos: u32,
    /// How many digits of the fraction count beyond the ninth.
    finer_digits: u32,
}

/// A [`Timestamp`]'s place in time, with every digit of its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Instant<'a> {
    seconds: i64,
    /// A leap second continues the second before it, so this can reach two seconds.
    nanos: u32,
    /// Digits beyond the ninth, without trailing zeros, which makes their order as text their order as a fraction.
    finer: Option<&'a str>,
}

impl Timestamp {
    /// The text, as it was written.
    #[inline]
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The moment that it names.
    #[inline]
    pub fn instant(&self) -> Instant<'_> {
        const START: usize = WHOLE_SECONDS + ".123456789".len();
        let finer = (self.finer_digits > 0).then(|| &self.text[START..][..self.finer_digits as usize]);
        Instant { seconds: self.seconds, nanos: self.nanos, finer }
    }

    #[inline]
    fn parse(text: &str) -> Option<Self> {
        let (head, tail) = text.as_bytes().split_first_chunk::<WHOLE_SECONDS>()?;
        let [date @ .., b'T' | b't', h1, h2, b':', m1, m2, b':', s1, s2] = head else { return None };
        let second = two_digits(*s1, *s2).filter(|&second| second <= 60)?;

        let (fraction, zone) = match tail {
            [b'.', rest @ ..] => match rest.iter().take_while(|byte| byte.is_ascii_digit()).count() {
                0 => return None,
                digits => rest.split_at(digits),
            },
            _ => (&[][..], tail),
        };
        let offset = match *zone {
            [b'Z' | b'z'] => 0,
            [b'+', h1, h2, b':', m1, m2] => clock_seconds([h1, h2, m1, m2])?,
            [b'-', h1, h2, b':', m1, m2] => -clock_seconds([h1, h2, m1, m2])?,
            _ => return None,
        };
        let local = days_since_epoch(date)? * SECONDS_PER_DAY + clock_seconds([*h1, *h2, *m1, *m2])? + second.min(59);
        let seconds = local - offset;

        let (coarse, finer) = fraction.split_at(fraction.len().min(9));
        let mut nanos = coarse.iter().fold(0, |nanos, digit| nanos * 10 + u32::from(digit - b'0'));
        nanos *= 10u32.pow(9 - coarse.len() as u32);
        if second == 60 {
            if seconds.rem_euclid(SECONDS_PER_DAY) != SECONDS_PER_DAY - 1 {
                return None;
            }
            nanos += NANOS_PER_SECOND;
        }
        let finer_digits = finer.iter().rposition(|&digit| digit != b'0').map_or(0, |last| last + 1).try_into().ok()?;
        Some(Self { text: CompactString::new(text), seconds, nanos, finer_digits })
    }
}

impl FromStr for Timestamp {
    type Err = InvalidText;

    #[inline]
    fn from_str(text: &str) -> Result<Self, InvalidText> {
        Self::parse(text).ok_or(InvalidText("must be an RFC 3339 time with an offset, such as `2026-07-30T09:40:00Z`"))
    }
}

crate::__wire_text!(Timestamp, { "type": "string", "format": "date-time" });

impl Instant<'_> {
    /// Whole seconds since 1970 began in UTC. A leap second counts as the second before it.
    pub const fn unix_seconds(self) -> i64 {
        self.seconds
    }

    /// Whole nanoseconds past that second. Throughout a leap second it stays at its greatest value.
    pub fn subsec_nanos(self) -> u32 {
        self.nanos.min(NANOS_PER_SECOND - 1)
    }
}

#[inline]
fn two_digits(tens: u8, ones: u8) -> Option<i64> {
    (tens.is_ascii_digit() && ones.is_ascii_digit()).then(|| i64::from((tens - b'0') * 10 + (ones - b'0')))
}

#[inline]
fn clock_seconds([h1, h2, m1, m2]: [u8; 4]) -> Option<i64> {
    let (hour, minute) = (two_digits(h1, h2)?, two_digits(m1, m2)?);
    (hour < 24 && minute < 60).then_some(hour * 3600 + minute * 60)
}

#[inline]
fn days_since_epoch(date: &[u8]) -> Option<i64> {
    let &[y1, y2, y3, y4, b'-', m1, m2, b'-', d1, d2] = date else { return None };
    let (year, month, day) =
        (two_digits(y1, y2)? * 100 + two_digits(y3, y4)?, two_digits(m1, m2)?, two_digits(d1, d2)?);
    let length = match month {
        2 if year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) => 29,
        2 => 28,
        4 | 6 | 9 | 11 => 30,
        1..=12 => 31,
        _ => return None,
    };
    // A year that starts in March ends with its leap day. Adding 400 years, one whole cycle, keeps the year positive.
    let (year, month) = if month < 3 { (year + 399, month + 9) } else { (year + 400, month - 3) };
    let days = year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day - 1;
    const EPOCH: i64 = 146_097 + 719_468;
    (1..=length).contains(&day).then_some(days - EPOCH)
}
