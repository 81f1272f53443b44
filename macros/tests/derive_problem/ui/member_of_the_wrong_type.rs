use acme::ErrorCode;
use hephkit::Problem;

#[derive(Problem)]
enum Failure {
    #[problem(code = ErrorCode::Pay402)]
    Float(#[problem(extension = "balance")] f64),
    #[problem(code = ErrorCode::Pay402)]
    NoList(#[problem(extension = "balance")] i64, #[problem(extension = "accounts")] String),
    #[problem(code = ErrorCode::Pay402)]
    Opaque(#[problem(extension = "balance")] i64, #[problem(extension = "currency")] hephkit::Money),
}

fn main() {}
