//! `hephkit_rs._native`, the compiled half of the Python package.
//!
//! It converts arguments and errors, and calls hephkit for every rule. `python/hephkit_rs/_native.pyi` has its types.
#![cfg(feature = "extension")]

mod arguments;
mod canonical;
mod failure;
mod hos;
mod idempotency;
mod money;
mod value;
mod webhook;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        canonical::{
            canonical_request, canonicalize, canonicalize_value, content_hash, content_hash_value, fingerprint,
        },
        failure::problem_response,
        hos::{Event, Issue, Origin, PrivateKey, Report, key_set, validate, validate_stream, verify_manifest},
        idempotency::{Attempt, Engine, Execution, KeyedRequest, Policy, Response, parse_key, stop_calling_python},
        money::Money,
        webhook::{Delivery, Signer, Verifier, generate_secret},
    };
}
