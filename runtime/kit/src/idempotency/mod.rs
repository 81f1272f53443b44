//! Running an operation once for each idempotency key (heph-spec 2).

mod fingerprint;
mod key;

pub use fingerprint::Fingerprint;
pub use key::{Key, KeyError, KeyPolicy};
