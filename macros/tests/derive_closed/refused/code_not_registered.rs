use hephkit::Closed;

#[derive(Closed)]
#[closed(code = "HEPH-MONEY-422")]
struct Fee {}

fn main() {}
