//! A sender, and a consumer that answers as each test says.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use axum::body::Bytes;
use axum::http::{HeaderMap, StatusCode};
use hephkit::webhook::{Secret, Signer, Verifier};
use hephkit_hos::journal::{Destination, JournalError, Sender, Tenants};
use hephkit_hos::manifest::Ordering;

use crate::support::{Home, ids_of, only, serve};

on_both_databases!(
    a_failure_holds_back_exactly_what_the_order_demands,
    retry_after_outlasts_the_sender,
    a_refused_event_is_set_aside_until_it_is_resent,
    two_senders_deliver_a_long_journal_once_and_in_order,
    each_destination_gets_its_own_tenants_and_keeps_its_events,
);

/// A status, and the value of `Retry-After`.
type Answer = (u16, Option<String>);

struct Consumer {
    url: String,
    secret: Secret,
    /// The id of each delivery, and when it came.
    seen: Arc<Mutex<Vec<(String, Instant)>>>,
}

impl Consumer {
    /// `answer` gets the event's id, and how often it has come before.
    async fn start(answer: impl Fn(&str, usize) -> Answer + Clone + Send + Sync + 'static) -> Self {
        let secret = Secret::generate().unwrap();
        let seen = Arc::<Mutex<Vec<(String, Instant)>>>::default();
        let verifier = Verifier::new(secret.clone());
        let log = Arc::clone(&seen);
        let receive = async move |headers: HeaderMap, body: Bytes| {
            verifier.verify(&headers, &body).unwrap();
            assert_eq!(headers["content-type"], "application/cloudevents+json");
            let id = ids_of(&body).remove(0);
            let mut log = log.lock().unwrap();
            let (status, retry_after) = answer(&id, log.iter().filter(|(earlier, _)| *earlier == id).count());
            log.push((id, Instant::now()));
            (StatusCode::from_u16(status).unwrap(), retry_after.map(|value| [("retry-after", value)]), "because\0")
        };
        Self { url: serve(axum::Router::new().route("/", axum::routing::post(receive))).await + "/", secret, seen }
    }

    async fn sender(&self, home: &Home, ordering: Ordering, tenants: Tenants) -> Sender {
        let destination = Destination::new(&self.url, Signer::new(self.secret.clone()), tenants).unwrap();
        Sender::new(home.journal.clone(), destination, ordering).await.unwrap()
    }

    fn ids(&self) -> Vec<String> {
        self.seen.lock().unwrap().iter().map(|(id, _)| id.clone()).collect()
    }
}

async fn drain(mut sender: Sender) {
    let start = Instant::now();
    while !sender.is_done().await.unwrap() {
        sender.next_round().await.unwrap();
        assert!(start.elapsed() < Duration::from_secs(60));
    }
}

async fn a_failure_holds_back_exactly_what_the_order_demands(home: Home) {
    home.append(&["a.1", "a.2", "b.1"]).await;
    let check = async |ordering, overtakers: &[&str]| {
        let consumer = Consumer::start(|id, before| (if id == "a.1" && before < 2 { 500 } else { 204 }, None)).await;
        drain(consumer.sender(&home, ordering, Tenants::All).await).await;
        let ids = consumer.ids();
        let success = ids.iter().rposition(|id| id == "a.1").unwrap();
        let mut earlier = Vec::from_iter(ids[..success].iter().filter(|id| *id != "a.1"));
        earlier.sort();
        assert_eq!(earlier, overtakers, "{ordering:?}");
        assert_eq!(ids.len(), 5, "{ordering:?}");
    };
    tokio::join!(
        check(Ordering::None, &["a.2", "b.1"]),
        check(Ordering::PerSubject, &["b.1"]),
        check(Ordering::Total, &[])
    );
}

async fn retry_after_outlasts_the_sender(home: Home) {
    home.append(&["a", "b"]).await;
    let check = async |retry_after: fn() -> String| {
        let answer =
            move |id: &str, before| if (id, before) == ("a", 0) { (429, Some(retry_after())) } else { (200, None) };
        let consumer = Consumer::start(answer).await;
        let round = consumer.sender(&home, Ordering::None, Tenants::All).await.next_round().await.unwrap();
        assert_eq!(round.failures.len(), 1);
        drain(consumer.sender(&home, Ordering::None, Tenants::All).await).await;
        let seen = consumer.seen.lock().unwrap();
        assert_eq!(seen.len(), 3);
        assert!(seen[1].1 - seen[0].1 >= Duration::from_secs(2), "no event is sent meanwhile");
    };
    let date = || (jiff::Timestamp::now() + Duration::from_millis(3100)).strftime("%a, %d %b %Y %T GMT").to_string();
    tokio::join!(check(|| "2".into()), check(date));
}

