use std::collections::BTreeSet;

use hephkit::Closed;
use hephkit::closed::Parameters;
use serde::de::value::MapAccessDeserializer;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};

#[derive(Debug, Default, PartialEq, Closed)]
struct Search {
    #[closed(range = 1..=100)]
    limit: Option<u8>,
    ratio: Option<f64>,
    open: Option<bool>,
    text: Option<String>,
    #[closed(default, length = ..=3)]
    floor: Vec<i8>,
    #[closed(default)]
    tag: BTreeSet<String>,
    grid: Option<Vec<Vec<u8>>>,
}

fn read(query: &str) -> Result<Search, String> {
    let parameters: Parameters = query.split('&').map(|pair| pair.split_once('=').unwrap()).collect();
    parameters.read().map_err(|error| error.to_string())
}

#[test]
fn each_member_is_read_from_text_by_its_type() {
    let expected = Search {
        limit: Some(7),
        ratio: Some(-1.5e300),
        open: Some(true),
        text: Some("10\",\"limit\":\"\\\n".into()),
        floor: vec![-1, 2, 2],
        tag: ["a".into()].into(),
        grid: None,
    };
    let query = "floor=-1&limit=007&tag=a&floor=2&ratio=-1.5e300&open=true&text=10\",\"limit\":\"\\\n&floor=2";
    assert_eq!(read(query), Ok(expected));
}

#[test]
fn each_bad_parameter_is_named() {
    for (query, faults) in [
        (
            "limit=0&open=yes&ratio=1e999",
            "/limit must be 1 to 100; /open must be true or false; /ratio is too large a number",
        ),
        ("limit=&ratio=NaN", "/limit must be an integer; /ratio must be a number"),
        ("limit=1 &text=a&text=b", "/limit must be an integer; /text appears more than once"),
        ("limit=256", "/limit must be an integer from 0 to 255"),
        ("floor=1&tag=a&floor=x&tag=a", "/floor must be an integer; /tag repeats an earlier item"),
        ("floor=1&floor=1&floor=1&floor=1", "/floor must have a length of at most 3"),
        ("grid=1", "/grid must be an array"),
    ] {
        assert_eq!(read(query).unwrap_err(), faults);
    }
    assert!(read("limt=1").unwrap_err().starts_with("/limt is not allowed"));
}

#[test]
fn json_stays_strict_when_a_visitor_hands_over_its_map() {
    struct Forward;
    impl<'de> Visitor<'de> for Forward {
        type Value = Search;

        fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str("a search")
        }

        fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Search, A::Error> {
            Search::deserialize(MapAccessDeserializer::new(map))
        }
    }
    let read = |json| serde_json::Deserializer::from_str(json).deserialize_map(Forward);
    assert_eq!(read(r#"{"limit": 1, "floor": [2]}"#).unwrap().floor, [2]);
    assert!(read(r#"{"limit": "1"}"#).is_err());
}
