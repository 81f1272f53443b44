//! The data of each event type, generated from the registry, and the values that it is built from.

pub use hephkit_generated::events::*;
