use hephkit::Closed;

#[derive(Closed)]
struct Twice {
    id: u8,
    #[closed(rename = "id")]
    number: u8,
    #[closed(rename = "a\"b")]
    quoted: u8,
}

#[derive(Closed)]
#[closed(rename_all = "lowercase")]
enum Status {
    NoShow,
    Noshow,
}

fn main() {}
