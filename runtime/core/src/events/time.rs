//! Days and moments, as RFC 3339 writes them.

use std::str::FromStr;

use compact_str::CompactString;

use super::InvalidText;
use crate::rfc3339;

const NANOS_PER_SECOND: u32 = 1_000_000_000;
/// Where the tenth digit of a fraction is.
const FINER_START: usize = "2026-07-30T09:40:00.123456789".len();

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
        match rfc3339::Date::parse(text.as_bytes()) {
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
    moment: Moment,
}

/// What the text of a [`Timestamp`] says.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Moment {
    seconds: i64,
    nanos: u32,
    /// How many digits of the fraction count beyond the ninth.
    finer_digits: u32,
}

impl Moment {
    #[inline]
    fn parse(text: &str) -> Option<Self> {
        let parsed = rfc3339::DateTime::parse(text.as_bytes())?;
        let leap = if parsed.time.second == 60 { NANOS_PER_SECOND } else { 0 };
        let zone = if text.ends_with(['Z', 'z']) { "Z" } else { "+02:00" };
        let finer = text.get(FINER_START..text.len() - zone.len()).unwrap_or_default();
        let finer_digits = finer.trim_end_matches('0').len().try_into().ok()?;
        Some(Self { seconds: parsed.unix_seconds(), nanos: parsed.time.nanos + leap, finer_digits })
    }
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
        let Moment { seconds, nanos, finer_digits } = self.moment;
        let finer = (finer_digits > 0).then(|| &self.text[FINER_START..][..finer_digits as usize]);
        Instant { seconds, nanos, finer }
    }
}

impl FromStr for Timestamp {
    type Err = InvalidText;

    #[inline]
    fn from_str(text: &str) -> Result<Self, InvalidText> {
        match Moment::parse(text) {
            Some(moment) => Ok(Self { text: CompactString::new(text), moment }),
            None => Err(InvalidText("must be an RFC 3339 time with an offset, such as `2026-07-30T09:40:00Z`")),
        }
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
