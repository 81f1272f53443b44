use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, TimeZone, Utc};
use hephkit::closed::ClosedValue;
use hephkit::{Closed, Pii};
use jiff::civil;

use crate::{Wrapper, format_of, rewritten};

fn holds<T: for<'a> ClosedValue<'a>>(format: &str, kept: &[&str], refused: &[&str], example: &str) {
    let name = std::any::type_name::<T>();
    assert_eq!(format_of::<T>(), format);
    for text in kept {
        assert_eq!(rewritten::<T>(text).as_deref(), Ok(*text), "{name}");
    }
    for text in refused {
        assert!(rewritten::<T>(text).is_err_and(|detail| detail.contains(example)), "{name}: {text}");
    }
    assert!(Wrapper::<T>::from_json("1").is_err_and(|error| error.to_string().contains(example)), "{name}");
}

fn is_instant<T: for<'a> ClosedValue<'a>>() {
    let kept = ["2027-01-05T10:00:00Z", "1969-12-31T23:59:59.123456789Z", "0000-01-01T00:00:00.001Z"];
    let refused = [
        "2027-01-05 10:00:00Z",
        "2027-01-05 10:00:00 UTC",
        "2027-01-05T10:00:00",
        "2027-01-05T10:00Z",
        "2027-02-29T10:00:00Z",
        "2027-01-05T10:00:60Z",
        "2027-01-05T10:00:00+24:00",
        "0000-01-01T00:00:00+01:00",
        "9999-12-31T23:59:59-01:00",
    ];
    holds::<T>("date-time", &kept, &refused, "2026-07-30T09:40:00Z");
    assert_eq!(rewritten::<T>("2027-01-05t10:00:00.1234567899z").unwrap(), "2027-01-05T10:00:00.123456789Z");
}

#[test]
fn an_instant_is_rfc_3339_in_every_crate() {
    is_instant::<DateTime<Utc>>();
    is_instant::<DateTime<FixedOffset>>();
    is_instant::<time::OffsetDateTime>();
    is_instant::<time::UtcDateTime>();
    is_instant::<jiff::Timestamp>();
}

#[test]
fn an_offset_is_kept_where_the_type_has_one_and_applied_where_it_has_not() {
    let text = "2027-01-05T23:00:00-03:30";
    assert_eq!(rewritten::<DateTime<FixedOffset>>(text).unwrap(), text);
    assert_eq!(rewritten::<time::OffsetDateTime>(text).unwrap(), text);
    for utc in [rewritten::<DateTime<Utc>>, rewritten::<time::UtcDateTime>, rewritten::<jiff::Timestamp>] {
        assert_eq!(utc(text).unwrap(), "2027-01-06T02:30:00Z");
    }
}

#[test]
fn a_leap_second_is_kept_or_becomes_the_moment_before_it() {
    let text = "2016-12-31T23:59:60.500Z";
    assert_eq!(rewritten::<DateTime<Utc>>(text).unwrap(), text);
    for clamped in [rewritten::<time::OffsetDateTime>, rewritten::<jiff::Timestamp>] {
        assert_eq!(clamped(text).unwrap(), "2016-12-31T23:59:59.999999999Z");
    }
}

#[test]
fn the_text_is_what_the_crates_themselves_read_and_write() {
    for step in 0..2000_i64 {
        let seconds = step * 150_000_007 - 62_000_000_000;
        let nanos = (step * 499_979 % 1_000_000_000) / 10_i64.pow(step as u32 % 10) * 10_i64.pow(step as u32 % 10);
        let chrono = Utc.timestamp_opt(seconds, nanos as u32).unwrap();
        let jiff = jiff::Timestamp::new(seconds, nanos as i32).unwrap();
        let json = serde_json::to_string(&chrono).unwrap();

        assert_eq!(serde_json::to_string(&Wrapper(chrono)).unwrap(), json);
        assert_eq!(serde_json::to_value(Wrapper(jiff)).unwrap(), jiff.to_string());
        assert_eq!(Wrapper::<DateTime<Utc>>::from_json(&json).unwrap().0, chrono);
        assert_eq!(Wrapper::<jiff::Timestamp>::from_json(&json).unwrap().0, jiff);
        assert_eq!(
            Wrapper::<time::OffsetDateTime>::from_json(&json).unwrap().0.unix_timestamp_nanos(),
            jiff.as_nanosecond()
        );
    }
}

