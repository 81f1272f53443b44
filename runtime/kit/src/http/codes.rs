//! The kit's code for each bare status.

use http::StatusCode;

use crate::ErrorCode;

/// The kit's code for an error of which only the status is known.
pub(super) fn code_for(status: StatusCode) -> ErrorCode {
    use ErrorCode::{Auth401, Auth403, Gen500, Http400, Nf404, Rate429, Val422};

    let of_any_status = ErrorCode::ALL.iter().copied().filter(|code| code.area() == Http400.area());
    let mut candidates = [Auth401, Auth403, Nf404, Val422, Rate429, Gen500].into_iter().chain(of_any_status);
    candidates.find(|code| code.status() == status).unwrap_or_else(|| {
        let code = if status.is_client_error() { Http400 } else { Gen500 };
        let status = status.as_u16();
        tracing::warn!(
            "no code has the status {status}, so {code} is sent; give it one with `CodeMap::for_bare_status`"
        );
        code
    })
}
