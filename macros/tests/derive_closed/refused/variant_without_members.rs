use hephkit::Closed;

#[derive(Closed)]
#[closed(tag = "kind")]
enum Contact {
    Email(String),
}

fn main() {}