#[test]
fn dates_and_local_times_have_one_form_in_every_crate() {
    for date in [holds::<NaiveDate>, holds::<time::Date>, holds::<civil::Date>] {
        date("date", &["2028-02-29", "0001-01-01"], &["2027-02-29", "2027-1-5", "20270105"], "2026-07-30");
    }
    for time in [holds::<NaiveTime>, holds::<time::Time>, holds::<civil::Time>] {
        time("time-local", &["00:00:00", "23:59:59.125"], &["24:00:00", "09:40", "09:40:00Z", "23:59:60"], "09:40:00");
    }
    for local in [holds::<NaiveDateTime>, holds::<time::PrimitiveDateTime>, holds::<civil::DateTime>] {
        let refused = ["2027-01-05 10:00:00", "2027-01-05T10:00:00Z"];
        local("date-time-local", &["2027-01-05T10:00:00"], &refused, "2026-07-30T09:40:00");
    }
    let zoned = ["2027-01-05T10:00:00+01:00[+01:00]"];
    holds::<jiff::ZonedDateTime>("zoned-date-time", &zoned, &["2027-01-05T10:00:00Z"], "Europe/Paris");
}

#[test]
fn a_time_that_rfc_3339_cannot_hold_is_an_error_and_not_other_text() {
    assert!(serde_json::to_string(&Wrapper(DateTime::<Utc>::MAX_UTC)).is_err());
    let mean_time = FixedOffset::east_opt(561).unwrap().timestamp_opt(0, 0).unwrap();
    assert!(serde_json::to_string(&Wrapper(mean_time)).is_err());
}

/// The time crate's own `Serialize` writes a list of numbers.
#[test]
fn a_time_keeps_its_form_inside_every_container() {
    #[derive(Closed)]
    struct Everywhere {
        listed: Vec<Option<Box<time::Date>>>,
        set: BTreeSet<time::Date>,
        pair: [Pii<time::Date>; 1],
        #[closed(nullable)]
        patch: Option<Option<time::Date>>,
        #[closed(map(entries = ..9))]
        named: BTreeMap<String, time::Date>,
    }
    let json = r#"{"listed":[null,D],"set":[D],"pair":[D],"patch":D,"named":{"a":D}}"#.replace('D', "\"2027-01-05\"");
    assert_eq!(serde_json::to_string(&Everywhere::from_json(&json).unwrap()).unwrap(), json);
}

#[test]
fn a_time_can_have_a_range_or_a_serde_module() {
    #[derive(Debug, Closed)]
    struct Stay {
        /// When it was booked.
        #[closed(range = DateTime::UNIX_EPOCH..)]
        booked: DateTime<Utc>,
        #[closed(with = chrono::serde::ts_seconds, wire = i64)]
        paid: DateTime<Utc>,
    }
    let json = r#"{"booked":"1970-01-01T00:00:00Z","paid":60}"#;
    assert_eq!(serde_json::to_string(&Stay::from_json(json).unwrap()).unwrap(), json);
    let error = Stay::from_json(r#"{"booked":"1970-01-01T00:00:00+01:00","paid":60}"#).unwrap_err();
    assert_eq!(error.to_string(), "/booked must be at least 1970-01-01T00:00:00Z");
    let described = &Stay::json_schema()["properties"]["booked"]["description"];
    assert_eq!(described, "When it was booked. Must be at least 1970-01-01T00:00:00Z.");
}
