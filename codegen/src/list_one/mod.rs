//! ISO 4217 List One: reading an edition, transcribing it, and holding the registry to it (heph-spec 3.3).

mod compare;
mod edition;
mod fetch;
mod pin_file;
mod transcribe;

pub(crate) use compare::verify;
pub(crate) use fetch::pinned_bytes;
pub(crate) use transcribe::{Provenance, transcribe};
