//! HOS events and their consumer, beside `jsonschema` and bare SQLite.

mod consumer;
mod hotels;
mod validation;

/// An argument names the only part to run: `validation`, `memory` or `ingest`.
fn main() {
    let parts: [(_, fn()); 3] =
        [("validation", validation::rows), ("memory", consumer::in_memory), ("ingest", consumer::ingest)];
    let only = std::env::args().nth(1);
    parts.iter().filter(|(name, _)| only.as_ref().is_none_or(|only| only == name)).for_each(|(_, rows)| rows());
}
