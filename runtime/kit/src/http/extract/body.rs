//! Reads a body that must have a certain media type.

use axum::extract::{FromRequest, Request};
use bytes::Bytes;
use http::header;

use crate::http::codes;
use crate::{ErrorCode, Problem};

pub(super) struct BodyKind {
    pub matches: fn(&[u8]) -> bool,
    /// The detail of the problem for another media type.
    pub advice: &'static str,
}

impl BodyKind {
    pub async fn required<S: Send + Sync>(&self, request: Request, state: &S) -> Result<Bytes, Problem> {
        self.check_media_type(&request)?;
        read(request, state).await
    }

    /// The body decides and not the header, so that a body which lacks a `Content-Type` is refused and not lost.
    pub async fn optional<S: Send + Sync>(&self, request: Request, state: &S) -> Result<Option<Bytes>, Problem> {
        let media_type = self.check_media_type(&request);
        let body = read(request, state).await?;
        if body.is_empty() { Ok(None) } else { media_type.map(|()| Some(body)) }
    }

    #[inline]
    fn check_media_type(&self, request: &Request) -> Result<(), Problem> {
        match request.headers().get(header::CONTENT_TYPE) {
            Some(media_type) if (self.matches)(media_type.as_bytes()) => Ok(()),
            _ => Err(Problem::new(ErrorCode::Http415).with_detail(self.advice)),
        }
    }
}

async fn read<S: Send + Sync>(request: Request, state: &S) -> Result<Bytes, Problem> {
    Bytes::from_request(request, state).await.map_err(|rejection| codes::code_for(rejection.status()).into())
}
