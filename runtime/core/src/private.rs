//! What the derives and the kit name. None of it is public API.

// A generated crate is `no_std`.
pub use std::string::String;

pub use {http, serde, serde_json};

pub use crate::closed;
#[cfg(feature = "events")]
pub use crate::events;
pub use crate::generated::*;
pub use crate::interop::*;
pub use crate::pii::REDACTED;
pub use crate::problem::derive::*;
pub use crate::problem::hook::Hook;
pub use crate::problem::refusal::Refusal;
pub use crate::registry::TemplatePart;
pub use crate::{CallerSafe, Code, Entry, Member, MemberType, Problem};
