//! `#[derive(Closed)]` beside serde's derive with `deny_unknown_fields`.

mod compile;
mod parse;

fn main() {
    parse::report();
    compile::report();
}
