use hephkit::Closed;

#[derive(Closed)]
#[closed(deny_unknown_fields)]
#[closed(rename_all = "camelcase")]
struct Order {
    #[closed(min = 1)]
    a: u8,
    #[closed(length = 3)]
    b: String,
    #[closed(range(1, 2))]
    c: u8,
    #[closed(unique = true)]
    d: Vec<u8>,
    #[closed(rename = e)]
    e: u8,
    #[closed(rename = "g", rename = "h")]
    f: u8,
}

#[derive(Closed)]
enum Status {
    #[closed(other)]
    Unknown,
}

fn main() {}
