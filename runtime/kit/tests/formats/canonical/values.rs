use std::collections::BTreeMap;

use hephkit::canonical::{ErrorKind, canonicalize, content_hash, content_hash_of, to_vec};
use serde::{Serialize, Serializer};
use serde_json::json;

use crate::problem_body;

#[derive(Serialize)]
enum Shape {
    Unit,
    Newtype(f64),
    Tuple(u8, f64),
    Struct { z: Option<char>, a: f32 },
}

/// A map with exactly these entries, which no real map type would allow.
struct Entries<K>(Vec<(K, u8)>);

impl<K: Serialize> Serialize for Entries<K> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

fn text(value: &impl Serialize) -> String {
    String::from_utf8(to_vec(value).unwrap()).unwrap()
}

fn fault(value: &impl Serialize) -> (ErrorKind, String) {
    let error = to_vec(value).unwrap_err();
    (error.kind(), error.pointer().unwrap().to_owned())
}

#[test]
fn a_value_gives_the_bytes_that_its_json_text_would() {
    #[derive(Serialize)]
    struct Marker;
    #[derive(Serialize)]
    struct Pair(i128, bool);
    #[derive(Serialize)]
    struct All {
        shapes: [Shape; 4],
        #[serde(flatten)]
        more: BTreeMap<&'static str, (Marker, Pair)>,
        bytes: &'static std::ffi::CStr,
        address: std::net::Ipv4Addr,
    }
    let value = All {
        shapes: [Shape::Unit, Shape::Newtype(-0.0), Shape::Tuple(1, 1e21), Shape::Struct { z: Some('\n'), a: 0.1 }],
        more: BTreeMap::from([("\u{1}\"\u{7f}", (Marker, Pair(-9_007_199_254_740_991, true)))]),
        bytes: c"hi",
        address: std::net::Ipv4Addr::LOCALHOST,
    };
    let sent = serde_json::to_vec_pretty(&value).unwrap();
    assert_eq!(text(&value), String::from_utf8(canonicalize(&sent).unwrap()).unwrap());
    assert_eq!(content_hash_of(&value), content_hash(&sent));
}

#[test]
fn a_number_that_is_not_finite_is_refused_and_not_written_as_null() {
    let not_finite = |pointer: &str| (ErrorKind::NotFinite, pointer.to_owned());
    assert_eq!(fault(&[1.0, f64::NAN]), not_finite("/1"));
    assert_eq!(fault(&BTreeMap::from([("a/b~", Some(f32::INFINITY))])), not_finite("/a~1b~0"));
    assert_eq!(fault(&Shape::Newtype(f64::NEG_INFINITY)), not_finite("/Newtype"));
    assert_eq!(fault(&Shape::Tuple(0, f64::NAN)), not_finite("/Tuple/1"));
    assert_eq!(fault(&Shape::Struct { z: None, a: f32::NAN }), not_finite("/Struct/a"));
}

#[test]
fn a_message_gives_the_pointer_unless_the_whole_value_is_at_fault() {
    assert_eq!(to_vec(&[f64::NAN]).unwrap_err().to_string(), "a number is not a finite double at /0");
    assert_eq!(to_vec(&f64::NAN).unwrap_err().to_string(), "a number is not a finite double");
}

#[test]
fn an_integer_is_refused_where_a_float_of_its_value_passes() {
    assert_eq!(fault(&(1_u64 << 53)).0, ErrorKind::IntegerTooLarge);
    assert_eq!(fault(&i64::MIN).0, ErrorKind::IntegerTooLarge);
    assert_eq!(fault(&u128::MAX).0, ErrorKind::IntegerTooLarge);
    assert_eq!(text(&1e20), "100000000000000000000");
}

#[test]
fn no_map_entry_is_lost_to_its_key() {
    let neighbours = Entries(vec![(u64::MAX, 1), (u64::MAX - 1, 2), (3, 3)]);
    assert_eq!(text(&neighbours), r#"{"18446744073709551614":2,"18446744073709551615":1,"3":3}"#);
    assert_eq!(text(&Entries(vec![(true, 1), (false, 0)])), r#"{"false":0,"true":1}"#);
    assert_eq!(fault(&[Entries(vec![("a", 1), ("a", 2)])]), (ErrorKind::RepeatedName, "/0".to_owned()));
    assert_eq!(fault(&Entries(vec![(f64::NAN, 1)])).0, ErrorKind::Serialize);
    assert_eq!(fault(&Entries(vec![([1], 1)])).0, ErrorKind::Serialize);
}

#[test]
fn a_value_may_be_128_deep() {
    let nest = |depth| (0..depth).fold(json!(0), |inner, _| json!([inner]));
    assert_eq!(text(&nest(128)).len(), 257);
    assert_eq!(fault(&nest(129)).0, ErrorKind::TooDeep);
}

/// The form that serde_json's `Number` takes once any crate in the build turns on `arbitrary_precision`.
#[test]
fn an_arbitrary_precision_number_is_judged_as_the_literal_that_it_holds() {
    #[derive(Serialize)]
    #[serde(rename = "$serde_json::private::Number")]
    struct Number {
        #[serde(rename = "$serde_json::private::Number")]
        literal: &'static str,
    }
    assert_eq!(text(&[Number { literal: "1.50" }, Number { literal: "1E2" }]), "[1.5,100]");
    assert_eq!(fault(&[Number { literal: "18446744073709551616" }]), (ErrorKind::IntegerTooLarge, "/0".to_owned()));
}

#[test]
fn raw_json_inside_a_value_is_canonicalised_too() {
    let raw = serde_json::value::RawValue::from_string(r#"{ "b": 1.0, "a": 2 }"#.to_owned()).unwrap();
    assert_eq!(text(&BTreeMap::from([("raw", raw)])), r#"{"raw":{"a":2,"b":1}}"#);
}

#[test]
fn the_problem_keeps_map_keys_from_the_caller() {
    let body = problem_body(to_vec(&BTreeMap::from([("a@example.com", f64::NAN)])).unwrap_err());
    assert_eq!(body["code"], "HEPH-VAL-422");
    assert_eq!(body["detail"], "A number is not a finite double.");
}
