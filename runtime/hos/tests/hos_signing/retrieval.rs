use std::collections::{HashMap, VecDeque};
use std::convert::Infallible;
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use axum::Router;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};
use hephkit_hos::retrieval::{Access, Address, Client, Location, Refresher};
use hephkit_hos::signing::Algorithm::{Ed25519, Es256};
use hephkit_hos::signing::{
    KEYS_PATH, KeySet, MANIFEST_PATH, Publication, PublishError, SIGNATURE_PATH, SignedManifest,
};

use crate::producer::{MANIFEST, Producer, source};
use crate::tls::Server;

const TIME_LIMIT: Duration = Duration::from_secs(60);

#[derive(Clone, Debug)]
enum Answer {
    Text(String),
    Status(StatusCode),
    Redirect(String),
    Stall,
    /// A body that comes a byte at a time, so that no single read waits long.
    Drip,
    Endless,
}

/// A producer's server that misbehaves on cue. The last answer for a path is repeated.
#[derive(Clone, Default)]
struct Script {
    answers: Arc<Mutex<HashMap<String, VecDeque<Answer>>>>,
    /// The authorization of each request.
    seen: Arc<Mutex<Vec<Option<String>>>>,
}

impl Script {
    fn answer(&self, path: &str, answers: impl Into<VecDeque<Answer>>) {
        self.answers.lock().unwrap().insert(path.to_owned(), answers.into());
    }

    fn publish(&self, signed: &SignedManifest, keys: &KeySet) {
        self.answer(MANIFEST_PATH, [Answer::Text(String::from_utf8(signed.manifest.clone()).unwrap())]);
        self.answer(SIGNATURE_PATH, [Answer::Text(signed.jws.clone())]);
        self.answer(KEYS_PATH, [Answer::Text(keys.to_json())]);
    }

    async fn serve(&self) -> Server {
        Server::start(Router::new().fallback(Self::respond).with_state(self.clone())).await
    }

    async fn respond(State(script): State<Self>, request: Request) -> Response {
        let authorization = request.headers().get("authorization").map(|value| value.to_str().unwrap().to_owned());
        script.seen.lock().unwrap().push(authorization);
        let next =
            |queue: &mut VecDeque<Answer>| if queue.len() > 1 { queue.pop_front() } else { queue.front().cloned() };
        let answer = script.answers.lock().unwrap().get_mut(request.uri().path()).and_then(next);
        match answer.unwrap_or(Answer::Status(StatusCode::NOT_FOUND)) {
            Answer::Text(text) => text.into_response(),
            Answer::Status(status) => status.into_response(),
            Answer::Redirect(to) => Redirect::temporary(&to).into_response(),
            Answer::Stall => std::future::pending().await,
            Answer::Drip => {
                let byte = async |()| {
                    tokio::time::sleep(Duration::from_millis(20)).await;
                    Some((Ok::<_, Infallible>(" "), ()))
                };
                Body::from_stream(futures_util::stream::unfold((), byte)).into_response()
            }
            Answer::Endless => {
                Body::from_stream(futures_util::stream::repeat(Ok::<_, Infallible>(" ".repeat(65_536)))).into_response()
            }
        }
    }
}

fn access(server: &Server) -> Access {
    Access::default().with_authorities(server.ca_pem.as_bytes()).unwrap()
}

fn refresher(server: &Server, access: Access) -> Refresher {
    Refresher::new(Client::new(access).unwrap(), Location::public(source(), &server.origin.parse().unwrap()))
}

async fn published() -> (Producer, Script, Server) {
    let producer = Producer::new(Ed25519);
    let script = Script::default();
    script.publish(&producer.sign(SystemTime::now()), &producer.keys);
    let server = script.serve().await;
    (producer, script, server)
}

/// The error of one refresh, and whether a manifest is held after it.
async fn failure(refresher: &mut Refresher) -> (String, bool) {
    let error = refresher.refresh().await.unwrap_err().to_string();
    (error, refresher.subscribe().borrow().is_some())
}

#[tokio::test]
async fn a_publication_is_retrieved_and_wakes_its_followers_only_when_it_changes() {
    let old = Producer::new(Ed25519);
    let new = Producer::new(Es256);
    let publication = Publication::new(&old.sign(SystemTime::now()), &old.keys).unwrap();
    let server = Server::start(publication.router()).await;
    let mut refresher = refresher(&server, access(&server));
    assert_eq!(refresher.refresh().await.unwrap().manifest().producer, source());

    let follower = refresher.subscribe();
    assert!(matches!(publication.replace(&new.sign(SystemTime::now()), &old.keys), Err(PublishError::Untrusted(_))));
    refresher.refresh().await.unwrap();
    assert!(!follower.has_changed().unwrap());
    publication.replace(&new.sign(SystemTime::now()), &new.keys).unwrap();
    refresher.refresh().await.unwrap();
    assert!(follower.has_changed().unwrap());
}

