//! HOS events beside their JSON Schema and jiff, and round trips of events, manifests and situations.

#![no_main]

use std::sync::LazyLock;

use hephkit_fuzz::{Document, may_be_too_deep, rfc_8785};
use hephkit_hos::data::Timestamp;
use hephkit_hos::stream::{Line, StreamCheck, same_content};
use hephkit_hos::{Event, Fault, Manifest, Situation, validate};
use jsonschema::Validator;
use serde_json::Value;

static SCHEMA: LazyLock<Validator> = LazyLock::new(|| {
    let schema = serde_json::from_str(include_str!("../../generated/schemas/events/event.schema.json")).unwrap();
    jsonschema::options().should_validate_formats(true).build(&schema).unwrap()
});

libfuzzer_sys::fuzz_target!(|json: &[u8]| {
    let event = Event::from_json(json);
    let manifest = Manifest::from_json(json);
    let situation = Situation::from_json(json);
    let validation = validate(json);
    let mut stream = StreamCheck::new();
    let streamed = stream.line(&Line { number: 1, json: Ok(json) }, &mut Vec::new());
    if may_be_too_deep(json) {
        return;
    }
    let is_valid = event.is_ok() || manifest.is_ok() || situation.is_ok();
    assert_eq!(validation.valid, is_valid, "{validation:?}");
    assert_eq!(streamed.as_ref(), event.as_ref().ok());

    let Some(Document { value, .. }) = Document::read(json).filter(|document| !document.repeats_a_name) else {
        return assert!(!is_valid, "accepted a repeated name, or what is not JSON");
    };
    if let Ok(manifest) = manifest {
        assert_eq!(Manifest::from_json(&serde_json::to_vec(&manifest).unwrap()), Ok(manifest));
    }
    if let Ok(situation) = situation {
        assert_eq!(Situation::from_json(&situation.to_json()), Ok(situation));
    }
    match event {
        Ok(event) => {
            SCHEMA.validate(&value).unwrap();
            loses_nothing(&event, json, &value);
            agrees_with_jiff(&event.envelope().time);
        }
        Err(invalid) => {
            let is_stricter = invalid.faults().iter().all(|fault| is_stricter_than_the_schema(fault, &value));
            assert!(is_stricter || !SCHEMA.is_valid(&value), "{invalid}");
        }
    }
});

fn loses_nothing(event: &Event, json: &[u8], value: &Value) {
    let written = event.to_json();
    assert_eq!(Event::from_json(&written).as_ref(), Ok(event));

    // An empty `extensions` is not written back.
    if !rfc_8785(value).contains(r#""extensions":{}"#) {
        assert_eq!(rfc_8785(&Document::read(&written).unwrap().value), rfc_8785(value));
        assert!(same_content(json, &written));
    }
}

/// jiff refuses more than nine digits of a fraction, and the last day of the year 9999.
fn agrees_with_jiff(time: &Timestamp) {
    if let Ok(expected) = time.as_str().parse::<jiff::Timestamp>() {
        assert_eq!(i128::from(time.instant().unix_seconds()), expected.as_nanosecond().div_euclid(1_000_000_000));
    }
}

/// The rules that docs/hos/events-in-rust.md lists as stricter than the schemas.
fn is_stricter_than_the_schema(fault: &Fault, event: &Value) -> bool {
    let is_structured = event.pointer(&fault.path).is_some_and(|value| value.is_array() || value.is_object());
    ["/hospropertytimezone", "/hosmanifestversion"].contains(&fault.path.as_str())
        || (is_structured && fault.path.rfind('/') == Some(0) && fault.path != "/data")
        || fault.message.contains("changed_fields")
}
