//! `hos serve` over loopback, one event at a time, against a bare handler that runs the same statements.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::thread;

use hephkit::webhook::{Secret, Signer};
use hephkit_bench::{Row, best_of, has_postgres, peak_memory_so_far, time_once};
use serde_json::{Map, Value, json};

use crate::hotels::{BRANDS, HOTELS, SOURCES, STREAM};
use crate::workplace::Workplace;
use crate::{bare_handler, runtime, scratch};

const EVENTS_FOR_EACH_CLIENT: usize = 500;
const ROUNDS: usize = 5;

pub fn rows() {
    let workplace = Workplace::with_streams(&[]);
    let signers = configure(&workplace, |_| None);
    measure(&workplace, &signers, "SQLite", ["hos.db", "bare.db"].map(|name| workplace.fresh_sqlite(name)));
    if has_postgres() {
        let fresh = || ["bench_hos", "bench_hos_bare"].map(|name| runtime().block_on(scratch::postgres(name)));
        measure(&workplace, &signers, "PostgreSQL", fresh());
        fresh();
    }
}

/// Writes the server's configuration, in which each producer is named by its place in [`SOURCES`].
pub fn configure(workplace: &Workplace, nats: impl Fn(usize) -> Option<Value>) -> [Signer; 4] {
    let mut producers = Map::new();
    let signers = std::array::from_fn(|index| {
        let secret = Secret::generate().expect("a random source");
        let file = format!("{index}.secret");
        workplace.write(&file, &*secret.expose());
        let producer = json!({ "source": SOURCES[index], "secret": { "file": file }, "manifest": format!("{index}.json"), "nats": nats(index) });
        producers.insert(format!("p{index}"), producer);
        Signer::new(secret)
    });
    let binding = |hotel| (format!("hotel_{hotel:03}"), format!("brand_{}", hotel % BRANDS));
    let config = json!({ "properties": Value::from_iter((0..HOTELS).map(binding)), "producers": producers });
    workplace.write("serve.yaml", config.to_string());
    signers
}

fn measure(workplace: &Workplace, signers: &[Signer], database: &str, [store, bare_store]: [String; 2]) {
    let server = Server::start(workplace, &store);
    let bare = bare_handler::Server::start(&bare_store);
    let mut events = STREAM.iter();
    let mut next_requests = |count| {
        let requests = events.by_ref().take(count).map(|event| {
            let producer = producer_of(event);
            request(producer, &signers[producer], "application/json", event)
        });
        Vec::from_iter(requests)
    };

    let [ours, floor] = best_of(ROUNDS, || {
        let requests = next_requests(EVENTS_FOR_EACH_CLIENT);
        [&server.address, &bare.address].map(|to| time_once(|| send_all(to, &requests)).per(requests.len() as u64))
    });
    Row::new(format!("`hos serve` on {database}, 1 client, each event"), ours)
        .peak(peak_memory_so_far(server.child.id()))
        .against("a bare handler", floor)
        .target(0.8)
        .print();

    let [ours] = best_of(ROUNDS, || {
        let requests = next_requests(16 * EVENTS_FOR_EACH_CLIENT);
        [time_once(|| send_together(&server.address, requests.chunks(EVENTS_FOR_EACH_CLIENT)))
            .per(requests.len() as u64)]
    });
    Row::new(format!("`hos serve` on {database}, 16 clients, each event"), ours)
        .peak(peak_memory_so_far(server.child.id()))
        .print();
}

pub fn producer_of(event: &[u8]) -> usize {
    let parsed: Value = serde_json::from_slice(event).expect("an event");
    SOURCES.iter().position(|source| parsed["source"] == *source).expect("a known source")
}

pub fn request(producer: usize, signer: &Signer, media_type: &str, body: &[u8]) -> Vec<u8> {
    let mut head = format!("POST /events/p{producer} HTTP/1.1\r\nhost: hos\r\n");
    head += &format!("content-type: {media_type}\r\ncontent-length: {}\r\n", body.len());
    for (name, value) in &signer.headers("msg_1", body).expect("a valid id") {
        head += &format!("{name}: {}\r\n", value.to_str().expect("ASCII"));
    }
    [head.as_bytes(), b"\r\n", body].concat()
}

/// Has a client for each list of requests.
pub fn send_together<'a>(address: &str, lists: impl Iterator<Item = &'a [Vec<u8>]>) {
    thread::scope(|scope| {
        for requests in lists {
            scope.spawn(move || send_all(address, requests));
        }
    });
}

/// Sends each request on one connection, and waits for its 200.
fn send_all(address: &str, requests: &[Vec<u8>]) {
    let mut client = Client::connect(address);
    for request in requests {
        client.exchange(request);
    }
}

/// A connection that is used for one request after another.
pub struct Client(BufReader<TcpStream>);

impl Client {
    pub fn connect(address: &str) -> Self {
        Self(BufReader::new(TcpStream::connect(address).expect("the server")))
    }

    /// Waits for the request's 200, and gives its body.
    pub fn exchange(&mut self, request: &[u8]) -> Vec<u8> {
        self.0.get_mut().write_all(request).expect("an open connection");
        let lines = self.0.by_ref().lines().map(|line| line.expect("an answer"));
        let head = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
        assert_eq!(head[0], "HTTP/1.1 200 OK");
        let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
        let mut body = vec![0; length.expect("a length")];
        self.0.read_exact(&mut body).expect("a body");
        body
    }
}

pub struct Server {
    pub child: Child,
    pub address: String,
}

impl Server {
    pub fn start(workplace: &Workplace, store: &str) -> Self {
        let mut command = workplace.hos("serve serve.yaml --listen 127.0.0.1:0 --store");
        let mut child = command.arg(store).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().expect("hos");
        let mut line = String::new();
        BufReader::new(child.stderr.as_mut().expect("a pipe")).read_line(&mut line).expect("a line");
        let address = line.trim().split_once("http://").unwrap_or_else(|| panic!("{line}")).1.to_owned();
        Self { child, address }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
