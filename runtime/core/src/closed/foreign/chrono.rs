use chrono::{Datelike, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, Timelike, Utc};

use super::calendar::{Date, DateTime, LocalDateTime, Time, calendar_values};

/// chrono keeps a leap second as the second before it, with a fraction of this much or more.
const LEAP_NANOS: u32 = 1_000_000_000;

calendar_values! {
    fraction_step = 3;
    NaiveDate as Date: read_date, wire_date;
    NaiveTime as Time: read_time, wire_time;
    NaiveDateTime as LocalDateTime: read_local, |local| (wire_date(local.date()), wire_time(local.time()));
    chrono::DateTime<FixedOffset> as DateTime: read_instant, wire_instant;
    chrono::DateTime<Utc> as DateTime:
        |wire| read_instant(wire).map(|instant| instant.to_utc()), |utc| wire_instant(utc.fixed_offset());
}

#[inline]
fn read_date(Date { year, month, day }: Date) -> Option<NaiveDate> {
    NaiveDate::from_ymd_opt(year, month.into(), day.into())
}

#[inline]
fn read_time(Time { hour, minute, second, nanos }: Time) -> Option<NaiveTime> {
    let nanos = if second == 60 { nanos + LEAP_NANOS } else { nanos };
    NaiveTime::from_hms_nano_opt(hour.into(), minute.into(), second.min(59).into(), nanos)
}

#[inline]
fn read_local((date, time): LocalDateTime) -> Option<NaiveDateTime> {
    Some(read_date(date)?.and_time(read_time(time)?))
}

#[inline]
fn read_instant(DateTime { date, time, offset }: DateTime) -> Option<chrono::DateTime<FixedOffset>> {
    read_local((date, time))?.and_local_timezone(FixedOffset::east_opt(offset)?).single()
}

#[inline]
fn wire_date(date: NaiveDate) -> Date {
    Date { year: date.year(), month: date.month() as u8, day: date.day() as u8 }
}

#[inline]
fn wire_time(time: impl Timelike) -> Time {
    let second = time.second() + time.nanosecond() / LEAP_NANOS;
    let nanos = time.nanosecond() % LEAP_NANOS;
    Time { hour: time.hour() as u8, minute: time.minute() as u8, second: second as u8, nanos }
}

#[inline]
fn wire_instant(instant: chrono::DateTime<FixedOffset>) -> DateTime {
    let offset = instant.offset().local_minus_utc();
    // `naive_local` would panic at the ends of chrono's range, where neither year has four digits anyway.
    let local = instant.naive_utc().checked_add_offset(*instant.offset()).unwrap_or(instant.naive_utc());
    DateTime { date: wire_date(local.date()), time: wire_time(local), offset }
}
