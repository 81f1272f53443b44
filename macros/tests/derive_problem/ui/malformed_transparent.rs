use hephkit::Problem;

#[derive(Problem)]
enum Failure {
    #[problem(transparent)]
    Two(Problem, u8),
    #[problem(transparent, detail = "Mine.")]
    Detail(Problem),
    #[problem(transparent)]
    Member(#[problem(extension = "n")] Problem),
}

fn main() {}
