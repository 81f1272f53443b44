//! The two state machines, driven as an adapter for another framework would drive them: no tower and no axum.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use bytes::Bytes;
use hephkit::http::Exchange;
use hephkit::idempotency::http::{Admission, Execution, Policy, WholeBody};
use hephkit::idempotency::store::{Claim, Insertion, Outcome, Store, StoreError, StoreFuture, StoreTransaction, Token};
use hephkit::idempotency::{Attempt, Error, Idempotency, MemoryStore};
use http::{Request, Response, StatusCode, request};

use crate::support::{keyed, on};

fn respond(status: u16, text: &'static str) -> Response<WholeBody> {
    Response::builder().status(status).body(Bytes::from(text).into()).unwrap()
}

fn head(request: request::Builder) -> request::Parts {
    request.body(()).unwrap().into_parts().0
}

/// A whole adapter: idempotency inside the problem exchange.
async fn serve(
    policy: &Policy,
    request: request::Builder,
    body: &str,
    handler: impl AsyncFnOnce(Attempt) -> Response<WholeBody>,
) -> Response<WholeBody> {
    let mut request = head(request);
    let exchange = Exchange::begin(&mut request, None);
    let response = match policy.identify(&mut request) {
        Err(problem) => problem.into(),
        Ok(None) => handler(request.extensions.remove().unwrap()).await,
        Ok(Some(keyed)) => match keyed.admit(&mut request, body.as_bytes()).await {
            Admission::Answer(response) => response,
            Admission::Run(execution) => {
                let (mut head, body) = handler(request.extensions.remove().unwrap()).await.into_parts();
                let body = exchange.settle(&mut head).map_or(body, WholeBody::from);
                execution.finish(&head, Some(body.clone())).await;
                Response::from_parts(head, body)
            }
        },
    };
    let (mut head, body) = response.into_parts();
    let body = exchange.in_scope(|| exchange.end(&mut head)).map_or(body, WholeBody::from);
    Response::from_parts(head, body)
}

/// A problem's code or else the body, and whether it was replayed.
fn gist(response: Response<WholeBody>) -> (String, bool) {
    let text = String::from_utf8(response.body().data.to_vec()).unwrap();
    let code = serde_json::from_str(&text).map(|problem: serde_json::Value| problem["code"].as_str().unwrap().into());
    (code.unwrap_or(text), response.headers().contains_key("idempotent-replayed"))
}

async fn hold(policy: &Policy) -> Execution {
    let mut request = head(keyed("k"));
    match policy.identify(&mut request).unwrap().unwrap().admit(&mut request, b"").await {
        Admission::Run(execution) => execution,
        Admission::Answer(response) => panic!("{response:?}"),
    }
}

#[tokio::test]
async fn requests_are_run_replayed_and_refused() {
    let policy = Policy::single_tenant(&on(MemoryStore::new())).with_body_limit(4);
    let cases = [
        (keyed("a"), "one", respond(500, "pool exhausted"), "HEPH-GEN-500", false),
        (keyed("a"), "one", respond(201, "first"), "first", false),
        (keyed("a"), "one", respond(201, "second"), "first", true),
        (keyed("a"), "two", respond(201, "third"), "HEPH-IDEMP-422", false),
        (keyed("b"), "", respond(403, "not for you"), "HEPH-AUTH-403", false),
        (keyed("b"), "", respond(201, "fourth"), "HEPH-AUTH-403", true),
        (keyed("c"), "three", respond(201, "fifth"), "HEPH-HTTP-413", false),
        (Request::post("/"), "", respond(201, "sixth"), "HEPH-IDEMP-400", false),
        (Request::get("/"), "", respond(200, "seventh"), "seventh", false),
        (Request::head("/"), "", respond(404, "nowhere"), "", false),
    ];
    for (request, body, response, expected, is_replayed) in cases {
        assert_eq!(gist(serve(&policy, request, body, async |_| response).await), (expected.into(), is_replayed));
    }
}

