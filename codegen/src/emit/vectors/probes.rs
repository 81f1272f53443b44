//! The ways of writing a member on which languages tend to differ.

use serde_json::{Value, json};

use crate::emit::example::sample;
use crate::model::{Member, Scalar, ValueType};

pub(super) struct Probe {
    pub name: &'static str,
    /// The member's name and value, as JSON text.
    pub written: String,
    pub reading: Reading,
    /// Whether a service may send it.
    pub conforms: bool,
}

pub(super) enum Reading {
    Value(Value),
    Absent,
    Mistyped,
}

pub(super) fn probes(member: &Member, is_nested: bool) -> Vec<Probe> {
    let key = json!(member.name);
    let sound = sample(&member.value_type).compact();
    let probe =
        |name, value: &str, reading, conforms| Probe { name, written: format!("{key}:{value}"), reading, conforms };
    let parsed = |text: &str| Reading::Value(text.parse().expect("a probe reads as JSON"));
    let read_as = |name, value, read| probe(name, value, parsed(read), true);
    let read = |name, value| read_as(name, value, value);
    let mistyped = |name, value| probe(name, value, Reading::Mistyped, false);

    let mut probes = match &member.value_type {
        ValueType::Scalar(Scalar::Integer) => vec![
            read_as("whole-float", "30.0", "30"),
            read_as("exponent", "3e1", "30"),
            read("zero", "0"),
            read("largest", "9007199254740991"),
            read("smallest", "-9007199254740991"),
            mistyped("too-large", "9007199254740993"),
            mistyped("too-small", "-9007199254740992"),
            mistyped("beyond-64-bits", "18446744073709551616"),
            mistyped("fraction", "30.5"),
            mistyped("text", r#""30""#),
            mistyped("boolean", "true"),
            probe("repeated", &format!("1,{key}:2"), parsed("2"), false),
        ],
        ValueType::Scalar(Scalar::Number) => {
            vec![read_as("exponent", "25e-2", "0.25"), mistyped("text", r#""1.5""#), mistyped("boolean", "true")]
        }
        ValueType::Scalar(Scalar::Boolean) => vec![read("false", "false"), mistyped("number", "1")],
        ValueType::Scalar(Scalar::Date) => vec![
            read("leap-day", r#""2028-02-29""#),
            mistyped("no-such-day", r#""2100-02-29""#),
            mistyped("line-break", r#""2027-03-01\n""#),
        ],
        ValueType::Scalar(Scalar::Timestamp) => vec![
            read("offset", r#""2027-03-01t09:30:00.123456789+01:00""#),
            mistyped("no-offset", r#""2027-03-01T09:30:00""#),
        ],
        ValueType::Scalar(Scalar::Uri) => vec![
            read("urn", r#""urn:example:a%20b""#),
            mistyped("relative", r#""/orders/42""#),
            mistyped("bad-escape", r#""https://example.com/100%""#),
        ],
        ValueType::Scalar(Scalar::Uuid) => vec![
            read("capitals", r#""8F14E45F-CEEA-467F-A0E6-3C2B1D5A9E77""#),
            mistyped("no-hyphens", r#""8f14e45fceea467fa0e63c2b1d5a9e77""#),
        ],
        ValueType::Scalar(Scalar::Money) => vec![
            read("smallest", r#"{"amount":"-9223372036854775808","currency":"USD"}"#),
            mistyped("too-large", r#"{"amount":"9223372036854775808","currency":"USD"}"#),
            mistyped("number", r#"{"amount":1999,"currency":"USD"}"#),
            mistyped("lower-case", r#"{"amount":"1999","currency":"usd"}"#),
            mistyped("third-member", r#"{"amount":"1999","currency":"USD","scale":3}"#),
        ],
        ValueType::Scalar(_) => vec![read("empty", r#""""#), mistyped("number", "30")],
        ValueType::Choice(_) => {
            let newer = r#""a value of a later release""#;
            vec![probe("newer", newer, parsed(newer), false), mistyped("number", "30")]
        }
        ValueType::List(_) | ValueType::Listing(_) => {
            vec![read("empty", "[]"), mistyped("null-item", "[null]"), mistyped("object", "{}")]
        }
        ValueType::Object(_) => vec![mistyped("list", "[]")],
    };
    probes.push(probe("null", "null", Reading::Absent, false));
    // Within an object, some languages keep the members that they do not know and some cannot.
    if member.required || !is_nested {
        let written = format!("\"{}_\":{sound}", member.name);
        let in_other_case = |letter: char| match letter.is_ascii_uppercase() {
            true => letter.to_ascii_lowercase(),
            false => letter.to_ascii_uppercase(),
        };
        let recased = format!("{}:{sound}", key.to_string().chars().map(in_other_case).collect::<String>());
        for (name, written) in [("absent", written), ("name-in-other-case", recased)] {
            probes.push(Probe { name, written, reading: Reading::Absent, conforms: !member.required });
        }
    }
    probes
}
