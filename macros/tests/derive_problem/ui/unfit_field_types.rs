use hephkit::{ErrorCode, Problem};

#[derive(Problem)]
enum Failure {
    #[problem(code = ErrorCode::Rate429)]
    Header(#[problem(header = "Retry-After")] f32),
    #[problem(transparent)]
    Transparent(std::io::Error),
}

fn main() {}
