//! The routes, their layers and their handlers.

use std::time::Duration;

use axum::extract::State;
use axum::http::StatusCode;
use axum::http::header::LOCATION;
use axum::response::{IntoResponse, NoContent, Response};
use axum::routing::get;
use axum::{Extension, Router, middleware};
use hephkit::http::{Json, Path, ProblemLayer};
use hephkit::idempotency::{Attempt, Idempotency, IdempotencyLayer, Key};
use hephkit::openapi::{DocumentedRouter, operation};
use hephkit::webhook::{Delivery, Verifier, VerifyLayer};
use hephkit::{Attribute, canonical};
use utoipa::Modify;
use utoipa::openapi::security::{Http, HttpAuthScheme, SecurityScheme};
use utoipa::openapi::{ComponentsBuilder, Info, OpenApi, OpenApiBuilder};
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use crate::auth::{Tenant, Unauthenticated, authenticate};
use crate::charge::{BankEvent, Charge, ChargeId, NewCharge};
use crate::error::PaymentsError;
use crate::ledger::Ledger;

/// A scope that is no tenant's, so that the bank's message ids never meet a caller's keys.
const BANK: &str = "webhook:bank";

/// Each layer adds its headers and problems to the document, for the operations that it wraps.
pub fn router(ledger: Ledger, idempotency: Idempotency, bank: Verifier) -> Router {
    let keyed = IdempotencyLayer::per_tenant(&idempotency, |tenant: &Tenant| tenant.0.to_owned());
    let charges = OpenApiRouter::new()
        .routes(routes!(create_charge, list_charges).documented_route_layer(keyed))
        .routes(routes!(show_charge))
        // Outside idempotency, so that a refused caller never gets a replay.
        .route_layer(middleware::from_fn(authenticate))
        .with_problems::<Unauthenticated>()
        .with_state(ledger.clone());
    let webhooks = OpenApiRouter::new()
        .routes(routes!(receive_bank_event).documented_route_layer(VerifyLayer::new(bank)))
        .with_state((ledger, idempotency));
    let problems = ProblemLayer::new().with_timeout(Duration::from_secs(20));
    let (router, mut document) =
        OpenApiRouter::with_openapi(blank_document()).merge(charges).merge(webhooks).split_for_parts();
    // The document must be whole before it has a route, and that route must be inside the layer too.
    problems.modify(&mut document);
    router.route("/openapi.json", get(Json(document))).layer(problems)
}

fn blank_document() -> OpenApi {
    let token = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    OpenApiBuilder::new()
        .info(Info::new("Payments", env!("CARGO_PKG_VERSION")))
        .components(Some(ComponentsBuilder::new().security_scheme("token", token).build()))
        .build()
}

/// Make a charge.
#[operation(
    post,
    path = "/v1/charges",
    security(("token" = [])),
    responses((status = 201, description = "The charge", body = Charge, headers(("Location" = String))))
)]
async fn create_charge(
    State(ledger): State<Ledger>,
    Extension(tenant): Extension<Tenant>,
    attempt: Attempt,
    Json(NewCharge { price }): Json<NewCharge>,
) -> Result<Response, PaymentsError> {
    let charge = Charge { id: ChargeId::random()?, price, settled: false };
    let created = (StatusCode::CREATED, [(LOCATION, format!("/v1/charges/{}", charge.id))], Json(charge));
    let response = ledger.add(tenant, charge, attempt, created.into_response()).await?;
    tracing::info!({ Attribute::MoneyCurrency.as_str() } = price.currency().as_str(), "charged");
    Ok(response)
}

/// List the charges, oldest first.
#[operation(get, path = "/v1/charges", security(("token" = [])))]
async fn list_charges(
    State(ledger): State<Ledger>,
    Extension(tenant): Extension<Tenant>,
) -> Result<Json<Vec<Charge>>, PaymentsError> {
    ledger.list(tenant).await.map(Json)
}

/// Show one charge.
#[operation(get, path = "/v1/charges/{id}", security(("token" = [])))]
async fn show_charge(
    State(ledger): State<Ledger>,
    Extension(tenant): Extension<Tenant>,
    Path(id): Path<String>,
) -> Result<Json<Charge>, PaymentsError> {
    let id = id.parse()?;
    ledger.find(tenant, id).await?.map(Json).ok_or(PaymentsError::NoCharge { id })
}

/// Receive an event from the bank.
///
/// Only a verified message is applied, and only one that succeeds uses up its id.
#[operation(post, path = "/v1/webhooks")]
async fn receive_bank_event(
    State((ledger, idempotency)): State<(Ledger, Idempotency)>,
    Extension(delivery): Extension<Delivery>,
    Json(event): Json<BankEvent>,
) -> Result<NoContent, PaymentsError> {
    let key: Key = delivery.id().parse()?;
    let content = canonical::content_hash_of(&event)?;
    let BankEvent::Settled { charge } = event;
    idempotency.run(BANK, &key, content, async move |run| ledger.settle(charge, run).await).await?;
    Ok(NoContent)
}
