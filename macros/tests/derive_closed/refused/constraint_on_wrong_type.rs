use hephkit::Closed;

#[derive(Closed)]
struct Count(#[closed(length = 1..)] u8);

#[derive(Closed)]
struct Flag(#[closed(range = false..=true)] bool);

#[derive(Closed)]
struct Name(#[closed(unique)] String);

fn main() {}
