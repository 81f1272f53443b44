use time::{Month, OffsetDateTime, PrimitiveDateTime, UtcDateTime, UtcOffset};

use super::calendar::{Date, DateTime, LocalDateTime, Time, calendar_values};

calendar_values! {
    fraction_step = 1;
    time::Date as Date: read_date, wire_date;
    time::Time as Time: read_time, wire_time;
    PrimitiveDateTime as LocalDateTime: read_local, |local| (wire_date(local.date()), wire_time(local.time()));
    OffsetDateTime as DateTime: read_instant, wire_instant;
    UtcDateTime as DateTime: |wire| read_instant(wire)?.checked_to_utc(), |utc| wire_instant(utc.into());
}

#[inline]
fn read_date(Date { year, month, day }: Date) -> Option<time::Date> {
    time::Date::from_calendar_date(year, Month::try_from(month).ok()?, day).ok()
}

#[inline]
fn read_time(time: Time) -> Option<time::Time> {
    let Time { hour, minute, second, nanos } = time.without_leap_second();
    time::Time::from_hms_nano(hour, minute, second, nanos).ok()
}

#[inline]
fn read_local((date, time): LocalDateTime) -> Option<PrimitiveDateTime> {
    Some(read_date(date)?.with_time(read_time(time)?))
}

#[inline]
fn read_instant(DateTime { date, time, offset }: DateTime) -> Option<OffsetDateTime> {
    Some(read_local((date, time))?.assume_offset(UtcOffset::from_whole_seconds(offset).ok()?))
}

#[inline]
fn wire_date(date: time::Date) -> Date {
    let (year, month, day) = date.to_calendar_date();
    Date { year, month: month.into(), day }
}

#[inline]
fn wire_time(time: time::Time) -> Time {
    let (hour, minute, second, nanos) = time.as_hms_nano();
    Time { hour, minute, second, nanos }
}

#[inline]
fn wire_instant(instant: OffsetDateTime) -> DateTime {
    let offset = instant.offset().whole_seconds();
    DateTime { date: wire_date(instant.date()), time: wire_time(instant.time()), offset }
}
