use hephkit::Problem;

pub const PASSWORD: &str = "hunter2";

#[derive(Problem)]
enum Failure {
    #[problem(code = hephkit::ErrorCode::Nf404, detail = "No invoice {nubmer}.")]
    Typo { number: u64 },
    #[problem(code = hephkit::ErrorCode::Nf404, detail = "Try {PASSWORD}.")]
    Captured,
    #[problem(code = hephkit::ErrorCode::Nf404, detail = "No invoice {}.")]
    Unnamed(u64),
    #[problem(code = hephkit::ErrorCode::Nf404, detail = "No invoice {0.")]
    Unmatched(u64),
    #[problem(code = hephkit::ErrorCode::Nf404, detail = "{0:1$}")]
    Width(u64, usize),
    #[problem(code = hephkit::ErrorCode::Nf404, detail = " ")]
    Blank,
}

fn main() {}
