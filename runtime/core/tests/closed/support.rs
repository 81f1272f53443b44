use std::fmt::Debug;

use hephkit::closed::{ClosedOwned, ValidationError};
use serde::de::DeserializeOwned;

pub trait Subject: ClosedOwned + DeserializeOwned + Debug + PartialEq {}

impl<T: ClosedOwned + DeserializeOwned + Debug + PartialEq> Subject for T {}

/// Parses `json`, and holds that serde reads the same value and that it survives being written.
#[track_caller]
pub fn accept<T: Subject>(json: &str) -> T {
    let value = T::from_json(json).unwrap_or_else(|error| panic!("{json}: {error}"));
    assert_eq!(serde_json::from_str::<T>(json).unwrap(), value);
    assert_eq!(T::from_json(&write(&value)).unwrap(), value);
    value
}

/// The error for `json`, which serde must refuse too.
#[track_caller]
pub fn refuse<T: Subject>(json: &str) -> ValidationError {
    assert!(serde_json::from_str::<T>(json).is_err(), "serde accepted {json}");
    T::from_json(json).expect_err(json)
}

/// The faults of `json`, each as its kind and pointer.
#[track_caller]
pub fn faults<T: Subject>(json: &str) -> Vec<String> {
    let error = refuse::<T>(json);
    error.faults().iter().map(|fault| format!("{:?} {}", fault.kind(), fault.pointer()).trim().to_owned()).collect()
}

pub fn write(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).unwrap()
}
