//! Against serde_json for what is JSON, and against an RFC 8785 crate for what is written.

use hephkit::canonical::{ErrorKind, canonicalize, to_vec};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::Value;

use super::canonical;
use crate::seeded;

/// A value, and one of the many ways to write it. Each number's value comes from the standard library, whose parsing
/// is exact, as serde_json's is not by default.
type Document = (Value, String);

/// Characters on both sides of each boundary of escaping, of UTF-8 and of UTF-16 order.
const AWKWARD: &str = "\0\u{1}\u{8}\t\n\u{b}\u{c}\r\u{1f} !\"#/[\\]abu\
    \u{7f}\u{80}é\u{2028}\u{d7ff}\u{e000}\u{fb33}\u{ffff}\u{10000}😀\u{10ffff}";

fn string() -> impl Strategy<Value = (String, String)> {
    let prefix = select(vec!["", "", "", "seven_7", "eight__8", "a_prefix_of_17_by", r"\\\\\\\\\"]);
    let characters = prop::collection::vec((select(AWKWARD.chars().collect::<Vec<_>>()), 0..4), 0..4);
    (prefix, characters).prop_map(|(prefix, characters)| {
        let mut value = prefix.to_owned();
        let mut written = format!("\"{}", prefix.replace('\\', r"\\"));
        for (character, style) in characters {
            value.push(character);
            let units = character.encode_utf16(&mut [0; 2]).to_vec();
            match style {
                0 => written.extend(units.iter().map(|unit| format!("\\u{unit:04x}"))),
                1 => written.extend(units.iter().map(|unit| format!("\\u{unit:04X}"))),
                2 if character == '/' => written.push_str(r"\/"),
                _ => {
                    let quoted = serde_json::to_string(&character).unwrap();
                    written.push_str(&quoted[1..quoted.len() - 1]);
                }
            }
        }
        (value, written + "\"")
    })
}

fn number() -> impl Strategy<Value = Document> {
    prop_oneof![
        "-?(0|[1-9][0-9]{0,14})",
        r"-?(0|[1-9][0-9]{0,17})\.0{0,8}[0-9]{1,17}0{0,3}",
        r"-?[0-9](\.[0-9]{1,17})?[eE][-+]?0?[0-2]?[0-9]",
        r"-?[1-9][0-9]{1,3}(\.[0-9]{1,3})?e-?[0-9]{1,2}",
        any::<u64>().prop_map(f64::from_bits).prop_filter("finite", |x| x.is_finite()).prop_map(|x| format!("{x:e}")),
    ]
    .prop_map(|literal| (literal.parse::<f64>().unwrap().into(), literal))
}

fn document() -> impl Strategy<Value = Document> {
    let long = (0..1500_usize).prop_map(|length| Value::from("x".repeat(length)));
    let word = any::<Option<bool>>().prop_map(Value::from);
    let leaf = prop_oneof![
        4 => number(),
        4 => string().prop_map(|(value, written)| (value.into(), written)),
        1 => prop_oneof![long, word].prop_map(|value| (value.clone(), value.to_string())),
    ];
    let space = || select(vec!["", "", "", " ", "\r\n\t "]);
    leaf.prop_recursive(5, 64, 8, move |inner| {
        let array = (prop::collection::vec(inner.clone(), 0..6), space()).prop_map(|(items, gap)| {
            let (values, texts): (Vec<_>, Vec<_>) = items.into_iter().unzip();
            (values.into(), format!("{gap}[{gap}{}{gap}]{gap}", texts.join(&format!("{gap},{gap}"))))
        });
        let object = (prop::collection::vec((string(), inner), 0..10), space()).prop_map(|(members, gap)| {
            let mut map = serde_json::Map::new();
            let mut texts = Vec::new();
            for ((name, written_name), (value, written)) in members {
                if !map.contains_key(&name) {
                    map.insert(name, value);
                    texts.push(format!("{gap}{written_name}{gap}:{gap}{written}{gap}"));
                }
            }
            (map.into(), format!("{{{gap}{}}}", texts.join(",")))
        });
        prop_oneof![1 => array, 2 => object]
    })
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn documents_come_out_as_an_rfc_8785_crate_writes_them((value, written) in document()) {
        let expected = serde_json_canonicalizer::to_string(&value).unwrap();
        prop_assert_eq!(&canonical(&written), &expected);
        prop_assert_eq!(String::from_utf8(to_vec(&value).unwrap()).unwrap(), expected);
    }

    #[test]
    fn damaged_documents_are_json_exactly_when_serde_json_says_so(
        (_, written) in document(),
        damage in prop::collection::vec((any::<Index>(), select(&b"\"\\,:[]{}-+.0eEu \0\n\xC3\xFF"[..]), 0..3), 12),
    ) {
        for (place, byte, how) in damage {
            let mut bytes = written.clone().into_bytes();
            let at = place.index(bytes.len());
            match how {
                0 => bytes[at] = byte,
                1 => bytes.insert(at, byte),
                _ => drop(bytes.remove(at)),
            }
            let is_json = serde_json::from_slice::<Value>(&bytes).is_ok();
            match canonicalize(&bytes).map_err(|error| error.kind()) {
                Ok(_) => prop_assert!(is_json, "accepted {}", bytes.escape_ascii()),
                Err(ErrorKind::Syntax | ErrorKind::LoneSurrogate) => {
                    prop_assert!(!is_json, "refused {}", bytes.escape_ascii());
                }
                // Rules that 4.3 adds to the syntax.
                Err(_) => {}
            }
        }
    }
}

#[test]
fn names_are_ordered_by_any_one_character_at_any_place() {
    for prefix in (0..=9).flat_map(|length| ["a", "b"].map(|letter| letter.repeat(length))) {
        let characters = ('\0'..='\u{7f}').chain(AWKWARD.chars());
        let names = characters.flat_map(|character| ["", "bbbbbbbb"].map(|rest| format!("{prefix}{character}{rest}")));
        let object = Value::from_iter(names.map(|name| (name, 0)));
        let expected = serde_json_canonicalizer::to_string(&object).unwrap();
        assert_eq!(canonical(&object.to_string()), expected);
    }
}

/// A literal at the very end of the input takes a slower path than one that is followed by more text, so both are tried.
#[track_caller]
fn assert_written_as_ecmascript_does(literal: &str) {
    let double: f64 = literal.parse().unwrap();
    if double.is_finite() {
        let expected = serde_json_canonicalizer::to_string(&double).unwrap();
        assert_eq!(
            canonical(&format!("[{literal},        {literal}]")),
            format!("[{expected},{expected}]"),
            "{literal}"
        );
    }
}

/// `double` to 16 and to 17 digits, and the decimals on either side of those: which of them are the shortest text of a
/// double is the hardest thing to tell.
fn assert_near_misses_are_written_as_ecmascript_does(double: f64) {
    for text in [format!("{double:.15e}"), format!("{double:.16e}")] {
        let (mantissa, power) = text.split_once('e').unwrap();
        let digits: u64 = mantissa.replace('.', "").parse().unwrap();
        for digits in (digits - 2..=digits + 2).map(|digits| digits.to_string()) {
            assert_written_as_ecmascript_does(&format!("{}.{}e{power}", &digits[..1], &digits[1..]));
            match power.parse::<isize>().unwrap() {
                power @ -8..0 => {
                    assert_written_as_ecmascript_does(&format!("0.{}{digits}", "0".repeat(!power as usize)))
                }
                power @ 0..14 => {
                    let (whole, fraction) = digits.split_at(power as usize + 1);
                    assert_written_as_ecmascript_does(&format!("-{whole}.{fraction}"));
                }
                _ => {}
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn numbers_come_out_as_ecmascript_writes_them((_, literal) in number()) {
        assert_written_as_ecmascript_does(&literal);
    }

    #[test]
    fn long_decimals_are_kept_only_when_they_are_the_shortest_text_of_their_double(
        bits in prop_oneof![1..f64::MAX.to_bits(), 1e-8_f64.to_bits()..1e22_f64.to_bits()],
    ) {
        assert_near_misses_are_written_as_ecmascript_does(f64::from_bits(bits));
    }
}

#[test]
fn numbers_around_every_power_of_two_and_of_ten_come_out_as_ecmascript_writes_them() {
    let twos = (1..2047).map(|exponent| f64::from_bits(exponent << 52));
    let tens = (-323..=308).map(|power| format!("1e{power}").parse().unwrap());
    twos.chain(tens).for_each(assert_near_misses_are_written_as_ecmascript_does);
}
