//! The axum extractor for a closed query.

use axum::extract::FromRequestParts;
use http::request::Parts;

use super::urlencoded;
use crate::Problem;
use crate::closed::ClosedOwned;

/// The query of the request's URL, as a [`Closed`](crate::Closed) struct.
///
/// Numbers and booleans are read from their text, and a name that is repeated fills a list or a set. The rejection is
/// HEPH-VAL-422, and its `errors` name each parameter that is wrong, unknown or missing.
///
/// ```
/// use hephkit::Closed;
/// use hephkit::http::Query;
///
/// #[derive(Closed)]
/// struct Search {
///     #[closed(range = 1..=100)]
///     limit: Option<u8>,
///     #[closed(default)]
///     tag: Vec<String>,
/// }
///
/// // GET /rooms?limit=10&tag=sea&tag=balcony
/// async fn rooms(search: Query<Search>) -> String {
///     format!("{} tags", search.tag.len())
/// }
///
/// let app: axum::Router = axum::Router::new().route("/rooms", axum::routing::get(rooms));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Query<T>(pub T);

impl<T: ClosedOwned, S: Send + Sync> FromRequestParts<S> for Query<T> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Problem> {
        urlencoded::read(parts.uri.query().unwrap_or_default().as_bytes()).map(Self)
    }
}
