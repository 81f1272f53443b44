use hephkit::Closed;

#[derive(Closed)]
struct Page {
    size: u8,
}

#[derive(Closed)]
struct Query {
    #[closed(flatten)]
    page: Page,
}

// The mistake is reported once, and not again at each use.
#[derive(Closed)]
struct Batch {
    queries: Vec<Query>,
}

fn main() {}