async fn a_refused_event_is_set_aside_until_it_is_resent(home: Home) {
    home.append(&["a413", "a415", "a422", "a200"]).await;
    let consumer = Consumer::start(|id, before| (if before == 0 { id[1..].parse().unwrap() } else { 200 }, None)).await;
    drain(consumer.sender(&home, Ordering::Total, Tenants::All).await).await;
    assert_eq!(consumer.ids(), ["a413", "a415", "a422", "a200"]);

    assert_eq!(home.journal.purge_older_than(Duration::ZERO).await.unwrap(), 1);
    let failures = home.journal.failures(&consumer.url, 0).await.unwrap();
    assert_eq!(
        Vec::from_iter(failures.iter().map(|it| (&*it.id, it.set_aside))),
        ["a413", "a415", "a422"].map(|id| (id, true))
    );
    assert_eq!(failures[1].reason, "415 Unsupported Media Type because");

    assert_eq!(home.journal.resend(&consumer.url, Some(failures[1].number)).await.unwrap(), 1);
    drain(consumer.sender(&home, Ordering::Total, Tenants::All).await).await;
    assert_eq!(consumer.ids()[4..], ["a415"]);
    let backlog = &home.journal.backlogs().await.unwrap()[0];
    assert_eq!((backlog.waiting, backlog.set_aside), (0, 2));
}

async fn two_senders_deliver_a_long_journal_once_and_in_order(home: Home) {
    let ids = Vec::from_iter((0..1200).map(|number| format!("{}{number:04}", ["a", "b", "c"][number % 3])));
    home.append(&Vec::from_iter(ids.iter().map(String::as_str))).await;
    let consumer = Consumer::start(|id, before| (if (id, before) == ("b0601", 0) { 503 } else { 200 }, None)).await;
    let run = async || drain(consumer.sender(&home, Ordering::PerSubject, Tenants::All).await).await;
    tokio::join!(run(), run());

    let mut seen = std::collections::HashSet::new();
    let mut first_deliveries = consumer.ids();
    first_deliveries.retain(|id| seen.insert(id.clone()));
    for stay in ["a", "b", "c"] {
        let of_stay = |id: &&String| id.starts_with(stay);
        assert!(first_deliveries.iter().filter(of_stay).eq(ids.iter().filter(of_stay)), "{stay}");
    }
    assert_eq!(consumer.ids().len(), ids.len() + 1);
}

async fn each_destination_gets_its_own_tenants_and_keeps_its_events(home: Home) {
    let hill = Consumer::start(|_, _| (200, None)).await;
    let gone = Consumer::start(|_, _| (404, None)).await;
    let to_gone = gone.sender(&home, Ordering::None, Tenants::All).await;
    home.append(&["a", "h"]).await;
    drain(hill.sender(&home, Ordering::None, only("hill")).await).await;
    assert_eq!(hill.ids(), ["h"]);

    assert_eq!(home.journal.purge_older_than(Duration::ZERO).await.unwrap(), 0);
    assert!(home.journal.forget(&gone.url).await.unwrap());
    assert!(matches!(to_gone.is_done().await, Err(JournalError::Forgotten)));
    assert_eq!(home.journal.purge_older_than(Duration::ZERO).await.unwrap(), 2);
}

#[test]
fn events_do_not_leave_the_machine_in_clear() {
    let signer = Signer::new(Secret::generate().unwrap());
    let error = Destination::new("http://user:hunter2@hos.invalid/", signer.clone(), Tenants::All).unwrap_err();
    assert_eq!(error.to_string(), "the URL must start with https://, or http:// on this machine");
    let local = Destination::new("http://user:hunter2@localhost:1/events?key=hunter2", signer, Tenants::All).unwrap();
    assert_eq!(local.name(), "http://localhost:1/events");
}
