use std::borrow::Cow;
use std::net::Ipv4Addr;

use hephkit::Closed;

use crate::support::{accept, faults, refuse, write};

#[derive(Debug, PartialEq, Closed)]
struct Order {
    id: u32,
    note: Option<String>,
    lines: Vec<Line>,
}

#[derive(Debug, PartialEq, Closed)]
struct Line {
    sku: String,
    gift_wrapped: bool,
}

#[test]
fn members_may_come_in_any_order_and_spacing() {
    let expected = Order { id: 7, note: None, lines: vec![Line { sku: "a".into(), gift_wrapped: true }] };
    assert_eq!(accept::<Order>(r#"{"id":7,"lines":[{"sku":"a","gift_wrapped":true}]}"#), expected);
    let loose = " {\r\n\t\"lines\" : [ { \"gift_wrapped\" : true , \"s\\u006bu\" : \"a\" } ] , \"id\" : 7 }\n";
    assert_eq!(accept::<Order>(loose), expected);
}

#[test]
fn every_offending_member_is_listed() {
    let json = r#"{"id":"7","x":{"y":1},"lines":[{"sku":"a","gift_wrapped":true},{"sku":1},3],"note":"a","note":"b"}"#;
    assert_eq!(
        faults::<Order>(json),
        [
            "Invalid /id",
            "Unknown /x",
            "Invalid /lines/1/sku",
            "Missing /lines/1/gift_wrapped",
            "Invalid /lines/2",
            "Repeated /note"
        ]
    );
}

#[test]
fn a_name_that_only_resembles_a_member_is_unknown() {
    for name in ["sk", "skus", "Sku", "gift_wra", "gift_wrappe", "gift_wrappeD", "gift_wrappedd", ""] {
        let json = format!(r#"{{"{name}":true,"sku":"a","gift_wrapped":true}}"#);
        assert_eq!(faults::<Line>(&json), [format!("Unknown /{name}")]);
    }
}

#[test]
fn a_repeat_is_found_behind_an_escape() {
    assert_eq!(faults::<Order>(r#"{"id":1,"\u0069d":1,"lines":[]}"#), ["Repeated /id"]);
}

#[test]
fn an_array_is_no_object_at_the_top_or_nested() {
    assert_eq!(faults::<Line>(r#"["a",true]"#), ["Invalid"]);
    assert_eq!(faults::<Order>(r#"{"id":1,"lines":[["a",true]]}"#), ["Invalid /lines/0"]);
}

#[test]
fn an_optional_member_refuses_null_and_is_left_out() {
    assert_eq!(faults::<Order>(r#"{"id":1,"lines":[],"note":null}"#), ["Invalid /note"]);
    assert_eq!(write(&Order { id: 1, note: None, lines: vec![] }), r#"{"id":1,"lines":[]}"#);
}

#[test]
fn nullable_members_keep_as_much_as_their_type_can() {
    #[derive(Debug, PartialEq, Closed)]
    struct Patch {
        #[closed(nullable)]
        loose: Option<u8>,
        #[closed(nullable, required)]
        present: Option<u8>,
        #[closed(nullable, range = 1..)]
        exact: Option<Option<u8>>,
    }
    let nulls = accept::<Patch>(r#"{"loose":null,"present":null,"exact":null}"#);
    assert_eq!(nulls, Patch { loose: None, present: None, exact: Some(None) });
    assert_eq!(write(&nulls), r#"{"present":null,"exact":null}"#);
    assert_eq!(accept::<Patch>(r#"{"present":1}"#), Patch { loose: None, present: Some(1), exact: None });
    assert_eq!(faults::<Patch>(r#"{"exact":0}"#), ["Invalid /exact", "Missing /present"]);
}

#[test]
fn a_default_stands_in_for_absence_but_not_for_null() {
    #[derive(Debug, PartialEq, Closed)]
    struct Page {
        #[closed(default)]
        offset: u32,
        #[closed(default = Self::usual_size)]
        size: u32,
    }
    impl Page {
        fn usual_size() -> u32 {
            20
        }
    }
    assert_eq!(accept::<Page>("{}"), Page { offset: 0, size: 20 });
    assert_eq!(faults::<Page>(r#"{"size":null}"#), ["Invalid /size"]);
}

#[test]
fn a_foreign_type_is_read_from_text_and_may_be_absent() {
    #[derive(Debug, PartialEq, Closed)]
    struct Route {
        #[closed(from_str)]
        to: Ipv4Addr,
        #[closed(from_str)]
        via: Option<Ipv4Addr>,
        #[closed(from_str, nullable)]
        backup: Option<Option<Ipv4Addr>>,
    }
    let json = r#"{"to":"192.0.2.1","backup":null}"#;
    assert_eq!(write(&accept::<Route>(json)), json);
    let error = refuse::<Route>(r#"{"to":"192.0.2","via":null}"#);
    assert_eq!(error.to_string(), "/to is not in the expected format; /via must be a string");
}

#[test]
fn renames_apply_in_both_directions() {
    #[derive(Debug, PartialEq, Closed)]
    #[closed(rename_all = "camelCase")]
    struct Guest {
        first_name: String,
        #[closed(rename = "né/e~")]
        birth_name: String,
    }
    let json = r#"{"firstName":"a","né/e~":"b"}"#;
    assert_eq!(write(&accept::<Guest>(json)), json);
    assert_eq!(
        faults::<Guest>(r#"{"first_name":"a"}"#),
        ["Unknown /first_name", "Missing /firstName", "Missing /né~1e~0"]
    );
}

#[test]
fn every_case_gives_the_names_that_serde_gives() {
    macro_rules! compare {
        ($($case:literal)*) => {$({
            #[derive(Closed, Default)]
            #[closed(rename_all = $case)]
            struct Ours { a_b2_cd: u8, _x: u8 }
            #[derive(serde::Serialize, Default)]
            #[serde(rename_all = $case)]
            struct Theirs { a_b2_cd: u8, _x: u8 }
            #[derive(Closed)]
            #[closed(rename_all = $case)]
            enum OurEnum { Not2HTTPReady }
            #[derive(serde::Serialize)]
            #[serde(rename_all = $case)]
            enum TheirEnum { Not2HTTPReady }
            assert_eq!(
                write(&(Ours::default(), OurEnum::Not2HTTPReady)),
                write(&(Theirs::default(), TheirEnum::Not2HTTPReady)),
            );
        })*};
    }
    compare!("lowercase" "UPPERCASE" "PascalCase" "camelCase" "snake_case" "kebab-case");
    compare!("SCREAMING_SNAKE_CASE" "SCREAMING-KEBAB-CASE");
}

#[test]
fn text_is_borrowed_unless_it_has_an_escape() {
    #[derive(Debug, Closed)]
    struct Words<'a> {
        words: Vec<Cow<'a, str>>,
    }
    let json = r#"{"words":["plain","a\tb \ud83d\ude00"]}"#;
    for parsed in [Words::from_json(json).unwrap(), serde_json::from_str(json).unwrap()] {
        assert!(matches!(&parsed.words[..], [Cow::Borrowed("plain"), Cow::Owned(text)] if text == "a\tb 😀"));
    }
}

#[test]
fn a_generic_type_is_as_closed_as_its_argument() {
    #[derive(Debug, PartialEq, Closed)]
    struct Batch<T: PartialEq, const N: usize = 2>
    where
        T: std::fmt::Debug,
    {
        #[closed(length = ..=N)]
        items: Vec<T>,
    }
    assert_eq!(accept::<Batch<u8>>(r#"{"items":[1,2]}"#).items, [1, 2]);
    assert_eq!(faults::<Batch<u8>>(r#"{"items":[1,2,3]}"#), ["Invalid /items"]);
    assert_eq!(faults::<Batch<Line>>(r#"{"items":[{"sku":"a","gift_wrapped":true,"x":1}]}"#), ["Unknown /items/0/x"]);
}

#[test]
fn a_struct_without_fields_is_the_empty_object() {
    #[derive(Debug, PartialEq, Closed)]
    struct Ping;
    assert_eq!(write(&accept::<Ping>("{ }")), "{}");
    assert_eq!(faults::<Ping>("null"), ["Invalid"]);
    assert_eq!(refuse::<Ping>(r#"{"a":1}"#).to_string(), "/a is not allowed: the object has no members");
}

#[test]
fn a_list_of_closed_values_is_a_document() {
    assert_eq!(faults::<Vec<Line>>(r#"[{"sku":"a","gift_wrapped":1}]"#), ["Invalid /0/gift_wrapped"]);
}

#[test]
fn a_name_that_differs_in_any_one_byte_is_unknown() {
    #[derive(Debug, PartialEq, Closed)]
    struct Lengths {
        exactly8: Option<u8>,
        sixteen_letters_: Option<u8>,
        twenty_three_characters: Option<u8>,
        a_name_that_fills_more_than_four_words: Option<u8>,
    }
    for name in ["exactly8", "sixteen_letters_", "twenty_three_characters", "a_name_that_fills_more_than_four_words"] {
        accept::<Lengths>(&format!(r#"{{"{name}":1}}"#));
        for index in 0..=name.len() {
            let other = format!("{}X{}", &name[..index], name.get(index + 1..).unwrap_or_default());
            assert_eq!(faults::<Lengths>(&format!(r#"{{"{other}":1}}"#)), [format!("Unknown /{other}")]);
        }
    }
}
