use hephkit::{ErrorCode, Problem};

#[derive(Problem)]
enum Failure {
    #[problem(code = ErrorCode::Nf404, status = 410)]
    Status,
    #[problem(title = "Gone", code = ErrorCode::Nf404)]
    Title,
}

// The use adds no message of its own.
fn _use(failure: Failure) -> (Problem, ErrorCode) {
    (failure.into(), ErrorCode::Nf404)
}

fn main() {}
