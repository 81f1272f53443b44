use hephkit::Closed;

#[derive(Closed)]
#[closed(tag = "kind")]
enum Inline {
    Card { kind: String },
}

#[derive(Closed)]
struct Card {
    kind: String,
}

#[derive(Closed)]
#[closed(tag = "kind")]
enum Wrapped {
    Card(Card),
}

fn main() {}
