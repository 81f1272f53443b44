//! Serves the replay over HTTP.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use axum::extract::RawQuery;
use axum::http::HeaderMap;
use axum::http::header::{AUTHORIZATION, CACHE_CONTROL, CONTENT_TYPE, LINK};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodRouter, get};
use hephkit::{ErrorCode, Problem};
use sha2::{Digest, Sha256};

use super::{Cursor, Journal, JournalError, Tenants};

const SHORTEST_TOKEN: usize = 16;

/// The replay as a route, for consumers that poll. It answers only those with a token.
///
/// Each page is JSON Lines, and has a `Link` with `rel="next"` (RFC 8288). An empty page means nothing more for now.
///
/// ```
/// use hephkit_hos::journal::{Journal, ReplayEndpoint, Tenants, WeakToken};
///
/// fn app(journal: Journal, token: &str) -> Result<axum::Router, WeakToken> {
///     let replay = ReplayEndpoint::new(journal).with_reader(token, Tenants::All)?;
///     Ok(axum::Router::new().route("/hos/replay", replay.into_route()))
/// }
/// ```
pub struct ReplayEndpoint {
    journal: Journal,
    /// By the digest of the token, so that the time of a comparison says nothing about the token.
    readers: HashMap<[u8; 32], Tenants>,
}

/// A token that could be guessed, or could not be sent in a header.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a token must be at least {SHORTEST_TOKEN} characters of printable ASCII, without a space")]
#[non_exhaustive]
pub struct WeakToken;

impl ReplayEndpoint {
    /// An endpoint that nobody may read yet.
    pub fn new(journal: Journal) -> Self {
        Self { journal, readers: HashMap::new() }
    }

    /// Lets whoever sends `Authorization: Bearer TOKEN` read the events of `tenants`.
    ///
    /// # Errors
    ///
    /// If the token is too short, or is not printable ASCII.
    pub fn with_reader(mut self, token: &str, tenants: Tenants) -> Result<Self, WeakToken> {
        if token.len() < SHORTEST_TOKEN || !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(WeakToken);
        }
        self.readers.insert(Sha256::digest(token).into(), tenants);
        Ok(self)
    }

    /// The handler of `GET`, for any path. Its links are relative, so it also works behind a proxy that moves it.
    pub fn into_route<S: Clone + Send + Sync + 'static>(self) -> MethodRouter<S> {
        let endpoint = Arc::new(self);
        get(move |headers: HeaderMap, RawQuery(query): RawQuery| async move {
            endpoint.answer(&headers, query.as_deref().unwrap_or_default()).await
        })
    }

    async fn answer(&self, headers: &HeaderMap, query: &str) -> Result<Response, Problem> {
        let unknown_reader = || Problem::new(ErrorCode::Auth401).with_header("www-authenticate", "Bearer");
        let tenants = self.tenants_of(headers).ok_or_else(unknown_reader)?;
        let after = query.split('&').find_map(|parameter| parameter.strip_prefix("after="));
        let after = after.map_or(Ok(Cursor::START), str::parse).map_err(problem)?;
        let page = self.journal.replay(after, tenants).await.map_err(problem)?;
        let next = format!(r#"<?after={}>; rel="next""#, page.next);
        let headers = [(CONTENT_TYPE, "application/jsonl"), (CACHE_CONTROL, "no-store"), (LINK, next.as_str())];
        Ok((headers, page.lines).into_response())
    }

    fn tenants_of(&self, headers: &HeaderMap) -> Option<&Tenants> {
        let (scheme, token) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
        let digest: [u8; 32] = Sha256::digest(token.trim()).into();
        self.readers.get(&digest).filter(|_| scheme.eq_ignore_ascii_case("bearer"))
    }
}

fn problem(error: JournalError) -> Problem {
    match error {
        JournalError::UnknownCursor => Problem::new(ErrorCode::Http410)
            .with_detail("The journal does not have this cursor. Read the replay from its start, without `after`."),
        error => Problem::new(ErrorCode::Http503).with_header("retry-after", "5").with_cause(error),
    }
}

impl fmt::Debug for ReplayEndpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ReplayEndpoint").finish_non_exhaustive()
    }
}
