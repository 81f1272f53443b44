use hephkit_hos::Rank;
use hephkit_hos::data::{Date, Timestamp};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn at(text: &str) -> Timestamp {
    text.parse().unwrap()
}

#[test]
fn times_are_ordered_as_instants_with_every_digit() {
    let ascending = [
        "2016-12-31T13:00:00+02:00",
        "2016-12-31T12:00:00Z",
        "2016-12-31T12:00:00.0000000000009Z",
        "2016-12-31T12:00:00.000000000001Z",
        "2016-12-31T12:00:00.0000001Z",
        "2016-12-31t12:00:00.5z",
        "2016-12-31T23:59:59.999999999999Z",
        "2016-12-31T15:59:60-08:00",
        "2016-12-31T23:59:60.5Z",
        "2017-01-01T00:00:00Z",
    ];
    for pair in ascending.map(at).windows(2) {
        assert!(pair[0].instant() < pair[1].instant(), "{pair:?}");
    }
    assert_eq!(at("2027-03-05T12:00:00.5000000000000+02:00").instant(), at("2027-03-05T10:00:00.5Z").instant());
    assert_eq!(at(ascending[4]).as_str(), ascending[4]);
}

#[test]
fn what_rfc_3339_forbids_is_refused() {
    for text in [
        "2027-02-29T10:00:00Z",
        "2100-02-29T10:00:00Z",
        "2027-03-05T24:00:00Z",
        "2027-03-05T10:00:60Z",
        "2027-03-05T10:00Z",
        "2027-03-05T10:00:00",
        "2027-03-05 10:00:00Z",
        "2027-03-05T10:00:00.Z",
        "2027-03-05T10:00:00+0200",
        "2027-03-05T10:00:00+24:00",
        "2027-03-05T10:00:00Z\n",
        "2027-03-05T10:00:0٠Z",
    ] {
        assert!(text.parse::<Timestamp>().is_err(), "{text}");
    }
}

#[test]
fn equal_instants_fall_to_source_and_then_to_id() {
    let paris = at("2027-03-05T12:00:00+02:00");
    let utc = at("2027-03-05T10:00:00Z");
    assert!(Rank::new(&paris, "urn:a", "z") < Rank::new(&utc, "urn:b", "a"));
    assert!(Rank::new(&paris, "urn:a", "e10") < Rank::new(&utc, "urn:a", "e9"));
    assert!(Rank::new(&utc, "urn:a", "\u{1F600}") < Rank::new(&utc, "urn:a", "\u{FB33}"));
}

proptest! {
    #![proptest_config(Config { cases: 4000, rng_seed: RngSeed::Fixed(3339), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_calendar_agrees_with_jiff(
        day in "[0-8][0-9]([0-9][0-9]|00)-(02|0[0-9]|1[0-3])-(29|[0-3][0-9])",
        clock in "(1[0-9]|2[0-4]):[0-6][0-9]:[0-5][0-9](\\.[0-9]{1,9})?(Z|[+-][01][0-9]:[0-5][0-9])",
    ) {
        prop_assert_eq!(day.parse::<Date>().is_ok(), day.parse::<jiff::civil::Date>().is_ok());
        let text = format!("{day}T{clock}");
        let nanos = |time: Timestamp| i128::from(time.instant().unix_seconds()) * 1_000_000_000 + i128::from(time.instant().subsec_nanos());
        prop_assert_eq!(text.parse().ok().map(nanos), text.parse().ok().map(jiff::Timestamp::as_nanosecond));
    }
}
