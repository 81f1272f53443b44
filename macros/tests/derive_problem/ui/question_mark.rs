use hephkit::Problem;

fn read() -> Result<String, Problem> {
    Ok(std::fs::read_to_string("invoice.txt")?)
}

fn main() {}
