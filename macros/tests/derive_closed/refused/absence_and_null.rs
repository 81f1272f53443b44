use hephkit::Closed;

#[derive(Closed)]
struct Patch {
    #[closed(nullable)]
    plain: u8,
    #[closed(required)]
    needed: Option<u8>,
    #[closed(default)]
    absent: Option<u8>,
    twice: Option<Option<u8>>,
}

fn main() {}
