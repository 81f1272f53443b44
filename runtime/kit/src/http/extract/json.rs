//! The axum extractor for a closed JSON body.

use axum::extract::{FromRequest, OptionalFromRequest, Request};
use axum::response::{IntoResponse, Response};
use http::{HeaderValue, header};
use serde::Serialize;

use super::body::BodyKind;
use crate::closed::ClosedOwned;
use crate::{ErrorCode, Problem};

const JSON: BodyKind = BodyKind { matches: crate::media_type::is_json, advice: "Send the body as application/json." };

/// A JSON body. As an extractor it takes a [`Closed`](crate::Closed) type; as a response, any `Serialize`.
///
/// | The request | The rejection |
/// |---|---|
/// | is not `application/json`, or another `+json` type | HEPH-HTTP-415 |
/// | is larger than axum's `DefaultBodyLimit` | HEPH-HTTP-413 |
/// | is not JSON, or not a `T` | HEPH-VAL-422 with `errors`, or the code of a nested type that has its own |
///
/// `Option<Json<T>>` is `None` if the body is empty.
///
/// ```
/// use hephkit::Closed;
/// use hephkit::http::Json;
///
/// #[derive(Closed)]
/// struct Note {
///     text: String,
/// }
///
/// async fn echo(Json(note): Json<Note>) -> Json<Note> {
///     Json(note)
/// }
///
/// let app: axum::Router = axum::Router::new().route("/notes", axum::routing::post(echo));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Json<T>(pub T);

impl<T: ClosedOwned, S: Send + Sync> FromRequest<S> for Json<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, state: &S) -> Result<Self, Problem> {
        Ok(Self(T::from_json(&JSON.required(request, state).await?)?))
    }
}

impl<T: ClosedOwned, S: Send + Sync> OptionalFromRequest<S> for Json<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, state: &S) -> Result<Option<Self>, Problem> {
        JSON.optional(request, state).await?.map(|body| Ok(Self(T::from_json(&body)?))).transpose()
    }
}

impl<T: Serialize> IntoResponse for Json<T> {
    fn into_response(self) -> Response {
        match serde_json::to_vec(&self.0) {
            Ok(body) => {
                ([(header::CONTENT_TYPE, const { HeaderValue::from_static("application/json") })], body).into_response()
            }
            Err(error) => Problem::new(ErrorCode::Gen500).with_cause(error).into(),
        }
    }
}
