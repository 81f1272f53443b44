//! What heph-spec 3 forbids does not compile.

#[test]
#[rustversion::attr(not(stable(1.95)), ignore = "needs the compiler that the expected messages came from")]
fn money_has_no_ordering_operator_or_float_conversion() {
    trybuild::TestCases::new().compile_fail("tests/ui/money/*.rs");
}

#[test]
#[rustversion::attr(not(stable(1.95)), ignore = "needs the compiler that the expected messages came from")]
fn each_mistake_is_refused_at_its_own_token() {
    trybuild::TestCases::new().compile_fail("tests/derive_closed/refused/*.rs");
}
