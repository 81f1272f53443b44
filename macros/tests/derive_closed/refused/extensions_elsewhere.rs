use hephkit::Closed;
use hephkit::closed::Extensions;

#[derive(Closed)]
struct Misnamed {
    extra: Extensions,
}

#[derive(Closed)]
struct InAList {
    extensions: Vec<Extensions>,
}

fn main() {}
