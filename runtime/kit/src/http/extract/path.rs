//! The axum extractor for the parameters of a path.

use std::any::type_name;

use axum::extract::path::ErrorKind;
use axum::extract::rejection::PathRejection;
use axum::extract::{FromRequestParts, RawPathParams};
use http::request::Parts;

use crate::closed::{Parameters, PathParameters, ValidationError};
use crate::{Code, ErrorCode, Problem};

/// The parameters of the route's path: one closed value, a tuple of them in order, or a closed struct by name.
///
/// The rejection is HEPH-VAL-422, and its `errors` name each parameter that is wrong. A value or a tuple that does not
/// match the number of parameters in the route is the service's own mistake, and gives HEPH-GEN-500.
///
/// ```
/// use hephkit::http::Path;
///
/// async fn night(Path((booking, night)): Path<(u64, u8)>) -> String {
///     format!("night {night} of booking {booking}")
/// }
///
/// let app: axum::Router = axum::Router::new().route("/bookings/{booking}/nights/{night}", axum::routing::get(night));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Path<T>(pub T);

impl<T: PathParameters, S: Send + Sync> FromRequestParts<S> for Path<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        let Ok(raw) = RawPathParams::from_request_parts(parts, state).await else {
            return Err(unreadable(parts, state).await);
        };
        match Parameters::from_iter(&raw).read_path(ErrorCode::Val422.entry()) {
            Some(value) => Ok(Self(value?)),
            None => Err(mismatch::<T>()),
        }
    }
}

/// Only the rejection of axum's typed extractor says which parameter is not UTF-8.
async fn unreadable<S: Send + Sync>(parts: &mut Parts, state: &S) -> Problem {
    if let Err(PathRejection::FailedToDeserializePathParams(failure)) =
        axum::extract::Path::<()>::from_request_parts(parts, state).await
        && let ErrorKind::InvalidUtf8InPathParam { key } = failure.kind()
    {
        return ValidationError::not_utf8(key, ErrorCode::Val422.entry()).into();
    }
    Problem::new(ErrorCode::Gen500).with_cause("`Path` was used outside an axum router")
}

fn mismatch<T>() -> Problem {
    let cause = format!("the route has another number of parameters than `Path<{}>` takes", type_name::<T>());
    Problem::new(ErrorCode::Gen500).with_cause(cause)
}
