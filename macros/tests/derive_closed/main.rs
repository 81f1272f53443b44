//! `#[derive(Closed)]`, as its users meet it.
#![allow(missing_docs)]

mod collections;
mod constraints;
mod enums;
mod extensions;
mod field_options;
mod hygiene;
mod limits;
mod numbers;
mod objects;
mod parameters;
mod problems;
mod reader;
mod serde_bridge;
mod support;
mod syntax;
mod tolerant;

#[test]
#[rustversion::attr(not(stable(1.95)), ignore = "needs the compiler that the expected messages came from")]
fn each_mistake_is_refused_at_its_own_token() {
    trybuild::TestCases::new().compile_fail("tests/derive_closed/refused/*.rs");
}
