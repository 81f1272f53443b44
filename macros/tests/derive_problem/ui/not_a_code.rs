use hephkit::Problem;

#[derive(Problem)]
enum Failure {
    #[problem(code = "HEPH-NF-404")]
    Text,
    #[problem(detail = "Gone.")]
    Missing,
    Bare,
}

fn main() {}
