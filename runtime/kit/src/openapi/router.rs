//! Adds a layer to a router and to its document in one step.

use std::convert::Infallible;

use axum::extract::Request;
use axum::response::IntoResponse;
use axum::routing::Route;
use tower_layer::Layer;
use tower_service::Service;
use utoipa::Modify;
use utoipa::openapi::{OpenApi, OpenApiBuilder};
use utoipa_axum::router::{OpenApiRouter, UtoipaMethodRouter};

use super::Problems;

/// Methods for utoipa-axum's `OpenApiRouter`, and for what its `routes!` gives. As with axum's layers, each applies to
/// the routes that are there so far.
pub trait DocumentedRouter: Sized {
    /// `layer`, and what that layer adds to each operation. Use it for `ProblemLayer`, last.
    #[must_use]
    fn documented_layer(self, layer: impl RouteLayer + Modify) -> Self;

    /// `route_layer`, and what that layer adds to each operation.
    ///
    /// On a whole router, axum also runs the layer before it answers 405 to a wrong method. On `routes!` it does not.
    #[must_use]
    fn documented_route_layer(self, layer: impl RouteLayer + Modify) -> Self;

    /// Adds the problems of `P` to each operation, as for middleware of your own that fails with a `P`.
    #[must_use]
    fn with_problems<P: Problems>(self) -> Self;
}

/// What axum asks of a layer.
pub trait RouteLayer: Layer<Route, Service: RouteService> + Clone + Send + Sync + 'static {}

impl<L: Layer<Route, Service: RouteService> + Clone + Send + Sync + 'static> RouteLayer for L {}

/// What axum asks of a layer's service.
pub trait RouteService:
    Service<Request, Response: IntoResponse + 'static, Error = Infallible, Future: Send + 'static>
    + Clone
    + Send
    + Sync
    + 'static
{
}

impl<S> RouteService for S where
    S: Service<Request, Response: IntoResponse + 'static, Error = Infallible, Future: Send + 'static>
        + Clone
        + Send
        + Sync
        + 'static
{
}

impl<S: Clone + Send + Sync + 'static> DocumentedRouter for OpenApiRouter<S> {
    fn documented_layer(mut self, layer: impl RouteLayer + Modify) -> Self {
        layer.modify(self.get_openapi_mut());
        self.layer(layer)
    }

    fn documented_route_layer(mut self, layer: impl RouteLayer + Modify) -> Self {
        layer.modify(self.get_openapi_mut());
        self.route_layer(layer)
    }

    fn with_problems<P: Problems>(mut self) -> Self {
        super::add_problems::<P>(self.get_openapi_mut());
        self
    }
}

impl<S: Clone + Send + Sync + 'static> DocumentedRouter for UtoipaMethodRouter<S> {
    fn documented_layer(self, layer: impl RouteLayer + Modify) -> Self {
        let (schemas, paths, router) = modified(self, |api| layer.modify(api));
        (schemas, paths, router.layer(layer))
    }

    fn documented_route_layer(self, layer: impl RouteLayer + Modify) -> Self {
        let (schemas, paths, router) = modified(self, |api| layer.modify(api));
        (schemas, paths, router.route_layer(layer))
    }

    fn with_problems<P: Problems>(self) -> Self {
        modified(self, super::add_problems::<P>)
    }
}

/// `modify` takes a whole document, so the routes are lent to a blank one.
fn modified<S>(routes: UtoipaMethodRouter<S>, modify: impl FnOnce(&mut OpenApi)) -> UtoipaMethodRouter<S> {
    let (mut schemas, paths, router) = routes;
    let mut api = OpenApiBuilder::new().paths(paths).build();
    modify(&mut api);
    schemas.extend(api.components.into_iter().flat_map(|components| components.schemas));
    (schemas, api.paths, router)
}
