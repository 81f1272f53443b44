use hephkit::Closed;

#[derive(Closed)]
struct Pair(u8, u8);

#[derive(Closed)]
union Either {
    number: u8,
}

#[derive(Closed)]
enum Never {}

#[derive(Closed)]
enum Untagged {
    Card { number: String },
}

#[derive(Closed)]
#[closed(tag = "kind")]
struct Tagged {}

#[derive(Closed)]
#[closed(tag = "kind")]
enum Positional {
    Point(u8, u8),
}

fn main() {}
