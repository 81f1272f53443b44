//! Which values a declared member admits when a problem is made by hand, and `instance`.

use hephkit::{Entry, ErrorCode, Member, MemberType, Problem};
use serde_json::{Value, json};

const LINE: MemberType = MemberType::Object(&[
    Member::new("count", "integer", MemberType::Integer, "").required(),
    Member::new("note", "string", MemberType::String, ""),
]);

fn sent(value_type: MemberType, value: &Value) -> Option<Value> {
    let members = Vec::leak(vec![Member::new("it", "", value_type, "")]);
    let entry: &Entry = Box::leak(Box::new(Entry::new("A", 400, "A", "urn:a", "A.").with_members(members)));
    Problem::new(entry).with_extension("it", value).extension("it").cloned()
}

#[test]
fn each_type_admits_its_own_values_and_no_others() {
    let money = |amount, currency| json!({"amount": amount, "currency": currency});
    for (value_type, good, bad) in [
        (MemberType::Integer, json!(u64::MAX), json!([1.5, 1e300, "1"])),
        (MemberType::Date, json!("2028-02-29"), json!(["2027-02-29", "2027-1-1", 20270101])),
        (MemberType::Timestamp, json!("2027-01-05T10:00:00.5+01:00"), json!(["2027-01-05 10:00:00 UTC", "2027-01-05"])),
        (MemberType::Uri, json!("urn:a:%C3%A9"), json!(["/relative", "https://a b", "a:%C", "1:a"])),
        (MemberType::Uuid, json!("F81D4FAE-7dec-11d0-a765-00a0c91e6bf6"), json!(["f81d4fae7dec11d0a76500a0c91e6bf6"])),
        (MemberType::Money, money("-5", "USD"), json!([money("05", "USD"), money("5", "usd"), {"amount": "5"}])),
        (MemberType::Values(&["a", "b"]), json!("b"), json!(["B", ["a"]])),
        (MemberType::List(&LINE), json!([{"count": 1}]), json!([{"count": 1}, [{"note": "a"}], [{"count": "1"}]])),
    ] {
        assert_eq!(sent(value_type, &good), Some(good));
        for value in bad.as_array().unwrap() {
            assert_eq!(sent(value_type, value), None, "{value}");
        }
    }
}

#[test]
fn a_whole_float_is_an_integer_and_an_absent_member_is_not_null() {
    assert_eq!(sent(LINE, &json!({"count": 30.0, "note": null})).unwrap().to_string(), r#"{"count":30}"#);
}

#[test]
fn instance_is_sent_only_if_it_is_a_uri_reference() {
    let body = |instance| Problem::new(ErrorCode::Nf404).with_instance(instance).to_json();
    assert!(body("/a/7?b=%20").ends_with(br#""instance":"/a/7?b=%20","code":"HEPH-NF-404"}"#));
    assert_eq!(body("not one"), Problem::new(ErrorCode::Nf404).to_json());
}
