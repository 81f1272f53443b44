//! `#[derive(Closed)]` beside serde's derive with `deny_unknown_fields`.

mod compile;
mod parse;

fn main() {
    hephkit_bench::run_parts(&[("large", parse::large), ("parse", parse::report), ("compile", compile::report)]);
}
