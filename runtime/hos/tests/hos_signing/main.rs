//! Signed manifests, their keys and their retrieval.

mod keys;
mod producer;
mod reference_signatures;
mod retrieval;
mod verification;

use test_support::tls;
