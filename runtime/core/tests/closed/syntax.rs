use hephkit::Closed;
use hephkit::closed::Extensions;
use serde::de::IgnoredAny;

use crate::support::refuse;

#[derive(Debug, PartialEq, Closed)]
#[closed(tag = "t")]
enum Document {
    A { text: String, numbers: Vec<f64>, flag: bool, extensions: Extensions },
}

const VALID: &str = r#"{"text":"é\n\u00e9","numbers":[0,-1.5e+2],"t":"A","flag":true,"extensions":{"a.b":{"c":null}}}"#;

#[test]
fn text_that_is_not_json_gives_one_fault_with_its_place_and_cause() {
    for (json, cause) in [
        ("", "the text ends too soon at line 1, column 1"),
        ("\u{feff}{}", "the text starts with a byte order mark at line 1, column 1"),
        ("{\n  \"é\": 1,\n}", "expected a member name in double quotes at line 3, column 1"),
        (r#"{"é" 1}"#, "expected `:` at line 1, column 6"),
        ("[1 2]", "expected `,` or `]` at line 1, column 4"),
        ("[1,]", "expected a value at line 1, column 4"),
        ("[01]", "a number is malformed at line 1, column 2"),
        (r#""\ud800""#, "a string has half of a surrogate pair at line 1, column 2"),
        (r#""\x""#, "a string has an invalid escape at line 1, column 2"),
        ("\"\t\"", "a control character in a string is not escaped at line 1, column 2"),
        (&format!("{VALID}\n{VALID}"), "more text follows the value at line 2, column 1"),
    ] {
        let error = refuse::<Document>(json);
        assert!(error.is_syntax());
        assert_eq!(error.to_string(), format!("the document cannot be read as JSON: {cause}"));
    }
}

#[test]
fn other_encodings_are_named() {
    let error = Document::from_json(b"{\"text\":\"caf\xe9\"}").unwrap_err();
    assert!(error.to_string().ends_with("the text is not UTF-8 at line 1, column 13"), "{error}");
}

#[test]
fn serde_json_agrees_on_the_syntax_of_every_small_change() {
    let valid = VALID.as_bytes();
    assert!(Document::from_json(valid).is_ok());
    for at in 0..valid.len() {
        let (before, after) = valid.split_at(at);
        let mut changes = vec![before.to_vec(), [before, &after[1..]].concat()];
        for byte in *b"{}[],:\"\\ 0-.enx\x1f\x7f\xff" {
            changes.extend([[before, &[byte], after].concat(), [before, &[byte], &after[1..]].concat()]);
        }
        for json in changes {
            let is_json = str::from_utf8(&json).is_ok_and(|json| serde_json::from_str::<IgnoredAny>(json).is_ok());
            let not_json = Document::from_json(&json).is_err_and(|error| error.is_syntax());
            assert_ne!(is_json, not_json, "{}", json.escape_ascii());
        }
    }
}

#[test]
fn a_string_ends_where_it_should_at_every_length() {
    #[derive(Debug, PartialEq, Closed)]
    struct Text(String);
    for length in 0..140 {
        for special in ["", "\"", "\\", "\n", "é", "#!]"] {
            let text = format!("{}{special}{}", "a".repeat(length), "b".repeat(length % 50));
            assert_eq!(Text::from_json(&serde_json::to_string(&text).unwrap()).unwrap().0, text);
        }
        assert!(Text::from_json(&format!("\"{}\u{1f}{}\"", "a".repeat(length), "b".repeat(40))).is_err());
    }
}
