use hephkit::{ErrorCode, Problem};

#[derive(Problem)]
#[problem(code = ErrorCode::Nf405)]
struct Typo;

fn main() {}
