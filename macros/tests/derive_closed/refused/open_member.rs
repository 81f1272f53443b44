use hephkit::Closed;

#[derive(Closed)]
struct Map {
    labels: std::collections::HashMap<String, String>,
}

#[derive(Closed)]
struct Any {
    rest: Option<serde_json::Value>,
}

fn main() {}
