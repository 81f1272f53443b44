//! Canonical JSON, beside serde_json and serde_json_canonicalizer.

#![no_main]

use hephkit::canonical::{canonicalize, to_vec};
use hephkit_fuzz::{Document, may_be_too_deep};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    agrees_with_the_peer(input);

    // Mutated text seldom spells a number close to a double, which is where the short cuts could go wrong.
    if let Some(double) = input.last_chunk().map(|bytes| f64::from_le_bytes(*bytes)).filter(|it| it.is_finite()) {
        agrees_with_the_peer(format!("[{double:?},{double:.14e},{double:.15e},{double:.16e}]").as_bytes());
    }
});

fn agrees_with_the_peer(json: &[u8]) {
    let ours = canonicalize(json).map(|canonical| String::from_utf8(canonical).unwrap());
    if let Err(error) = &ours {
        assert!(error.position().unwrap().offset <= json.len());
    }
    let Some(document) = Document::read(json) else {
        return assert!(ours.is_err() || may_be_too_deep(json), "accepted what is not JSON");
    };
    assert_eq!(ours.as_ref().ok(), document.canonical().as_ref(), "{ours:?}");
    if let Ok(canonical) = ours {
        assert_eq!(to_vec(&document.value).unwrap(), canonical.as_bytes(), "a value and its text differ");
    }
}
