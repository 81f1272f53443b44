//! Reading the days and moments of RFC 3339, 5.6.

const SECONDS_PER_DAY: i64 = 86_400;
pub const NANOS_PER_SECOND: u32 = 1_000_000_000;
/// The length of `2026-07-30T09:40:00`.
pub const WHOLE_SECONDS: usize = 19;

/// What a `date-time` says.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Moment {
    pub seconds: i64,
    pub nanos: u32,
    /// How many digits of the fraction count beyond the ninth.
    pub finer_digits: u32,
}

impl Moment {
    #[inline]
    pub fn parse(text: &str) -> Option<Self> {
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
        Some(Self { seconds, nanos, finer_digits })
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
pub fn days_since_epoch(date: &[u8]) -> Option<i64> {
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
