use hephkit::{ErrorCode, Problem};

#[derive(Problem)]
enum Failure {
    #[problem(code = ErrorCode::Nf404, detail = "No user {email}.")]
    Text { email: String },
    #[problem(code = ErrorCode::Nf404, detail = "No user {0}.")]
    Borrowed(&'static str),
    #[problem(code = ErrorCode::Gen500, detail = "Cannot read {path}.")]
    Path { path: std::path::PathBuf },
    #[problem(code = ErrorCode::Gen500, detail = "Failed: {0:?}")]
    Error(std::io::Error),
}

fn main() {}
