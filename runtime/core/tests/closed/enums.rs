use std::borrow::Cow;

use hephkit::Closed;

use crate::support::{accept, faults, refuse, write};

#[derive(Debug, PartialEq, Closed)]
#[closed(rename_all = "snake_case")]
enum Speed {
    NextDay,
    #[closed(rename = "std")]
    Standard,
}

#[derive(Debug, PartialEq, Closed)]
#[closed(tag = "kind", rename_all = "snake_case")]
enum Method {
    Cash,
    #[closed(rename_all = "camelCase")]
    Card {
        last_four: String,
        holder: Option<String>,
    },
    Transfer(Box<Account>),
}

#[derive(Debug, PartialEq, Closed)]
struct Account {
    iban: String,
}

#[test]
fn a_string_enum_accepts_only_its_names_and_lists_them() {
    assert_eq!(accept::<Vec<Speed>>(r#"["next_day","\u0073td"]"#), [Speed::NextDay, Speed::Standard]);
    for json in [r#""NextDay""#, "0", r#"{"next_day":null}"#] {
        assert_eq!(refuse::<Speed>(json).to_string(), "the document must be one of `next_day`, `std`");
    }
}

#[test]
fn the_tag_may_stand_anywhere_and_is_written_first() {
    let card = accept::<Method>(r#"{"lastFour":"4242","kind":"card","holder":"A"}"#);
    assert_eq!(write(&card), r#"{"kind":"card","lastFour":"4242","holder":"A"}"#);
    assert_eq!(write(&accept::<Method>(r#"{"iban":"X","kind":"transfer"}"#)), r#"{"kind":"transfer","iban":"X"}"#);
    assert_eq!(accept::<Method>(r#"{"kind":"cash"}"#), Method::Cash);
}

#[test]
fn each_variant_is_closed() {
    assert_eq!(faults::<Method>(r#"{"kind":"cash","iban":"X"}"#), ["Unknown /iban"]);
    assert_eq!(faults::<Method>(r#"{"iban":"X","kind":"card"}"#), ["Unknown /iban", "Missing /lastFour"]);
    assert_eq!(faults::<Method>(r#"{"kind":"transfer","iban":"X","holder":"A"}"#), ["Unknown /holder"]);
    assert_eq!(faults::<Account>(r#"{"kind":"transfer","iban":"X"}"#), ["Unknown /kind"]);
}

#[test]
fn a_faulty_tag_is_named_and_reading_goes_on() {
    let json = r#"[{"a":1},{"kind":"gold","a":1},{"kind":0},{"kind":"cash","kind":"cash"},["cash"],"cash"]"#;
    assert_eq!(
        faults::<Vec<Method>>(json),
        ["Missing /0/kind", "Invalid /1/kind", "Invalid /2/kind", "Repeated /3/kind", "Invalid /4", "Invalid /5"]
    );
}

#[test]
fn a_tagged_enum_can_be_generic_and_borrow() {
    #[derive(Debug, PartialEq, Closed)]
    struct Note<'a> {
        text: Cow<'a, str>,
    }
    #[derive(Debug, PartialEq, Closed)]
    #[closed(tag = "is")]
    enum Reply<'a, T> {
        Value { value: T },
        Note(Note<'a>),
    }
    let replies = Vec::<Reply<u8>>::from_json(r#"[{"is":"Value","value":1},{"is":"Note","text":"a"}]"#).unwrap();
    assert_eq!(replies, [Reply::Value { value: 1 }, Reply::Note(Note { text: "a".into() })]);
}
