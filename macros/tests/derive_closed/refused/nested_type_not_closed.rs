use hephkit::Closed;

#[derive(serde::Serialize, serde::Deserialize)]
struct Line {
    sku: String,
}

#[derive(Closed)]
struct Order {
    lines: Vec<Line>,
}

fn main() {}
