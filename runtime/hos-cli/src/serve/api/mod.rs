//! All that a reader's token opens: `/v1`, `/metrics`, and the document and the board that go with them.

mod access;
mod board;
mod error;
mod lists;
mod live;
mod producers;
mod properties;
mod situations;

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::HeaderValue;
use axum::http::header::CACHE_CONTROL;
use axum::middleware::{Next, from_fn_with_state};
use axum::response::Response;
use axum::routing::get;
use hephkit::http::{Json, ProblemLayer};
use hephkit::{ErrorCode, Problem};
use hephkit_hos::Store;
use tokio::sync::{Semaphore, watch};
use utoipa::Modify;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityRequirement, SecurityScheme};
use utoipa::openapi::{ComponentsBuilder, Info, OpenApi, OpenApiBuilder};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::metrics::Metrics;
use crate::config::Directory;
use live::LiveSituations;

/// The store has four connections, and readers must never take the writer's.
const READS_AT_ONCE: usize = 2;

pub struct Api {
    store: Store,
    directory: watch::Receiver<Arc<Directory>>,
    metrics: Metrics,
    live: Arc<LiveSituations>,
    reads: Semaphore,
    stopping: watch::Receiver<()>,
}

impl Api {
    pub fn new(
        store: Store,
        directory: watch::Receiver<Arc<Directory>>,
        metrics: Metrics,
        stopping: watch::Receiver<()>,
    ) -> Self {
        let live = LiveSituations::start(store.clone());
        Self { store, directory, metrics, live, reads: Semaphore::new(READS_AT_ONCE), stopping }
    }

    fn directory(&self) -> Arc<Directory> {
        Arc::clone(&self.directory.borrow())
    }
}

/// `problems` is the layer that the caller puts around it. The board's form has `public_token` filled in.
pub fn router(api: Api, problems: &ProblemLayer, public_token: &str) -> axum::Router {
    let api = Arc::new(api);
    let (routes, mut document) = OpenApiRouter::with_openapi(blank_document())
        .routes(routes!(properties::list_properties))
        .routes(routes!(lists::list_arrivals))
        .routes(routes!(lists::list_stays))
        .routes(routes!(lists::show_stay))
        .routes(routes!(lists::list_units))
        .routes(routes!(lists::list_conflicts))
        .routes(routes!(situations::list_situations))
        .routes(routes!(situations::stream_situations))
        .route_layer(from_fn_with_state(Arc::clone(&api), in_turn))
        // These two need no store, so they answer during its outage.
        .routes(routes!(producers::list_producers))
        .routes(routes!(producers::show_metrics))
        .split_for_parts();
    problems.modify(&mut document);
    routes
        .route("/openapi.json", get(Json(document)))
        .merge(board::router(public_token))
        .route_layer(from_fn_with_state(Arc::clone(&api), only_with_readers))
        .with_state(api)
}

fn blank_document() -> OpenApi {
    let token = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    OpenApiBuilder::new()
        .info(Info::new("HOS read API", env!("CARGO_PKG_VERSION")))
        .components(Some(ComponentsBuilder::new().security_scheme("token", token).build()))
        .security(Some([SecurityRequirement::new("token", [""; 0])]))
        .build()
}

async fn only_with_readers(State(api): State<Arc<Api>>, request: Request, next: Next) -> Result<Response, Problem> {
    if api.directory().readers.is_empty() {
        return Err(ErrorCode::Nf404.into());
    }
    let mut response = next.run(request).await;
    response.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
    Ok(response)
}

/// A turn ends when the answer is ready, so a client that is slow to take it holds none.
async fn in_turn(State(api): State<Arc<Api>>, request: Request, next: Next) -> Response {
    let _turn = api.reads.acquire().await;
    next.run(request).await
}
