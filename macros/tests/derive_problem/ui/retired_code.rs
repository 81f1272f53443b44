#![deny(deprecated)]

use hephkit::Problem;

#[derive(Problem)]
#[problem(code = acme::ErrorCode::Card402)]
struct Declined;

fn main() {}
