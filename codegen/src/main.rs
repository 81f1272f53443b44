//! The `hephgen` command.

fn main() {}
