//! `hos serve` over loopback, against one bare commit for each event.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::thread;

use hephkit::webhook::{Secret, Signer};
use hephkit_bench::{Figure, Row, best_of, has_postgres, peak_memory_so_far, time_once};
use serde_json::{Map, Value, json};
use sqlx::Executor;

use crate::hotels::{BRANDS, HOTELS, SOURCES, STREAM};
use crate::workplace::Workplace;
use crate::{runtime, scratch};

const EVENTS_FOR_EACH_CLIENT: usize = 500;
const ROUNDS: usize = 5;

/// The time of a transaction that inserts one row. A macro, as it serves two databases.
macro_rules! bare_commit {
    ($runtime:expr, $pool:expr) => {{
        let pool = $runtime.block_on($pool).expect("the database");
        $runtime.block_on(pool.execute("CREATE TABLE commits (n INTEGER)")).expect("a table");
        let commit = |_| _ = $runtime.block_on(sqlx::query("INSERT INTO commits VALUES (1)").execute(&pool)).unwrap();
        let [time] = best_of(ROUNDS, || [time_once(|| (0..500).for_each(commit)).per(500)]);
        time
    }};
}

pub fn rows() {
    let (workplace, runtime) = (Workplace::with_streams(&[]), runtime());
    let _context = runtime.enter();
    let signers = configure(&workplace);
    let floor = bare_commit!(runtime, hephkit::database::sqlite::connect(&workplace.path("floor.db"), 1));
    measure(&workplace, &signers, "SQLite", &workplace.fresh_sqlite("hos.db"), floor);
    if has_postgres() {
        let url = runtime.block_on(scratch::postgres("bench_hos"));
        let floor =
            bare_commit!(runtime, sqlx::postgres::PgPoolOptions::new().test_before_acquire(false).connect(&url));
        measure(&workplace, &signers, "PostgreSQL", &url, floor);
        runtime.block_on(scratch::postgres("bench_hos"));
    }
}

/// Writes the server's configuration, in which each producer is named by its place in [`SOURCES`].
fn configure(workplace: &Workplace) -> [Signer; 4] {
    let mut producers = Map::new();
    let signers = std::array::from_fn(|index| {
        let (secret, file) = (Secret::generate().expect("a random source"), format!("{index}.secret"));
        workplace.write(&file, &*secret.expose());
        let producer =
            json!({ "source": SOURCES[index], "secret": { "file": file }, "manifest": format!("{index}.json") });
        producers.insert(format!("p{index}"), producer);
        Signer::new(secret)
    });
    let binding = |hotel| (format!("hotel_{hotel:03}"), format!("brand_{}", hotel % BRANDS));
    let config = json!({ "properties": Value::from_iter((0..HOTELS).map(binding)), "producers": producers });
    workplace.write("serve.yaml", config.to_string());
    signers
}

fn measure(workplace: &Workplace, signers: &[Signer], database: &str, store: &str, floor: Figure) {
    let server = Server::start(workplace, store);
    let mut events = STREAM.iter();
    for (clients, name) in [(1, "1 client"), (16, "16 clients")] {
        let count = clients * EVENTS_FOR_EACH_CLIENT;
        let [time] = best_of(ROUNDS, || {
            let requests = Vec::from_iter(events.by_ref().take(count).map(|event| request(signers, event)));
            [time_once(|| {
                thread::scope(|scope| {
                    for requests in requests.chunks(EVENTS_FOR_EACH_CLIENT) {
                        scope.spawn(|| send_all(&server.address, requests));
                    }
                });
            })]
        });
        Row::new(format!("`hos serve` on {database}, {name}, each event"), time.per(count as u64))
            .peak(peak_memory_so_far(server.child.id()))
            .against("a bare commit", floor)
            .print();
    }
}

fn request(signers: &[Signer], event: &[u8]) -> Vec<u8> {
    let parsed: Value = serde_json::from_slice(event).expect("an event");
    let producer = SOURCES.iter().position(|source| parsed["source"] == *source).expect("a known source");
    let mut head = format!("POST /events/p{producer} HTTP/1.1\r\nhost: hos\r\ncontent-length: {}\r\n", event.len());
    for (name, value) in &signers[producer].headers("msg_1", event).expect("a valid id") {
        head += &format!("{name}: {}\r\n", value.to_str().expect("ASCII"));
    }
    [head.as_bytes(), b"\r\n", event].concat()
}

/// Sends each request on one connection, and waits for its 200.
fn send_all(address: &str, requests: &[Vec<u8>]) {
    let mut connection = BufReader::new(TcpStream::connect(address).expect("the server"));
    for request in requests {
        connection.get_mut().write_all(request).expect("an open connection");
        let lines = connection.by_ref().lines().map(|line| line.expect("an answer"));
        let head = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
        assert_eq!(head[0], "HTTP/1.1 200 OK");
        let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
        connection.read_exact(&mut vec![0; length.expect("a length")]).expect("a body");
    }
}

struct Server {
    child: Child,
    address: String,
}

impl Server {
    fn start(workplace: &Workplace, store: &str) -> Self {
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
