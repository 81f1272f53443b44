//! The `hos` command.

fn main() {}
