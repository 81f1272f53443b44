//! `POST /events/NAME`: one route for each producer, behind its own secret.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::Bytes;
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use axum::routing::post;
use hephkit::http::ProblemLayer;
use hephkit::webhook::VerifyLayer;
use hephkit::{ErrorCode, Problem};
use hephkit_hos::MAX_DOCUMENT_BYTES;
use hephkit_hos::consumer::Delivery;
use hephkit_hos::data::Uri;
use tokio::sync::{mpsc, oneshot};

use super::committer::{Job, later};
use super::config::{Producer, Properties};

const TIMEOUT: Duration = Duration::from_secs(30);

struct Endpoint {
    source: Uri,
    properties: Properties,
    jobs: mpsc::Sender<Job>,
}

pub fn router(producers: &[Producer], jobs: mpsc::Sender<Job>) -> Router {
    let routes = producers.iter().fold(Router::new(), |router, producer| {
        let endpoint =
            Endpoint { source: producer.source.clone(), properties: producer.properties.clone(), jobs: jobs.clone() };
        let verify = VerifyLayer::new(producer.verifier.clone()).with_body_limit(MAX_DOCUMENT_BYTES);
        router.route(
            &format!("/events/{}", producer.name),
            post(receive).route_layer(verify).with_state(Arc::new(endpoint)),
        )
    });
    routes.layer(ProblemLayer::new().with_timeout(TIMEOUT))
}

async fn receive(State(endpoint): State<Arc<Endpoint>>, body: Bytes) -> Result<impl IntoResponse, Problem> {
    let delivery = Delivery::from_json(&body)?;
    let envelope = delivery.event().envelope();
    if envelope.source != endpoint.source {
        return Err(
            Problem::new(ErrorCode::Auth403).with_detail("A producer may send only events with its own source.")
        );
    }
    // One answer for every such fault, so that no producer can find out which properties other tenants have.
    if endpoint.properties.get(&envelope.property) != Some(&envelope.tenant) {
        return Err(Problem::new(ErrorCode::Auth403).with_detail("This producer has no such property in that tenant."));
    }

    let (reply, receipt) = oneshot::channel();
    endpoint.jobs.send(Job { delivery, reply }).await.map_err(|_| later(ErrorCode::Http503))?;
    let receipt = receipt.await.map_err(|_| later(ErrorCode::Http503))??;
    let answer = serde_json::json!({ "disposition": receipt.disposition, "clash": receipt.clash });
    Ok(([(CONTENT_TYPE, "application/json")], answer.to_string()))
}
