use hephkit::Problem;

#[derive(Problem)]
enum Failure {
    #[problem(code = hephkit::ErrorCode::Nf404)]
    Nameless(#[problem(extension)] u8),
    #[problem(code = hephkit::ErrorCode::Nf404)]
    Repeated(#[problem(extension = "n")] u8, #[problem(extension = "n")] u8),
    #[problem(code = hephkit::ErrorCode::Rate429, header = "Retry-After")]
    NoValue,
    #[problem(code = hephkit::ErrorCode::Rate429, header("Retry-After", "1\r\n"))]
    BadValue,
    #[problem(code = hephkit::ErrorCode::Rate429)]
    BadName(#[problem(header = "Retry After")] u8),
}

fn main() {}
