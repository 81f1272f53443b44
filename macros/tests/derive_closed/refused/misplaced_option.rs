use hephkit::Closed;

#[derive(Closed)]
#[closed(rename_all = "camelCase")]
struct Id(#[closed(default)] String);

#[derive(Closed)]
struct Maybe(Option<u8>);

#[derive(Closed)]
struct Never(#[closed(nullable)] u8);

#[derive(Closed)]
struct Card {}

#[derive(Closed)]
#[closed(tag = "kind")]
enum Method {
    Card(#[closed(label = "card")] Card),
}

fn main() {}
