use acme::ErrorCode;
use hephkit::Problem;

#[derive(Problem)]
enum Failure {
    #[problem(code = ErrorCode::Pay402)]
    Unmarked { balance: i64 },
    #[problem(code = ErrorCode::Pay402)]
    Optional(#[problem(extension = "balance")] Option<i64>),
}

fn main() {}
