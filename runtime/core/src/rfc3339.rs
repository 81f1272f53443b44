//! The grammar of dates and times (RFC 3339, 5.6). Every type of time reads this one, whichever crate it is from.

const SECONDS_PER_DAY: i64 = 86_400;

/// A `full-date` that is a day of the calendar.
#[derive(Clone, Copy)]
pub(crate) struct Date {
    pub year: i32,
    pub month: u8,
    pub day: u8,
}

/// A `partial-time`.
#[derive(Clone, Copy)]
pub(crate) struct Time {
    pub hour: u8,
    pub minute: u8,
    /// 60 in a leap second.
    pub second: u8,
    /// The first nine digits of the fraction.
    #[cfg_attr(
        not(any(feature = "chrono", feature = "events", feature = "jiff", feature = "time")),
        expect(dead_code)
    )]
    pub nanos: u32,
}

/// A `date-time`.
#[derive(Clone, Copy)]
pub(crate) struct DateTime {
    pub date: Date,
    pub time: Time,
    /// Seconds east of UTC.
    pub offset: i32,
}

impl Date {
    #[inline]
    pub fn parse(text: &[u8]) -> Option<Self> {
        let &[y1, y2, y3, y4, b'-', m1, m2, b'-', d1, d2] = text else { return None };
        let year = i32::from(two_digits(y1, y2)?) * 100 + i32::from(two_digits(y3, y4)?);
        let month = two_digits(m1, m2)?;
        let day = two_digits(d1, d2)?;
        let days_in_month = match month {
            2 if year % 4 == 0 && (year % 100 != 0 || year % 400 == 0) => 29,
            2 => 28,
            4 | 6 | 9 | 11 => 30,
            1..=12 => 31,
            _ => return None,
        };
        (1..=days_in_month).contains(&day).then_some(Self { year, month, day })
    }

    /// Reads the date and the `T` that start `text`, and gives the rest too.
    #[inline]
    pub fn parse_start(text: &[u8]) -> Option<(Self, &[u8])> {
        let ([date @ .., b'T' | b't'], rest) = text.split_first_chunk::<11>()? else { return None };
        Some((Self::parse(date)?, rest))
    }

    #[inline]
    fn days_since_epoch(self) -> i64 {
        // Years that start in March have their leap day last. One whole cycle of 400 keeps them positive.
        const EPOCH: i64 = 146_097 + 719_468;
        let year = i64::from(self.year) + if self.month < 3 { 399 } else { 400 };
        let month = (i64::from(self.month) + 9) % 12;
        year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + i64::from(self.day) - 1 - EPOCH
    }
}

impl Time {
    /// Reads the time that starts `text`, and gives the rest too.
    #[inline]
    pub fn parse_start(text: &[u8]) -> Option<(Self, &[u8])> {
        let (&[h1, h2, b':', m1, m2, b':', s1, s2], rest) = text.split_first_chunk()? else { return None };
        let (hour, minute) = hour_and_minute([h1, h2, m1, m2])?;
        let second = two_digits(s1, s2).filter(|&second| second <= 60)?;
        let (fraction, rest) = match rest {
            [b'.', rest @ ..] => match rest.iter().take_while(|byte| byte.is_ascii_digit()).count() {
                0 => return None,
                digits => rest.split_at(digits),
            },
            _ => (&[][..], rest),
        };
        let fraction = &fraction[..fraction.len().min(9)];
        let digits = fraction.iter().fold(0, |digits, digit| digits * 10 + u32::from(digit - b'0'));
        let nanos = digits * 10_u32.pow(9 - fraction.len() as u32);
        Some((Self { hour, minute, second, nanos }, rest))
    }
}

impl DateTime {
    #[inline]
    pub fn parse(text: &[u8]) -> Option<Self> {
        let (date, rest) = Date::parse_start(text)?;
        let (time, zone) = Time::parse_start(rest)?;
        let offset = match *zone {
            [b'Z' | b'z'] => 0,
            [sign @ (b'+' | b'-'), h1, h2, b':', m1, m2] => {
                let (hours, minutes) = hour_and_minute([h1, h2, m1, m2])?;
                let seconds = i32::from(hours) * 3600 + i32::from(minutes) * 60;
                if sign == b'+' { seconds } else { -seconds }
            }
            _ => return None,
        };
        let this = Self { date, time, offset };
        // A leap second ends a day in UTC (RFC 3339, 5.7).
        (time.second < 60 || this.unix_seconds().rem_euclid(SECONDS_PER_DAY) == SECONDS_PER_DAY - 1).then_some(this)
    }

    /// A leap second has the number of the second before it.
    #[inline]
    pub fn unix_seconds(self) -> i64 {
        let Time { hour, minute, second, .. } = self.time;
        let in_day = i64::from(hour) * 3600 + i64::from(minute) * 60 + i64::from(second.min(59));
        self.date.days_since_epoch() * SECONDS_PER_DAY + in_day - i64::from(self.offset)
    }
}

#[inline]
fn two_digits(tens: u8, ones: u8) -> Option<u8> {
    (tens.is_ascii_digit() && ones.is_ascii_digit()).then(|| (tens - b'0') * 10 + (ones - b'0'))
}

#[inline]
fn hour_and_minute([h1, h2, m1, m2]: [u8; 4]) -> Option<(u8, u8)> {
    two_digits(h1, h2).filter(|&hour| hour < 24).zip(two_digits(m1, m2).filter(|&minute| minute < 60))
}
