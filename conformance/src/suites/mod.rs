//! The operation behind each suite. docs/reference/vectors.md describes their inputs and outcomes.

mod errors;
mod hashing;
mod idempotency;
mod money;
mod signatures;

use hephkit::Problem;
use serde::Deserialize;
use serde_json::{Value, json};

pub type Operation = fn(&Value) -> Outcome;
type Outcome = Result<Value, Stop>;

const SUITES: &[(&str, Operation)] = &[
    ("errors.parse", errors::parse),
    ("errors.problem", errors::problem),
    ("hashing.content", hashing::content),
    ("hashing.jcs", hashing::jcs),
    ("idempotency.fingerprint", idempotency::fingerprint),
    ("idempotency.key", idempotency::key),
    ("money.allocate", money::allocate),
    ("money.arith", money::arith),
    ("money.compare", money::compare),
    ("money.currency", money::currency),
    ("money.format", money::format),
    ("money.parse", money::parse),
    ("signatures.sign", signatures::sign),
    ("signatures.verify", signatures::verify),
];

/// Why an operation has no result.
pub enum Stop {
    /// hephkit refused, which a case may expect.
    Refused(Problem),
    /// The case itself is wrong, so it fails whatever it expects.
    BadInput(String),
}

impl<E: Into<Problem>> From<E> for Stop {
    fn from(error: E) -> Self {
        Self::Refused(error.into())
    }
}

impl Stop {
    fn bad_input(why: impl ToString) -> Self {
        Self::BadInput(why.to_string())
    }
}

pub fn names() -> impl Iterator<Item = &'static str> {
    SUITES.iter().map(|&(name, _)| name)
}

pub fn find(suite: &str) -> Option<Operation> {
    SUITES.iter().find_map(|&(name, operation)| (name == suite).then_some(operation))
}

/// The part of a case's `expect` that a library answers. `conforms` is the verdict of `hephgen audit`.
pub fn expectation(suite: &str, expect: &Value) -> Value {
    let mut expect = expect.clone();
    if let ("errors.parse", Some(members)) = (suite, expect.as_object_mut()) {
        members.remove("conforms");
    }
    expect
}

/// What to hold against a case's `expect`, or why its input cannot be run.
pub fn outcome(operation: Operation, input: &Value) -> Result<Value, String> {
    match operation(input) {
        Ok(success) => Ok(success),
        Err(Stop::Refused(problem)) => Ok(refusal(&problem)),
        Err(Stop::BadInput(why)) => Err(why),
    }
}

/// The outcome of `hashing.jcs` for bytes that come from a file of their own.
pub fn canonical_outcome(json: &[u8]) -> Value {
    hashing::canonical(json).unwrap_or_else(|problem| refusal(&problem))
}

fn refusal(problem: &Problem) -> Value {
    json!({ "error": problem.code() })
}

fn read<'a, T: Deserialize<'a>>(input: &'a Value) -> Result<T, Stop> {
    T::deserialize(input).map_err(Stop::bad_input)
}