#[tokio::test]
async fn an_execution_holds_its_key_until_it_is_dropped_on_any_thread() {
    let idempotency = on(MemoryStore::new());
    let policy = Policy::single_tenant(&idempotency);
    let retry = async || gist(serve(&policy, keyed("k"), "", async |_| respond(200, "ran")).await).0;

    let execution = hold(&policy).await;
    assert_eq!(retry().await, "HEPH-IDEMP-409");
    std::thread::spawn(|| drop(execution)).join().unwrap();
    idempotency.drain().await;
    assert_eq!(retry().await, "ran");
}

#[tokio::test]
async fn a_body_that_the_adapter_could_not_keep_is_never_replayed_as_a_success() {
    let policy = Policy::single_tenant(&Idempotency::builder(MemoryStore::new()).response_limit(9).build().unwrap());
    let execution = hold(&policy).await;
    let (success, _) = respond(200, "").into_parts();

    assert_eq!(execution.attempt().storable_bytes(&success), Some(9));
    assert_eq!(execution.attempt().storable_bytes(&respond(503, "").into_parts().0), None);
    execution.finish(&success, None).await;
    let retry = serve(&policy, keyed("k"), "", async |_| respond(200, "ran")).await;
    assert_eq!(retry.status(), StatusCode::GONE);
}

/// A database that the kit knows nothing of, with a table of orders beside its records.
#[derive(Clone, Default)]
struct Database {
    records: Arc<MemoryStore>,
    orders: Arc<Mutex<Vec<&'static str>>>,
}

impl Store for Database {
    fn insert<'a>(&'a self, claim: &'a Claim) -> StoreFuture<'a, Insertion> {
        self.records.insert(claim)
    }

    fn take_over<'a>(&'a self, claim: &'a Claim, previous: Token) -> StoreFuture<'a, bool> {
        self.records.take_over(claim, previous)
    }

    /// No renewal gets through, so that an attempt can be taken over.
    fn renew<'a>(&'a self, _: &'a Claim) -> StoreFuture<'a, bool> {
        Box::pin(async { Err("unreachable".into()) })
    }

    fn complete<'a>(&'a self, claim: &'a Claim, outcome: &'a Outcome) -> StoreFuture<'a, bool> {
        self.records.complete(claim, outcome)
    }

    fn release<'a>(&'a self, claim: &'a Claim) -> StoreFuture<'a, bool> {
        self.records.release(claim)
    }

    fn evict<'a>(&'a self, claim: &'a Claim) -> StoreFuture<'a, bool> {
        self.records.evict(claim)
    }

    fn purge(&self, limit: u32) -> StoreFuture<'_, u64> {
        self.records.purge(limit)
    }
}

struct NewOrder(Database, &'static str);

impl StoreTransaction for NewOrder {
    async fn commit_with(self, claim: &Claim, outcome: &Outcome) -> Result<bool, StoreError> {
        let is_held = self.0.complete(claim, outcome).await?;
        if is_held {
            self.commit().await?;
        }
        Ok(is_held)
    }

    async fn commit(self) -> Result<(), StoreError> {
        self.0.orders.lock().unwrap().push(self.1);
        Ok(())
    }

    async fn rollback(self) -> Result<(), StoreError> {
        Ok(())
    }
}

#[tokio::test(start_paused = true)]
async fn a_transaction_on_another_database_commits_at_most_once() {
    let database = Database::default();
    let [slow, healthy] = [(); 2].map(|()| Policy::single_tenant(&on(database.clone())));
    let order = async |attempt: Attempt, name| {
        let (head, body) = respond(201, name).into_parts();
        attempt.commit_parts(NewOrder(database.clone(), name), &head, Some(body)).await
    };

    let overtaken = hold(&slow).await;
    tokio::time::sleep(Duration::from_mins(2)).await;
    let fails_after_committing = async |attempt| {
        order(attempt, "towel").await.unwrap();
        respond(500, "")
    };
    serve(&healthy, keyed("k"), "", fails_after_committing).await;

    assert!(matches!(order(overtaken.attempt().clone(), "late").await, Err(Error::Superseded)));
    assert_eq!(gist(serve(&healthy, keyed("k"), "", async |_| respond(200, "")).await), ("towel".into(), true));
    assert_eq!(*database.orders.lock().unwrap(), ["towel"]);
}
