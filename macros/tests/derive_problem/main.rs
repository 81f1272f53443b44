//! `#[derive(Problem)]`: what it sends, what it keeps for the log, and what it refuses to compile.

mod catalogues;
mod cause;
mod detail;
mod hygiene;
mod members;
mod registry;

use serde_json::Value;

fn body(error: impl Into<hephkit::Problem>) -> Value {
    serde_json::to_value(error.into()).unwrap()
}

#[test]
#[rustversion::attr(not(stable(1.95)), ignore = "needs the compiler that the expected messages came from")]
fn each_mistake_is_refused_at_the_users_own_token() {
    trybuild::TestCases::new().compile_fail("tests/derive_problem/ui/*.rs");
}
