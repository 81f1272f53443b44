//! The `hephkit-conformance` command.

fn main() {}
