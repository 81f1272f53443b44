//! Why a signature does not hold.

use std::fmt::Display;

use serde::Serialize;
use serde_json::{Map, Value};

/// A signature that does not hold.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Rejection {
    /// The first check that failed.
    #[serde(rename = "error")]
    pub reason: Reason,
    /// What exactly was wrong.
    pub message: String,
    /// The protected header, if it could be read. Nothing vouches for it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub header: Option<Map<String, Value>>,
}

/// The ways in which a signature fails. They serialise as other implementations name them, in snake case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// It is not a detached JWS with the required header, or the manifest has no canonical form.
    Malformed,
    /// `alg` is neither `Ed25519` nor `ES256`.
    UnsupportedAlgorithm,
    /// The key set does not have exactly one key with its `kid`.
    UnknownKey,
    /// That key is private, broken, or meant for something else.
    UnusableKey,
    /// That key did not sign this manifest.
    BadSignature,
    /// `exp` has passed.
    Expired,
    /// `iat` has not come.
    NotYetValid,
}

impl Reason {
    pub(super) fn because(self, message: impl Display) -> Rejection {
        Rejection { reason: self, message: message.to_string(), header: None }
    }
}
