//! `#[derive(Closed)]` beside serde's derive with `deny_unknown_fields`.

mod compile;
mod extractors;
mod parse;
mod twins;

fn main() {
    hephkit_bench::run_parts(&[
        ("large", parse::large),
        ("parse", parse::report),
        ("extractors", extractors::report),
        ("compile", compile::report),
    ]);
}
