use jiff::tz::Offset;
use jiff::{Timestamp, ZonedDateTime, civil};

use super::calendar::{Date, DateTime, LocalDateTime, Time, calendar_values};
use crate::closed::constraint::ranged_text;
use crate::closed::{ClosedValue, Definitions, Reader, Refused, Value, json};

calendar_values! {
    fraction_step = 1;
    civil::Date as Date: read_date, wire_date;
    civil::Time as Time: read_time, wire_time;
    civil::DateTime as LocalDateTime: read_local, |local| (wire_date(local.date()), wire_time(local.time()));
    Timestamp as DateTime: read_instant, wire_instant;
}

/// RFC 9557, as jiff reads it: only jiff knows the zones.
impl ClosedValue<'_> for ZonedDateTime {
    fn read(reader: &mut Reader<'_>) -> Result<Self, Refused> {
        const EXPECTED: &str = "must be a time in a known zone, such as `2026-07-30T11:40:00+02:00[Europe/Paris]`";
        reader.formatted(EXPECTED, |text| text.parse().ok())
    }

    fn schema(_: &mut Definitions) -> Value {
        json!({"type": "string", "format": "zoned-date-time", "pattern": r"\[.+\]$"})
    }
}

ranged_text!(ZonedDateTime);

#[diagnostic::do_not_recommend]
impl crate::CallerSafe for ZonedDateTime {}

#[inline]
fn read_date(Date { year, month, day }: Date) -> Option<civil::Date> {
    civil::Date::new(year as i16, month as i8, day as i8).ok()
}

#[inline]
fn read_time(time: Time) -> Option<civil::Time> {
    let Time { hour, minute, second, nanos } = time.without_leap_second();
    civil::Time::new(hour as i8, minute as i8, second as i8, nanos as i32).ok()
}

#[inline]
fn read_local((date, time): LocalDateTime) -> Option<civil::DateTime> {
    Some(read_date(date)?.to_datetime(read_time(time)?))
}

#[inline]
fn read_instant(wire: DateTime) -> Option<Timestamp> {
    Timestamp::new(wire.unix_seconds(), wire.time.without_leap_second().nanos as i32).ok()
}

#[inline]
fn wire_date(date: civil::Date) -> Date {
    Date { year: date.year().into(), month: date.month() as u8, day: date.day() as u8 }
}

#[inline]
fn wire_time(time: civil::Time) -> Time {
    let nanos = time.subsec_nanosecond() as u32;
    Time { hour: time.hour() as u8, minute: time.minute() as u8, second: time.second() as u8, nanos }
}

#[inline]
fn wire_instant(instant: Timestamp) -> DateTime {
    let utc = Offset::UTC.to_datetime(instant);
    DateTime { date: wire_date(utc.date()), time: wire_time(utc.time()), offset: 0 }
}
