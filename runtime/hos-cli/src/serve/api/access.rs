//! Who is asking, and what they may see.

use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::header::AUTHORIZATION;
use axum::http::request::Parts;
use hephkit::Closed;
use hephkit::openapi::{Input, Operation};
use hephkit_hos::data::Id;
use hephkit_hos::report::Reports;
use hephkit_hos::state::Place;

use super::Api;
use super::error::{ReadError, Unauthenticated};
use crate::config::{Reader, TokenDigest};

/// A request's reader.
pub struct Caller {
    pub(super) api: Arc<Api>,
    token: TokenDigest,
    pub(super) reader: Arc<Reader>,
}

#[derive(Closed)]
pub struct PropertyPath {
    /// The tenant.
    pub tenant: Id,
    /// One of its properties.
    pub property: Id,
}

impl FromRequestParts<Arc<Api>> for Caller {
    type Rejection = Unauthenticated;

    async fn from_request_parts(request: &mut Parts, api: &Arc<Api>) -> Result<Self, Unauthenticated> {
        let credentials = request.headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        let (_, token) =
            credentials.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).ok_or(Unauthenticated)?;
        let token = TokenDigest::of(token.trim());
        let reader = api.directory().readers.find(token).ok_or(Unauthenticated)?;
        Ok(Self { api: Arc::clone(api), token, reader })
    }
}

impl Input for Caller {
    fn describe(operation: &mut Operation) {
        operation.add_problems::<Unauthenticated>();
    }
}

impl Caller {
    /// By the configuration as it is now, which a reload may have changed since the request came.
    pub fn may_see(&self, place: &Place) -> bool {
        let directory = self.api.directory();
        let is_own = directory.readers.find(self.token).is_some_and(|reader| reader.tenants.contains(&place.tenant));
        is_own && directory.places.contains(place)
    }

    pub fn place(&self, PropertyPath { tenant, property }: PropertyPath) -> Result<Place, ReadError> {
        Some(Place { tenant, property }).filter(|place| self.may_see(place)).ok_or(ReadError::NotFound)
    }

    pub fn reports(&self, path: PropertyPath) -> Result<Reports, ReadError> {
        Ok(Reports::new(self.api.store.clone(), self.place(path)?))
    }
}
