//! HOS events, beside `jsonschema`.

mod validation;

fn main() {
    validation::rows();
}
