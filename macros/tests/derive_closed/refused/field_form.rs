use std::collections::BTreeMap;

use hephkit::Closed;

#[derive(Closed)]
#[closed(rename_all_fields = "camelCase")]
struct Mistakes {
    #[closed(map)]
    unbounded: BTreeMap<String, u8>,
    #[closed(map(entries = 1..))]
    endless: BTreeMap<String, u8>,
    #[closed(map(entries = ..9), length = ..9)]
    twice_bounded: BTreeMap<String, u8>,
    #[closed(with = module)]
    no_wire: u8,
    #[closed(wire = String)]
    no_module: u8,
    #[closed(from_str, with = module, wire = String)]
    two_forms: u8,
    #[closed(pattern = "(")]
    malformed: String,
    #[closed(pattern = "(?i)a")]
    only_in_rust: String,
}

#[derive(Closed)]
struct Count(#[closed(pattern = "1")] u8);

fn main() {}
