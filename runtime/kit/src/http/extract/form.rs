//! The axum extractor for a closed form.

use axum::extract::{FromRequest, OptionalFromRequest, Request};

use super::body::BodyKind;
use super::urlencoded;
use crate::Problem;
use crate::closed::ClosedOwned;

const FORM: BodyKind =
    BodyKind { matches: crate::media_type::is_form, advice: "Send the body as application/x-www-form-urlencoded." };

/// An `application/x-www-form-urlencoded` body, as a [`Closed`](crate::Closed) struct.
///
/// Its fields are read as a [`Query`](super::Query)'s are, and its rejections are those of [`Json`](super::Json).
/// `Option<Form<T>>` is `None` if the body is empty.
///
/// ```
/// use hephkit::Closed;
/// use hephkit::http::Form;
///
/// #[derive(Closed)]
/// struct Rating {
///     #[closed(range = 1..=5)]
///     stars: u8,
/// }
///
/// async fn rate(Form(rating): Form<Rating>) -> String {
///     "*".repeat(rating.stars.into())
/// }
///
/// let app: axum::Router = axum::Router::new().route("/ratings", axum::routing::post(rate));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Form<T>(pub T);

impl<T: ClosedOwned, S: Send + Sync> FromRequest<S> for Form<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, state: &S) -> Result<Self, Problem> {
        urlencoded::read(&FORM.required(request, state).await?).map(Self)
    }
}

impl<T: ClosedOwned, S: Send + Sync> OptionalFromRequest<S> for Form<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, state: &S) -> Result<Option<Self>, Problem> {
        FORM.optional(request, state).await?.map(|body| urlencoded::read(&body).map(Self)).transpose()
    }
}
