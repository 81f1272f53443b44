use hephkit::Problem;

#[derive(Problem)]
#[problem(code = hephkit::ErrorCode::Gen500)]
enum Failure {
    #[problem(code = hephkit::ErrorCode::Nf404, details = "Gone.")]
    Unknown,
    #[problem(code = hephkit::ErrorCode::Nf404, code = hephkit::ErrorCode::Gen500)]
    Twice,
    #[problem(code = hephkit::ErrorCode::Nf404)]
    Fields(#[problem(public)] String, #[problem(as_string)] u8),
    #[problem(code = hephkit::ErrorCode::Gen500)]
    Causes(#[problem(cause)] String, #[problem(cause)] String),
}

#[derive(Problem)]
union Union {
    number: u8,
}

fn main() {}
