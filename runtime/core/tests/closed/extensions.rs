use hephkit::Closed;
use hephkit::closed::{Extensions, json};

use crate::support::{accept, faults, write};

#[derive(Debug, PartialEq, Closed)]
struct Unit {
    extensions: Extensions,
}

#[test]
fn namespaces_hold_objects_of_any_shape() {
    let inner = r#"{"a":[null,true,-1,18446744073709551615,0.5,"\n"],"b":{}}"#;
    let json = format!(r#"{{"extensions":{{"com.example-1.pms":{inner}}}}}"#);
    let unit = accept::<Unit>(&json);
    assert_eq!(unit.extensions.get("com.example-1.pms").unwrap()["b"], json!({}));
    assert_eq!(write(&unit), json);
}

#[test]
fn empty_extensions_are_absent_unless_the_field_is_an_option() {
    #[derive(Debug, PartialEq, Closed)]
    struct Exact {
        extensions: Option<Extensions>,
    }
    assert_eq!(write(&accept::<Unit>("{}")), "{}");
    assert_eq!(write(&accept::<Unit>(r#"{"extensions":{}}"#)), "{}");
    assert_eq!(write(&accept::<Exact>(r#"{"extensions":{}}"#)), r#"{"extensions":{}}"#);
}

#[test]
fn a_namespace_must_be_a_reverse_domain() {
    for name in ["", "pms", "Com.example", "1com.example", "com..example", "com.", ".com", "com.ex_ample"] {
        assert_eq!(
            faults::<Unit>(&format!(r#"{{"extensions":{{"{name}":{{}}}}}}"#)),
            [format!("Unknown /extensions/{name}")]
        );
        assert!(Extensions::default().namespace_mut(name).is_err());
    }
}

#[test]
fn open_data_still_refuses_repeats_and_non_objects() {
    assert_eq!(
        faults::<Unit>(r#"{"extensions":{"a.b":{"x":[{"y":1,"y":1}]},"a.c":[],"a.b":{},"a.d":{"z":1e999}}}"#),
        [
            "Repeated /extensions/a.b/x/0/y",
            "Invalid /extensions/a.c",
            "Repeated /extensions/a.b",
            "Invalid /extensions/a.d/z"
        ]
    );
    assert_eq!(faults::<Unit>(r#"{"extensions":null}"#), ["Invalid /extensions"]);
}

#[test]
fn an_integer_is_never_changed() {
    let holding = |number: &str| format!(r#"{{"extensions":{{"a.b":{{"n":{number}}}}}}}"#);
    for number in ["18446744073709551617", "-9223372036854775809", "340282366920938463463374607431768211455"] {
        assert_eq!(faults::<Unit>(&holding(number)), ["Invalid /extensions/a.b/n"]);
    }
    // JavaScript writes floats below 1e21 in full.
    for (number, float) in [("123456789012345680000", 1.234_567_890_123_456_8e20), ("-1e30", -1e30)] {
        assert_eq!(accept::<Unit>(&holding(number)).extensions.get("a.b").unwrap()["n"].as_f64(), Some(float));
    }
}
