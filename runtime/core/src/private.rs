//! What the derives and the kit name. None of it is public API.

pub use serde;

pub use crate::closed;
pub use crate::problem::derive::*;
pub use crate::problem::hook::Hook;
pub use crate::{CallerSafe, Code, Entry, Problem};
