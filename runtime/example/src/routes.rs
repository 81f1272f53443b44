//! The routes, their layers and their handlers.

use std::time::Duration;

use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::http::header::LOCATION;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Extension, Router, middleware};
use hephkit::http::{Json, ProblemLayer};
use hephkit::idempotency::{Attempt, Idempotency, IdempotencyLayer, Key};
use hephkit::webhook::{Delivery, Verifier, VerifyLayer};
use hephkit::{Attribute, ErrorCode, Problem, canonical};

use crate::auth::{Tenant, authenticate};
use crate::charge::{BankEvent, Charge, ChargeId, NewCharge};
use crate::error::PaymentsError;
use crate::ledger::Ledger;

/// A scope that is no tenant's, so that the bank's message ids never meet a caller's keys.
const BANK: &str = "webhook:bank";

pub fn router(ledger: Ledger, idempotency: Idempotency, bank: Verifier) -> Router {
    let keyed = IdempotencyLayer::per_tenant(&idempotency, |tenant: &Tenant| tenant.0.to_owned());
    let charges = Router::new()
        .route("/v1/charges", post(create_charge).route_layer(keyed).get(list_charges))
        .route("/v1/charges/{id}", get(show_charge))
        // Outside idempotency, so that a refused caller never gets a replay.
        .route_layer(middleware::from_fn(authenticate))
        .with_state(ledger.clone());
    let webhooks = Router::new()
        .route("/v1/webhooks", post(receive_bank_event).route_layer(VerifyLayer::new(bank)))
        .with_state((ledger, idempotency));
    charges.merge(webhooks).layer(ProblemLayer::new().with_timeout(Duration::from_secs(20)))
}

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

async fn list_charges(
    State(ledger): State<Ledger>,
    Extension(tenant): Extension<Tenant>,
) -> Result<Json<Vec<Charge>>, PaymentsError> {
    ledger.list(tenant).await.map(Json)
}

async fn show_charge(
    State(ledger): State<Ledger>,
    Extension(tenant): Extension<Tenant>,
    Path(id): Path<String>,
) -> Result<Json<Charge>, PaymentsError> {
    let id = id.parse().map_err(|_| Problem::new(ErrorCode::Nf404))?;
    ledger.find(tenant, id).await?.map(Json).ok_or(PaymentsError::NoCharge { id })
}

/// Only a verified message gets this far, and only one that succeeds uses up its id.
async fn receive_bank_event(
    State((ledger, idempotency)): State<(Ledger, Idempotency)>,
    Extension(delivery): Extension<Delivery>,
    Json(event): Json<BankEvent>,
) -> Result<StatusCode, PaymentsError> {
    let key: Key = delivery.id().parse().map_err(Problem::from)?;
    let content = canonical::content_hash_of(&event).map_err(Problem::from)?;
    let BankEvent::Settled { charge } = event;
    idempotency.run(BANK, &key, content, async move |run| ledger.settle(charge, run).await).await?;
    Ok(StatusCode::NO_CONTENT)
}
