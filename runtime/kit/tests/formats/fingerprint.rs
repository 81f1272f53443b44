use hephkit::canonical::ContentHash;
use hephkit::idempotency::Fingerprint;

fn text(content_type: &[u8], body: &[u8]) -> String {
    String::from_utf8(Fingerprint::canonical_request("PUT", "/", Some(content_type), body).unwrap()).unwrap()
}

#[test]
fn a_body_and_a_content_type_need_not_be_utf_8() {
    let hash = ContentHash::of_bytes(b"\xFF\x00");
    assert_eq!(text(b"image/\xFF", b"\xFF\x00"), format!(r#"{{"body":"{hash}","method":"PUT","path":"/"}}"#));
    assert_eq!(text(b"application/json; name=\xFF", b"1.0"), r#"{"body":1,"method":"PUT","path":"/"}"#);
}

#[test]
fn a_long_body_is_ordered_inside_its_wrapper() {
    let long = "x".repeat(5000);
    let text = text(b"application/json", format!(r#"{{"b":"{long}","a":1}}"#).as_bytes());
    assert_eq!(text, format!(r#"{{"body":{{"a":1,"b":"{long}"}},"method":"PUT","path":"/"}}"#));
}

#[test]
fn a_fault_is_placed_in_the_body_and_not_in_the_wrapper() {
    let error = Fingerprint::of("PUT", "/", Some(b"application/json"), br#"{"a":1,"a":2}"#).unwrap_err();
    assert_eq!(error.position().unwrap().offset, 7);
}

#[test]
fn a_fingerprint_survives_storage_as_text_or_as_bytes() {
    let fingerprint = Fingerprint::of("GET", "/", None, b"").unwrap();
    assert_eq!(fingerprint.to_string().parse(), Ok(fingerprint));
    assert_eq!(Fingerprint::from_digest(*fingerprint.digest()), fingerprint);
}
