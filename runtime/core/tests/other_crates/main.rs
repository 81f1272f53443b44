//! The closed values that come from other crates. They need the features, so `.ci/checks/optional-features` runs them.
#![allow(missing_docs)]

mod times;
mod values;

use hephkit::Closed;
use hephkit::closed::{ClosedValue, Value};

/// Generic, so that each type is also seen to be written in its closed form as a parameter.
#[derive(Debug, Closed)]
struct Wrapper<T>(T);

/// What `text` is written as once it has been read as a `T`, or else why it was refused.
fn rewritten<T: for<'a> ClosedValue<'a>>(text: &str) -> Result<String, String> {
    let json = Value::from(text).to_string();
    let value = Wrapper::<T>::from_json(&json).map_err(|error| error.faults()[0].detail().to_owned())?;
    let written = serde_json::to_value(&value).unwrap();
    assert!(Wrapper::<T>::from_json(&written.to_string()).is_ok(), "{written} is refused");
    Ok(written.as_str().unwrap().to_owned())
}

fn format_of<T: for<'a> ClosedValue<'a>>() -> Value {
    Wrapper::<T>::json_schema()["format"].clone()
}

#[test]
#[rustversion::attr(not(stable(1.95)), ignore = "needs the compiler that the expected messages came from")]
fn from_str_is_refused_on_the_types_of_chrono_that_it_would_write_wrongly() {
    trybuild::TestCases::new().compile_fail("tests/other_crates/refused/*.rs");
}
