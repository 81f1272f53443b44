//! HOS Events 0.1 for Rust.
