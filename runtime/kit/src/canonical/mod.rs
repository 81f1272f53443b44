//! Canonical JSON and content hashes (heph-spec 4, RFC 8785).
//!
//! ```
//! use hephkit::canonical::{ErrorKind, canonicalize};
//!
//! assert_eq!(canonicalize(br#"{ "b": 1.50, "a": "\u00e9" }"#)?, r#"{"a":"é","b":1.5}"#.as_bytes());
//!
//! let error = canonicalize(br#"{"id": 9007199254740992}"#).unwrap_err();
//! assert_eq!(error.kind(), ErrorKind::IntegerTooLarge);
//! assert_eq!(error.position().map(|position| position.column), Some(8));
//! # Ok::<(), hephkit::canonical::CanonicalError>(())
//! ```
//!
//! Never canonicalise the output a second time: `1e20` becomes `100000000000000000000`, a literal that 4.3 refuses.

mod error;
mod hash;
mod number;
mod order;
mod parse;
mod serialize;
mod shortest;
mod writer;

use serde::Serialize;

pub use error::{CanonicalError, ErrorKind};
pub use hash::{ContentHash, ParseHashError};
#[doc(inline)]
pub use hephkit_core::json::Position;
pub(crate) use writer::Writer;

/// The canonical form of JSON text.
pub fn canonicalize(json: &[u8]) -> Result<Vec<u8>, CanonicalError> {
    let mut writer = Writer::for_input(json.len());
    writer.document(json)?;
    Ok(writer.finish())
}

/// The canonical form of a Rust value: what [`canonicalize`] makes of serde_json's text for it, except that NaN and the
/// infinities are refused, where serde_json would write `null`.
///
/// ```
/// use hephkit::canonical::to_vec;
///
/// #[derive(serde::Serialize)]
/// struct Run {
///     weights: Vec<f64>,
///     seed: u32,
/// }
///
/// assert_eq!(to_vec(&Run { weights: vec![1.0, 0.5], seed: 7 })?, br#"{"seed":7,"weights":[1,0.5]}"#);
///
/// let error = to_vec(&Run { weights: vec![1.0, f64::NAN], seed: 7 }).unwrap_err();
/// assert_eq!(error.pointer(), Some("/weights/1"));
/// # Ok::<(), hephkit::canonical::CanonicalError>(())
/// ```
pub fn to_vec<T: Serialize + ?Sized>(value: &T) -> Result<Vec<u8>, CanonicalError> {
    const TYPICAL_LENGTH: usize = 384;
    let mut writer = Writer::for_input(TYPICAL_LENGTH);
    serialize::write(&mut writer, value)?;
    Ok(writer.finish())
}

/// The hash of the canonical form of JSON text.
pub fn content_hash(json: &[u8]) -> Result<ContentHash, CanonicalError> {
    canonicalize(json).map(|canonical| ContentHash::of_bytes(&canonical))
}

/// The hash of the canonical form of a Rust value.
pub fn content_hash_of<T: Serialize + ?Sized>(value: &T) -> Result<ContentHash, CanonicalError> {
    to_vec(value).map(|canonical| ContentHash::of_bytes(&canonical))
}
