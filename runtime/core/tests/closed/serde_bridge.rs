//! CI runs these under serde_json's `arbitrary_precision` and `preserve_order` too.

use hephkit::Closed;
use hephkit::closed::{Extensions, Value};
use serde::Deserialize;
use serde::de::value::{Error, F64Deserializer};

use crate::support::faults;

#[derive(Debug, PartialEq, Closed)]
struct Sample {
    count: u64,
    ratio: Option<f64>,
    #[closed(default)]
    names: Vec<String>,
    extensions: Extensions,
}

/// serde buffers the input of an untagged enum, so the closed type sees no JSON text.
#[derive(Deserialize)]
#[serde(untagged)]
enum Buffered {
    Only(Sample),
}

#[test]
fn every_way_in_gives_the_same_result() {
    for (json, valid) in [
        (r#"{"count":18446744073709551615,"ratio":-0.25,"names":["a\"\n",""]}"#, true),
        (r#"{"count":30.0,"extensions":{"a.b":{"z":1.50,"a":[null,{}]}}}"#, true),
        (r#"{"count":18446744073709551616}"#, false),
        (r#"{"count":1.5}"#, false),
        (r#"{"count":"1"}"#, false),
        (r#"{"count":1,"ratio":null}"#, false),
        (r#"{"count":1,"other":1}"#, false),
        (r#"{}"#, false),
        (r#"[1,0.5,[],{}]"#, false),
    ] {
        let expected = Sample::from_json(json).ok();
        assert_eq!(expected.is_some(), valid, "{json}");
        let value: Value = serde_json::from_str(json).unwrap();
        assert_eq!(serde_json::from_reader(json.as_bytes()).ok(), expected, "{json}");
        assert_eq!(Sample::deserialize(&value).ok(), expected, "{json}");
        assert_eq!(serde_json::from_str(json).ok().map(|Buffered::Only(sample)| sample), expected, "{json}");
    }
}

#[test]
fn a_repeat_is_refused_after_buffering() {
    assert!(serde_json::from_str::<Buffered>(r#"{"count":1,"count":1}"#).is_err());
}

#[test]
fn the_private_names_of_serde_json_mean_nothing_in_a_document() {
    assert_eq!(faults::<Sample>(r#"{"count":{"$serde_json::private::Number":"1"}}"#), ["Invalid /count"]);
    let raw = r#"{"$serde_json::private::RawValue":"{\"count\":1}"}"#;
    assert_eq!(faults::<Sample>(raw), ["Unknown /$serde_json::private::RawValue", "Missing /count"]);
    assert!(serde_json::from_str::<Buffered>(raw).is_err());
}

#[test]
fn a_closed_type_stays_closed_inside_an_open_one() {
    #[derive(Debug, Deserialize)]
    struct Open {
        sample: Sample,
    }
    assert_eq!(serde_json::from_str::<Open>(r#"{"x":0,"sample":{"count":1}}"#).unwrap().sample.count, 1);
    let error = serde_json::from_str::<Open>(r#"{"sample":{}}"#).unwrap_err();
    assert!(error.to_string().starts_with("/count is required"), "{error}");
}

#[test]
fn nan_from_another_format_does_not_become_null() {
    #[derive(Debug, PartialEq, Closed)]
    struct Maybe(#[closed(nullable)] Option<f64>);
    assert_eq!(Maybe::deserialize(F64Deserializer::<Error>::new(0.5)), Ok(Maybe(Some(0.5))));
    assert!(Maybe::deserialize(F64Deserializer::<Error>::new(f64::NAN)).is_err());
}

#[test]
fn yaml_is_held_to_the_same_rules() {
    let yaml = "count: 3\nnames: [&first a, *first, '7']\nextensions:\n  a.b: {z: ~}\n";
    let json = r#"{"count":3,"names":["a","a","7"],"extensions":{"a.b":{"z":null}}}"#;
    let sample: Sample = serde_yaml::from_str(yaml).unwrap();
    assert_eq!(sample, Sample::from_json(json).unwrap());

    for (yaml, fault) in [
        ("count: 1\ncount: 2", "/count appears more than once"),
        ("count: 1\nratio:", "/ratio must be a number"),
        ("count: 1\nother: 1", "/other is not allowed"),
        ("count: '1'", "/count must be an integer"),
        ("- 1", "the document must be an object"),
    ] {
        let error = serde_yaml::from_str::<Sample>(yaml).unwrap_err();
        assert!(error.to_string().starts_with(fault), "{error}");
    }
}
