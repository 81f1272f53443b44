//! The steps of `hephkit::idempotency::http`, for the ASGI middleware in `python/hephkit_rs/idempotency/`.

mod background;
mod engine;
mod gil;
mod logging;
mod per_process;
mod request;
mod store;

use hephkit::idempotency::KeyPolicy;
use pyo3::prelude::*;

pub use self::engine::Engine;
pub use self::gil::stop_calling_python;
pub use self::request::{Attempt, Execution, KeyedRequest, Policy, Response};
use crate::arguments::bytes_of;
use crate::failure::Fallible;

/// The key in an `Idempotency-Key` header. A missing or malformed one is HEPH-IDEMP-400, or `None` if not `required`.
#[pyfunction]
#[pyo3(signature = (header, *, required = true))]
pub fn parse_key(header: Option<&Bound<'_, PyAny>>, required: bool) -> Fallible<Option<String>> {
    let policy = if required { KeyPolicy::Required } else { KeyPolicy::Optional };
    Ok(policy.key(header.map(bytes_of).transpose()?)?.map(|key| key.to_string()))
}
