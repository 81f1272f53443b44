use acme::ErrorCode;
use hephkit::Problem;

#[derive(Problem)]
#[problem(code = ErrorCode::Hold409)]
struct Held {
    #[problem(extension)]
    room: i64,
    #[problem(extension)]
    until: String,
}

fn main() {}
