//! What heph-spec 3 forbids does not compile.

#[test]
fn money_has_no_ordering_operator_or_float_conversion() {
    trybuild::TestCases::new().compile_fail("tests/ui/money/*.rs");
}
