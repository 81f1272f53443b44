//! A type with each kind of member, beside serde_json and the type's own JSON Schema.

#![no_main]

use std::borrow::Cow;
use std::num::NonZeroU16;
use std::sync::LazyLock;

use hephkit::closed::{Extensions, FaultKind, ValidationError};
use hephkit::{Closed, Money, Problem};
use hephkit_fuzz::{Document, may_be_too_deep, rfc_8785};
use jsonschema::Validator;
use serde_json::Value;

#[derive(Debug, PartialEq, Closed)]
struct Order<'a> {
    id: u64,
    offset: Option<i64>,
    count: Option<NonZeroU16>,
    weight: Option<f64>,
    #[closed(range = 0.0..1.0)]
    share: Option<f64>,
    #[closed(rename = "a/b~c")]
    flag: Option<bool>,
    #[closed(length = 1..=8)]
    name: Option<Cow<'a, str>>,
    #[closed(nullable)]
    note: Option<Option<String>>,
    #[closed(length = ..=4, unique)]
    brands: Option<Vec<Brand>>,
    method: Option<Method>,
    extensions: Option<Extensions>,
}

#[derive(Debug, PartialEq, Eq, Hash, Closed)]
#[closed(rename_all = "snake_case")]
enum Brand {
    Visa,
    Amex,
}

#[derive(Debug, PartialEq, Closed)]
#[closed(tag = "kind", rename_all = "snake_case")]
enum Method {
    Cash,
    Card { brand: Brand, limit: Option<Money> },
    Split { parts: Vec<Method> },
}

static SCHEMA: LazyLock<Validator> = LazyLock::new(|| jsonschema::validator_for(&Order::json_schema()).unwrap());

libfuzzer_sys::fuzz_target!(|json: &[u8]| {
    let ours = Order::from_json(json);
    assert_eq!(serde_json::from_slice::<Order>(json).ok().as_ref(), ours.as_ref().ok(), "Deserialize differs");
    match &ours {
        Ok(order) => assert_eq!(Order::from_json(&serde_json::to_vec(order).unwrap()).as_ref(), Ok(order)),
        Err(error) => assert!(Document::read(&Problem::from(error.clone()).to_json()).is_some()),
    }

    let Some(document) = Document::read(json) else {
        return assert!(ours.is_err() || may_be_too_deep(json), "accepted what is not JSON");
    };
    assert!(!ours.as_ref().is_err_and(ValidationError::is_syntax), "{ours:?}");
    if document.repeats_a_name {
        return assert!(ours.is_err(), "accepted a repeated name");
    }
    if document.numbers().all(survives_a_double) {
        assert_eq!(ours.is_ok(), SCHEMA.is_valid(&document.value), "{ours:?}");
    }
    match ours {
        Ok(order) => assert_eq!(rfc_8785(&serde_json::to_value(order).unwrap()), rfc_8785(&document.value)),
        Err(error) => points_into(&error, &document.value),
    }
});

/// The schema validator judges the nearest double, and we judge the number as it is written.
fn survives_a_double(number: &str) -> bool {
    let (digits, exponent) = number.split_once(['e', 'E']).unwrap_or((number, ""));
    number.parse::<i64>().is_ok() || number.parse::<u64>().is_ok() || (digits.len() <= 15 && exponent.len() <= 3)
}

fn points_into(error: &ValidationError, document: &Value) {
    assert!(!error.faults().is_empty());
    for fault in error.faults() {
        assert_eq!(document.pointer(fault.pointer()).is_none(), fault.kind() == FaultKind::Missing, "{fault:?}");
    }
}
