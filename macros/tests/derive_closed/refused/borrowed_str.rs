use hephkit::Closed;

#[derive(Closed)]
struct Guest<'a> {
    name: &'a str,
}

fn main() {}
