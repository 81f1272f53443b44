//! Days and moments, as RFC 3339 writes them.

use std::str::FromStr;

use compact_str::CompactString;

use super::InvalidText;
use crate::rfc3339::{Moment, NANOS_PER_SECOND, WHOLE_SECONDS, days_since_epoch};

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
    moment: Moment,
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
        let Moment { seconds, nanos, finer_digits } = self.moment;
        let finer = (finer_digits > 0).then(|| &self.text[START..][..finer_digits as usize]);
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
