//! Whose keys are whose (heph-spec 2.3).
//!
//! Requests and other work have separate scopes, or a caller could use up the key of a message by sending it first.

use super::Error;

/// With a key, this stays under the size of an entry in a PostgreSQL index.
pub(super) const MAX_BYTES: usize = 1024;

/// What the stored scope of work that is not a request begins with. The stores' migrations spell it too.
const WORK: char = '\u{1f}';

/// The scope of a tenant's requests.
pub(super) fn of_requests(tenant: String) -> Result<String, Error> {
    check(&tenant).map(|()| tenant)
}

/// The scope of the operations that `Idempotency::run` is given under `name`.
pub(super) fn of_work(name: &str) -> Result<String, Error> {
    check(name).map(|()| format!("{WORK}{name}"))
}

fn check(name: &str) -> Result<(), Error> {
    let is_valid = name.len() <= MAX_BYTES && !name.bytes().any(|byte| byte.is_ascii_control());
    if is_valid { Ok(()) } else { Err(Error::Scope) }
}
