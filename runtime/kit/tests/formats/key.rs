use hephkit::idempotency::{Key, KeyError, KeyPolicy};
use http::{HeaderMap, HeaderValue};

use crate::problem_body;

#[test]
fn exactly_the_visible_ascii_bytes_make_a_key() {
    for byte in 0..=u8::MAX {
        assert_eq!(Key::parse(&[b'a', byte, b'z']).is_ok(), (0x21..=0x7E).contains(&byte), "{byte:#04x}");
    }
}

#[test]
fn a_quoted_key_keeps_its_quotes() {
    assert_eq!(Key::parse(br#""abc""#).unwrap().as_str(), r#""abc""#);
    assert_eq!(Key::parse(br#""abc""#).unwrap().to_string(), r#""abc""#);
    assert_ne!(Key::parse(br#""abc""#), Key::parse(b"abc"));
}

#[test]
fn two_key_lines_are_refused_where_a_key_is_required_and_ignored_elsewhere() {
    let mut headers = HeaderMap::new();
    for _ in 0..2 {
        headers.append("idempotency-key", HeaderValue::from_static("same"));
    }
    assert_eq!(KeyPolicy::Required.key(headers.get_all("idempotency-key")), Err(KeyError::Repeated));
    assert_eq!(KeyPolicy::Optional.key(headers.get_all("idempotency-key")), Ok(None));

    let body = problem_body(KeyError::Repeated);
    assert_eq!(body["code"], "HEPH-IDEMP-400");
    assert_eq!(body["detail"], "A request may have only one Idempotency-Key header.");
}
