//! Signing and verifying Standard Webhooks (heph-spec 5).
//!
//! ```
//! use hephkit::webhook::{Secret, Signer, Verifier};
//!
//! let secret = Secret::generate()?;
//! let body = br#"{"type":"invoice.paid"}"#;
//!
//! let headers = Signer::new(secret.clone()).headers("msg_1", body)?;
//!
//! let verifier = Verifier::new(secret);
//! assert_eq!(verifier.verify(&headers, body)?.id(), "msg_1");
//! assert!(verifier.verify(&headers, b"{}").is_err());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`VerifyLayer`] does the verifying in front of a route.

mod clock;
mod layer;
mod secret;
mod sign;
mod verify;

use http::HeaderName;

pub use layer::{Verify, VerifyLayer};
pub use secret::{Secret, SecretError};
pub use sign::{SignError, Signer};
pub use verify::{Delivery, Reason, Verifier, VerifyError};

static ID: HeaderName = HeaderName::from_static("webhook-id");
static TIMESTAMP: HeaderName = HeaderName::from_static("webhook-timestamp");
static SIGNATURE: HeaderName = HeaderName::from_static("webhook-signature");

/// Starts each entry of the one signature version that 5.2 defines.
const VERSION: &str = "v1,";
