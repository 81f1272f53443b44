//! Reading and writing closed types, through `#[derive(Closed)]` as their users do.
#![allow(missing_docs)]

mod collections;
mod constraints;
mod enums;
mod extensions;
mod field_options;
mod hygiene;
mod limits;
mod numbers;
mod objects;
mod parameters;
mod problems;
mod reader;
mod serde_bridge;
mod support;
mod syntax;
mod tolerant;