#[test]
fn a_private_key_is_never_published() {
    let mut producer = Producer::new(Ed25519);
    producer.keys =
        KeySet::from_json(format!(r#"{{"keys": [{}]}}"#, Producer::new(Es256).key.to_jwk()).as_bytes()).unwrap();
    producer.keys.add(&producer.key).unwrap();
    assert!(matches!(
        Publication::new(&producer.sign(SystemTime::now()), &producer.keys),
        Err(PublishError::PrivateKey)
    ));
}

#[tokio::test]
async fn plain_http_and_a_certificate_of_another_authority_are_refused() {
    assert!("http://127.0.0.1/".parse::<Address>().is_err());
    let (_, script, server) = published().await;
    let (.., other) = published().await;
    let (error, _) = failure(&mut refresher(&server, access(&other))).await;
    assert!(error.contains("certificate"), "{error}");
    assert!(script.seen.lock().unwrap().is_empty());
}

#[tokio::test]
async fn a_file_may_be_1_mib_and_5_redirects_away() {
    let (_, script, server) = published().await;
    let client = Client::new(access(&server)).unwrap();
    let get = async |path: &str| client.get(&format!("{}{path}", server.origin).parse().unwrap()).await;
    (1..=6).for_each(|hops| script.answer(&format!("/{hops}"), [Answer::Redirect(format!("/{}", hops - 1))]));
    script.answer("/0", [Answer::Text(" ".repeat(1 << 20)), Answer::Text(" ".repeat((1 << 20) + 1))]);
    assert_eq!(get("/5").await.unwrap().len(), 1 << 20);
    assert!(get("/6").await.unwrap_err().to_string().contains("more than 5 times"));
    assert!(get("/0").await.unwrap_err().to_string().contains("larger than 1048576 bytes"));
}

#[tokio::test]
async fn a_server_that_is_away_brings_no_manifest_and_takes_none_away() {
    let (producer, script, server) = published().await;
    let (_, elsewhere, other) = published().await;
    let cases = [
        (Answer::Endless, "larger than"),
        (Answer::Text("<html>Back soon..</html>".into()), "is not"),
        (Answer::Text(String::new()), "is not"),
        (Answer::Status(StatusCode::SERVICE_UNAVAILABLE), "503"),
        (Answer::Redirect(server.origin.replace("https", "http")), "another origin"),
        (Answer::Redirect(format!("{}{KEYS_PATH}", other.origin)), "another origin"),
        (Answer::Redirect("/loop".into()), "more than 5 times"),
    ];
    script.answer("/loop", [Answer::Redirect("/loop".into())]);
    let trusting_both =
        Access::default().with_authorities(format!("{}{}", server.ca_pem, other.ca_pem).as_bytes()).unwrap();
    for path in [KEYS_PATH, MANIFEST_PATH, SIGNATURE_PATH] {
        for (answer, cause) in cases.clone() {
            script.publish(&producer.sign(SystemTime::now()), &producer.keys);
            let [mut holding, mut fresh] = [(); 2].map(|()| refresher(&server, trusting_both.clone()));
            holding.refresh().await.unwrap();
            script.answer(path, [answer]);
            let (error, is_held) = failure(&mut holding).await;
            let (_, is_gained) = failure(&mut fresh).await;
            assert!(error.contains(cause) && error.contains(path) && is_held && !is_gained, "{error}");
        }
    }
    assert!(elsewhere.seen.lock().unwrap().is_empty());
}

#[tokio::test]
async fn a_server_that_stalls_is_given_up_on() {
    for answer in [Answer::Stall, Answer::Drip] {
        let (_, script, server) = published().await;
        let [mut holding, mut fresh] =
            [(); 2].map(|()| refresher(&server, access(&server).with_timeout(Duration::from_secs(1))));
        // On a busy machine even a sound answer can miss so short a limit.
        tokio::time::timeout(TIME_LIMIT, async { while holding.refresh().await.is_err() {} }).await.unwrap();
        script.answer(KEYS_PATH, [answer]);
        let both = async { tokio::join!(failure(&mut holding), failure(&mut fresh)) };
        let ((error, is_held), (_, is_gained)) = tokio::time::timeout(TIME_LIMIT, both).await.unwrap();
        assert!(error.contains("timed out") && is_held && !is_gained, "{error}");
    }
}

#[tokio::test]
async fn credentials_reach_the_producer_and_no_message() {
    let (producer, script, server) = published().await;
    script.answer(KEYS_PATH, [Answer::Redirect("/moved".into())]);
    script.answer("/moved", [Answer::Text(producer.keys.to_json())]);
    let mut private = refresher(&server, access(&server).with_authorization("Bearer hush\n").unwrap());
    private.refresh().await.unwrap();
    assert_eq!(*script.seen.lock().unwrap(), vec![Some("Bearer hush".to_owned()); 4]);

    let address = format!("{}/absent?token=hush", server.origin.replace("//", "//me:hush@")).parse().unwrap();
    let error = Client::new(access(&server)).unwrap().get(&address).await.unwrap_err();
    let shown = format!("{private:?} {error} {error:?}");
    assert!(shown.contains("/absent") && !shown.contains("hush"), "{shown}");
}

#[tokio::test]
async fn a_request_says_what_sent_it_and_keeps_the_credentials_of_its_url_across_a_redirect() {
    let echo = async |request: Request| {
        let fields =
            ["user-agent", "accept", "host", "authorization"].map(|name| request.headers()[name].to_str().unwrap());
        format!("{} {}", request.uri(), fields.join(" "))
    };
    let moved = axum::routing::get(Redirect::permanent("/new?page=2"));
    let server = Server::start(Router::new().route("/old", moved).fallback(echo)).await;
    let address = format!("{}/old#top", server.origin.replace("//", "//me:p%40ss@")).parse().unwrap();
    let seen = Client::new(access(&server)).unwrap().get(&address).await.unwrap();

    let host = server.origin.trim_start_matches("https://");
    let expected = format!("/new?page=2 hephkit/{} */* {host} Basic bWU6cEBzcw==", env!("CARGO_PKG_VERSION"));
    assert_eq!(String::from_utf8(seen).unwrap(), expected);
}

#[tokio::test]
async fn files_that_fail_verification_leave_no_manifest() {
    let (producer, script, server) = published().await;
    let of_another =
        producer.key.sign(MANIFEST.replace(":pms", ":spa").as_bytes(), SystemTime::now(), TIME_LIMIT).unwrap();
    let altered =
        SignedManifest { manifest: MANIFEST.replace("seaview", "hilltop").into(), ..producer.sign(SystemTime::now()) };
    for (signed, cause) in [(of_another, "not of urn:example:pms"), (altered, "not that of this manifest")] {
        script.publish(&producer.sign(SystemTime::now()), &producer.keys);
        let mut refresher = refresher(&server, access(&server));
        refresher.refresh().await.unwrap();
        script.publish(&signed, &producer.keys);
        let (error, is_held) = failure(&mut refresher).await;
        assert!(error.contains(cause) && !is_held, "{error}");
    }
}

#[tokio::test]
async fn a_removed_key_ends_its_manifest_even_while_the_manifest_cannot_be_had() {
    let (_, script, server) = published().await;
    let mut refresher = refresher(&server, access(&server));
    refresher.refresh().await.unwrap();
    script.answer(KEYS_PATH, [Answer::Text(KeySet::default().to_json())]);
    script.answer(MANIFEST_PATH, []);
    assert!(!failure(&mut refresher).await.1);
}

#[tokio::test]
async fn an_unknown_key_is_looked_for_once_more_and_not_on_every_refresh() {
    let (producer, script, server) = published().await;
    let late = [Answer::Text(KeySet::default().to_json()), Answer::Text(producer.keys.to_json())];
    let mut refresher = refresher(&server, access(&server));
    script.answer(KEYS_PATH, late.clone());
    refresher.refresh().await.unwrap();
    script.answer(KEYS_PATH, late);
    assert!(failure(&mut refresher).await.0.contains("no key with"));
}

#[tokio::test]
async fn a_manifest_ends_with_its_signature_though_the_server_stalls() {
    let (producer, script, server) = published().await;
    let brief = producer.key.sign(MANIFEST.as_bytes(), SystemTime::now(), Duration::from_secs(4)).unwrap();
    script.publish(&brief, &producer.keys);
    script.answer(KEYS_PATH, [Answer::Text(producer.keys.to_json()), Answer::Stall]);
    let refresher = refresher(&server, access(&server).with_timeout(TIME_LIMIT * 2));
    let mut manifest = refresher.subscribe();
    let running = tokio::spawn(refresher.run());
    let comes_and_goes = async {
        manifest.wait_for(Option::is_some).await.unwrap();
        manifest.wait_for(Option::is_none).await.unwrap();
    };
    tokio::time::timeout(TIME_LIMIT, comes_and_goes).await.unwrap();
    running.abort();
}
