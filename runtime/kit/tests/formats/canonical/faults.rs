use hephkit::canonical::ErrorKind::{IntegerTooLarge, LoneSurrogate, NotFinite, RepeatedName, Syntax, TooDeep};
use hephkit::canonical::{ErrorKind, Position, canonicalize};

use crate::problem_body;

fn fault(json: impl AsRef<[u8]>) -> (ErrorKind, usize) {
    let error = canonicalize(json.as_ref()).unwrap_err();
    (error.kind(), error.position().unwrap().offset)
}

#[test]
fn each_rejection_names_its_rule_and_its_offset() {
    assert_eq!(fault("[1, 9007199254740992]"), (IntegerTooLarge, 4));
    assert_eq!(fault("[-18446744073709551616]"), (IntegerTooLarge, 1));
    assert_eq!(fault("[ -1e999]"), (NotFinite, 2));
    assert_eq!(fault(r#"["ab\ud800"]"#), (LoneSurrogate, 4));
    assert_eq!(fault(r#"{"\udc00":1}"#), (LoneSurrogate, 2));
    assert_eq!(fault("[".repeat(129) + &"]".repeat(129)), (TooDeep, 128));
    assert_eq!(fault(r#"{"a":"#.repeat(1_000_000)), (TooDeep, 128 * 5));
    assert_eq!(fault("[1,]"), (Syntax, 3));
    assert_eq!(fault("1 1"), (Syntax, 2));
    assert_eq!(fault("1\0"), (Syntax, 1));
    assert_eq!(fault(""), (Syntax, 0));
    assert_eq!(fault(b"[\"a\xFF\"]"), (Syntax, 3));
    assert_eq!(fault(b"\"\xED\xA0\x80\""), (Syntax, 1));
}

#[test]
fn a_repeated_name_is_found_at_its_second_use() {
    assert_eq!(fault(r#"{"a":1,"\u0061":2}"#), (RepeatedName, 7));
    assert_eq!(fault(r#"[{ "z":{"z":1.0} , "b":[] , "z":2, "z":3 }]"#), (RepeatedName, 28));
    assert_eq!(fault(r#"{"":1,"":2}"#), (RepeatedName, 6));
    assert_eq!(fault(r#"{"exactly8":1,"exactly8!":1,"exactly8":2}"#), (RepeatedName, 28));
}

#[test]
fn a_position_counts_lines_and_characters() {
    let error = canonicalize("{\r\n  \"é\" 1\r\n}".as_bytes()).unwrap_err();
    assert_eq!(error.position(), Some(Position { offset: 10, line: 2, column: 7 }));
    assert_eq!(error.to_string(), "expected `:` at line 2, column 7");
}

#[test]
fn a_byte_order_mark_is_named() {
    let error = canonicalize(b"\xEF\xBB\xBF{}").unwrap_err();
    assert!(error.to_string().contains("byte order mark"), "{error}");
}

#[test]
fn the_problem_gives_the_place_and_quotes_nothing() {
    let body = problem_body(canonicalize(br#"{"a@example.com":1,"a@example.com":2}"#).unwrap_err());
    assert_eq!(body["code"], "HEPH-VAL-422");
    assert_eq!(body["detail"], "The JSON is refused: an object has two members of one name at line 1, column 20.");
}
