//! Reads a request body for middleware, which axum's own limit on bodies does not cover.

use std::error::Error;
use std::iter;

use bytes::Bytes;
use http_body::Body;
use http_body_util::{BodyExt, LengthLimitError, Limited};

use crate::{ErrorCode, Problem};

pub(crate) type BoxError = Box<dyn Error + Send + Sync>;

/// The whole of `body`. One that declares a length above `limit` is refused unread.
pub(crate) async fn read(body: impl Body<Error: Into<BoxError>>, limit: usize) -> Result<Bytes, Problem> {
    if body.size_hint().lower() > limit as u64 {
        return Err(Problem::new(ErrorCode::Http413));
    }
    match Limited::new(body, limit).collect().await {
        Ok(collected) => Ok(collected.to_bytes()),
        Err(error) if is_over_a_limit(&*error) => Err(Problem::new(ErrorCode::Http413)),
        Err(error) => {
            Err(Problem::new(ErrorCode::Http400).with_detail("The request body is incomplete.").with_cause(error))
        }
    }
}

/// The limit may be that of an outer layer, whose error comes wrapped.
fn is_over_a_limit(error: &(dyn Error + 'static)) -> bool {
    iter::successors(Some(error), |&error| error.source()).any(|error| error.is::<LengthLimitError>())
}
