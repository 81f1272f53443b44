//! A producer's journal feeds two servers on PostgreSQL through each transport, while its processes are killed at random.

use std::collections::BTreeSet;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::sync::{Arc, Mutex};
use std::thread::sleep;
use std::time::Duration;

use axum::Router;
use axum::http::{StatusCode, Uri};
use fastrand::Rng;
use tokio::runtime::Runtime;

use crate::server::{Server, new_secret};
use crate::support::{Folder, eventually, postgres};
use crate::{hotels, tls};

const ROUNDS: usize = 12;
const TOKEN: &str = "a-token-for-the-replay";

/// The addresses of processes, which change with each restart.
type Addresses = Arc<Mutex<Vec<String>>>;

struct Deployment {
    folder: Folder,
    store: String,
    rng: Rng,
    runtime: Runtime,
    servers: Addresses,
    replay: Addresses,
}

/// What stands between the journal and the servers.
trait Transport {
    /// Moves on whatever is ready, if this transport needs a program of the producer's for that.
    fn relay(&mut self, _: &mut Deployment) {}
    fn kill_broker(&mut self) {}
}

struct Direct;

impl Transport for Direct {}

struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Deployment {
    fn new(name: &str, seed: u64) -> Self {
        let folder = Folder::new();
        folder.write("pms.json", &hotels::manifests()[0]);
        folder.write("tokens", TOKEN);
        folder.write("replay.token", format!("Bearer {TOKEN}"));
        new_secret(&folder, "pms");
        let runtime = Runtime::new().unwrap();
        let store = postgres(name);
        Self { folder, store, rng: Rng::with_seed(seed), runtime, servers: Arc::default(), replay: Arc::default() }
    }

    fn start_servers(&self, servers: &mut Vec<Server>) {
        servers.resize_with(2, || Server::start(&self.folder, &format!("serve.yaml --store '{}'", self.store)));
        *self.servers.lock().unwrap() = servers.iter().map(|server| server.address.clone()).collect();
    }

    fn start_producer(&self, options: &str) -> Process {
        let script = format!("exec {} --listen 127.0.0.1:0 --tokens tokens {options}", self.send());
        let mut child = self.folder.shell(&script).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
        let line = lines.next().unwrap();
        let address = line.split_once("http://").unwrap_or_else(|| panic!("{line}")).1.trim_end_matches("/replay");
        *self.replay.lock().unwrap() = vec![address.into()];
        std::thread::spawn(move || lines.count());
        Process(child)
    }

    fn send(&self) -> String {
        format!("hos send -m pms.json --journal '{}'", self.store)
    }

    /// Runs a command that is killed at a random moment, and then once more to its end.
    fn run_despite_a_kill(&mut self, script: &str) {
        let doomed = Process(self.folder.shell(&format!("exec {script} > /dev/null")).spawn().unwrap());
        sleep(Duration::from_millis(self.rng.u64(0..200)));
        drop(doomed);
        self.folder.ok(script);
    }

    fn assert_loses_nothing(mut self, way_in: &str, producer_options: &str, mut transport: impl Transport) {
        let producer = format!("source: '{}', manifest: pms.json, {way_in}", hotels::SOURCES[0]);
        let properties = "hotel_000: brand_0, hotel_001: brand_1, hotel_002: brand_2";
        self.folder.write(
            "serve.yaml",
            format!("{{ properties: {{ {properties} }}, producers: {{ pms: {{ {producer} }} }} }}"),
        );
        let stream = String::from_utf8(hotels::days(3, 2).concat()).unwrap();
        let events = Vec::from_iter(stream.lines().filter(|line| line.contains(r#""source":"urn:example:pms""#)));

        let mut servers = Vec::new();
        self.start_servers(&mut servers);
        let mut producer = self.start_producer(producer_options);
        for (round, part) in events.chunks(events.len().div_ceil(ROUNDS)).enumerate() {
            self.folder.write("part.jsonl", part.join("\n"));
            self.run_despite_a_kill(&format!("{} part.jsonl", self.send()));
            transport.relay(&mut self);
            sleep(Duration::from_millis(self.rng.u64(0..300)));
            if round % 4 == 2 {
                transport.kill_broker();
            }
            if round % 6 == 4 {
                drop(producer);
                producer = self.start_producer(producer_options);
            } else {
                servers.swap_remove(self.rng.usize(..2));
                self.start_servers(&mut servers);
            }
        }

        let appended = Vec::from_iter(BTreeSet::from_iter(events.iter().copied()));
        let export = eventually(|| {
            transport.relay(&mut self);
            let export = self.folder.ok(&format!("hos export --store '{}'", self.store)).stdout;
            (export.lines().count() >= appended.len()).then_some(export)
        });
        let mut stored = Vec::from_iter(export.lines());
        stored.sort_unstable();
        assert!(appended.len() > 500 && stored == appended);

        self.folder.write("all.jsonl", events.join("\n"));
        self.folder.ok("hos ingest all.jsonl -m pms.json --store sqlite:calm.db");
        let state = |store: &str| self.folder.ok(&format!("hos state --json --store '{store}'")).json();
        assert!(state(&self.store) == state("sqlite:calm.db"));
    }
}

/// A whole page of the journal's replay, and its `Link` header.
fn fetch_page(replay: &Addresses, target: &str) -> Option<(String, String)> {
    let address = replay.lock().unwrap().first()?.clone();
    let mut stream = TcpStream::connect(address).ok()?;
    write!(stream, "GET {target} HTTP/1.0\r\nauthorization: Bearer {TOKEN}\r\n\r\n").ok()?;
    let mut text = String::new();
    stream.read_to_string(&mut text).ok()?;
    let (head, body) = text.split_once("\r\n\r\n")?;
    let header = |name| head.lines().find_map(|line| line.strip_prefix(name));
    (header("content-length: ")?.parse() == Ok(body.len())).then_some((body.into(), header("link: ")?.into()))
}

/// The journal's next events for a relay, whose `query` it moves on.
fn next_events(deployment: &Deployment, query: &mut String) -> String {
    let (events, link) = eventually(|| fetch_page(&deployment.replay, &format!("/replay{query}")));
    *query = link[link.find('?').unwrap()..link.find('>').unwrap()].into();
    events
}

#[test]
#[ignore = "needs PostgreSQL"]
fn by_webhook() {
    let deployment = Deployment::new("by_webhook", 1);
    let balancer = deployment.runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
    let options =
        format!("--follow --secret-file pms.secret --to http://{}/events/pms", balancer.local_addr().unwrap());
    let servers = Arc::clone(&deployment.servers);
    deployment.runtime.spawn(async move {
        for turn in 0.. {
            let (mut client, _) = balancer.accept().await.unwrap();
            let addresses = servers.lock().unwrap().clone();
            for address in addresses.iter().cycle().skip(turn % 2).take(2) {
                if let Ok(mut server) = tokio::net::TcpStream::connect(address).await {
                    tokio::spawn(async move { tokio::io::copy_bidirectional(&mut client, &mut server).await });
                    break;
                }
            }
        }
    });
    deployment.assert_loses_nothing("secret: { file: pms.secret }", &options, Direct);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn by_polling() {
    let deployment = Deployment::new("by_polling", 2);
    let replay = Arc::clone(&deployment.replay);
    let forward = async move |target: Uri| {
        let page = tokio::task::block_in_place(|| fetch_page(&replay, &target.to_string()));
        page.map(|(events, link)| ([("link", link)], events)).ok_or(StatusCode::BAD_GATEWAY)
    };
    let proxy = deployment.runtime.block_on(tls::Server::start(Router::new().fallback(forward)));
    deployment.folder.write("ca.pem", &proxy.ca_pem);
    let access = "authorization: { file: replay.token }, ca: ca.pem, every_seconds: 1";
    deployment.assert_loses_nothing(&format!("poll: {{ url: '{}/replay', {access} }}", proxy.origin), "", Direct);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn by_files() {
    struct Files(String);

    impl Transport for Files {
        fn relay(&mut self, deployment: &mut Deployment) {
            deployment.folder.write("page.jsonl", next_events(deployment, &mut self.0));
            deployment.run_despite_a_kill(&format!(
                "hos ingest --config serve.yaml page.jsonl --store '{}'",
                deployment.store
            ));
        }
    }
    Deployment::new("by_files", 3).assert_loses_nothing("secret: { file: pms.secret }", "", Files(String::new()));
}

#[cfg(feature = "nats")]
#[test]
#[ignore = "needs PostgreSQL and nats-server"]
fn by_nats() {
    use async_nats::jetstream::Context;
    use async_nats::jetstream::consumer::pull;

    use crate::broker::{self, Broker};

    struct Nats {
        broker: Broker,
        context: Context,
        query: String,
    }

    impl Transport for Nats {
        fn relay(&mut self, deployment: &mut Deployment) {
            for event in next_events(deployment, &mut self.query).lines() {
                let publish = async || self.context.publish("hos.pms", event.to_owned().into()).await?.await;
                eventually(|| deployment.runtime.block_on(publish()).ok());
            }
        }

        fn kill_broker(&mut self) {
            self.broker.kill_and_restart();
        }
    }

    let deployment = Deployment::new("by_nats", 4);
    let broker = Broker::start();
    let context = deployment.runtime.block_on(broker.with_stream());
    let impatient = pull::Config {
        durable_name: Some("hos-pms".into()),
        filter_subject: "hos.pms".into(),
        ack_wait: Duration::from_secs(2),
        ..Default::default()
    };
    deployment.runtime.block_on(context.create_consumer_on_stream(impatient, "HOS")).unwrap();
    deployment.folder.write("nats.token", broker::TOKEN);
    let url = broker.url();
    let way_in =
        format!("nats: {{ url: '{url}', subject: hos.pms, consumer: hos-pms, token: {{ file: nats.token }} }}");
    deployment.assert_loses_nothing(&way_in, "", Nats { broker, context, query: String::new() });
}
