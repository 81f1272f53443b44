use hephkit::{ErrorCode, Problem};

#[derive(Problem)]
#[problem(code = ErrorCode::Nf404, header("Content-Type", "text/html"))]
struct Failure {
    #[problem(extension)]
    status: u16,
    #[problem(extension)]
    r#type: u8,
    #[problem(extension = "trace_id")]
    trace: String,
}

fn main() {}
