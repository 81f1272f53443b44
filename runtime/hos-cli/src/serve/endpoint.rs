//! `POST /events/NAME`: an endpoint for each producer, behind its own secret.

use std::collections::HashMap;
use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use axum::routing::post;
use hephkit::webhook::Verifier;
use hephkit::{ErrorCode, Problem};
use hephkit_hos::consumer::Disposition;
use hephkit_hos::data::Uri;
use hephkit_hos::intake::{Answer, Batch, Verdict};
use hephkit_hos::{Intake, MAX_DOCUMENT_BYTES};
use serde::Serialize;
use tokio::sync::watch;

use super::format::Format;
use super::metrics::Tally;
use super::uploads::Uploads;
use crate::config::Config;
use crate::report;

/// The producers that have an endpoint, by its path.
pub struct Senders(HashMap<String, Arc<Sender>>);

struct Sender {
    source: Uri,
    verifier: Verifier,
}

impl Senders {
    pub fn of(config: &Config) -> Self {
        let senders = config.producers.iter().filter_map(|producer| {
            let sender = Sender { source: producer.source.clone(), verifier: producer.verifier.clone()? };
            Some((format!("/events/{}", producer.name), Arc::new(sender)))
        });
        Self(senders.collect())
    }
}

struct Endpoints {
    intake: Intake,
    senders: watch::Receiver<Senders>,
    uploads: Uploads,
    tally: Arc<Tally>,
}

/// The answer to one event.
#[derive(Serialize)]
struct Stored {
    clash: bool,
    disposition: Disposition,
}

#[derive(Serialize)]
struct BatchAnswer<'a> {
    results: Vec<EventResult<'a>>,
}

#[derive(Serialize)]
struct EventResult<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a str>,
    /// What it would have got as a request of its own.
    status: u16,
    #[serde(flatten)]
    stored: Option<Stored>,
    #[serde(skip_serializing_if = "Option::is_none")]
    problem: Option<Problem>,
}

pub fn router(intake: Intake, senders: watch::Receiver<Senders>, tally: Arc<Tally>) -> Router {
    let endpoints = Arc::new(Endpoints { intake, senders, uploads: Uploads::default(), tally });
    Router::new().route("/events/{producer}", post(receive)).with_state(endpoints)
}

async fn receive(State(endpoints): State<Arc<Endpoints>>, request: Request) -> Result<impl IntoResponse, Problem> {
    let (head, body) = request.into_parts();
    let find_sender = || endpoints.senders.borrow().0.get(head.uri.path()).cloned().ok_or(ErrorCode::Nf404);
    let source = find_sender()?.source.clone();
    let counted = |problem: Problem| {
        rule_broken_by_request(&problem).inspect(|rule| endpoints.tally.refuse_request(&source, rule));
        problem
    };
    let format = Format::of(&head.headers);
    let limit = format.as_ref().map_or(MAX_DOCUMENT_BYTES, |format| format.body_limit());
    // The body comes before any check of the signature, so that 413 against 401 says nothing about it (heph-spec 5.6).
    let upload = endpoints.uploads.read(body, limit).await.map_err(counted)?;
    // A reload may have withdrawn a secret during the upload.
    let sender = find_sender()?;
    sender.verifier.verify(&head.headers, &upload.bytes).map_err(|error| counted(error.into()))?;

    let format = format.map_err(counted)?;
    let mut batch = Batch::from_request(sender.source.clone());
    format.split(&upload.bytes, &mut batch).map_err(counted)?;
    let answers = endpoints.intake.submit_all(batch).await;
    let json = match format {
        Format::OneEvent => serde_json::to_vec(&stored(&answers[0])?),
        Format::Array | Format::JsonLines => serde_json::to_vec(&batch_answer(&answers)?),
    };
    Ok(([(CONTENT_TYPE, "application/json")], json.expect("an answer has only text for keys")))
}

fn rule_broken_by_request(problem: &Problem) -> Option<&'static str> {
    match problem.status() {
        StatusCode::UNAUTHORIZED => Some("signature"),
        StatusCode::PAYLOAD_TOO_LARGE => Some("too-large"),
        StatusCode::UNSUPPORTED_MEDIA_TYPE => Some("media-type"),
        StatusCode::UNPROCESSABLE_ENTITY => Some("unreadable"),
        _ => None,
    }
}

fn stored(answer: &Answer) -> Result<Stored, Problem> {
    match &answer.verdict {
        Verdict::Stored(receipt) => {
            if let Some(event) = answer.event.as_ref().filter(|_| receipt.clash) {
                tracing::warn!("{}", report::clash(event));
            }
            Ok(Stored { clash: receipt.clash, disposition: receipt.disposition })
        }
        Verdict::Refused(refusal) => Err(refusal.clone().into()),
        Verdict::Deferred(deferral) => Err(deferral.clone().into()),
    }
}

/// A deferred event fails the whole request, since a webhook's sender takes any 200 as leave to forget what it sent.
fn batch_answer(answers: &[Answer]) -> Result<BatchAnswer<'_>, Problem> {
    let mut results = Vec::with_capacity(answers.len());
    for answer in answers {
        let id = answer.event.as_ref().map(|event| event.id.as_str());
        results.push(match stored(answer) {
            Ok(stored) => EventResult { id, status: 200, stored: Some(stored), problem: None },
            Err(problem) if matches!(answer.verdict, Verdict::Deferred(_)) => return Err(problem),
            Err(problem) => EventResult { id, status: problem.status().as_u16(), stored: None, problem: Some(problem) },
        });
    }
    Ok(BatchAnswer { results })
}
