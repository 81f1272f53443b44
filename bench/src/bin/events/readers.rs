//! The read API of `hos serve` over loopback: a day's arrivals, and situations to many streams.

use std::io::Write;
use std::net::TcpStream;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::sleep;
use std::time::{Duration, Instant};

use hephkit_bench::{Figure, Row, best_of, has_postgres, run, time_once};
use serde_json::Value;
use tokio::runtime::{Builder, Runtime};

use crate::large_hotel::{ARRIVALS, LargeHotel, ROOMS, TODAY, get};
use crate::serve::{Client, Server, send_together};
use crate::{runtime, scratch};

const READS: i64 = 500;
const STREAMS: usize = 500;
const SITUATIONS: usize = 100;

pub fn arrivals_from_sqlite() {
    arrivals("SQLite", |hotel| hotel.workplace.fresh_sqlite("hos.db"));
}

pub fn arrivals_from_postgres() {
    if has_postgres() {
        arrivals("PostgreSQL", |_| fresh_postgres());
        fresh_postgres();
    }
}

pub fn streams() {
    streams_on("SQLite", |hotel| hotel.workplace.fresh_sqlite("hos.db"));
    if has_postgres() {
        streams_on("PostgreSQL", |_| fresh_postgres());
        fresh_postgres();
    }
}

fn fresh_postgres() -> String {
    runtime().block_on(scratch::postgres("bench_hos_readers"))
}

fn percentile_99(mut times: Vec<Duration>) -> Figure {
    times.sort_unstable();
    times[(times.len() * 99).div_ceil(100) - 1].into()
}

fn serve_this_morning(hotel: &mut LargeHotel, store: &str) -> (Server, Client) {
    let server = Server::start(&hotel.workplace, store);
    let mut client = Client::connect(&server.address);
    for event in hotel.this_morning() {
        client.exchange(&hotel.post(&event));
    }
    (server, client)
}

fn arrivals(database: &str, fresh_store: impl Fn(&LargeHotel) -> String) {
    for (days, history) in [(0, "no history"), (3 * 365, "3 years of history")] {
        let mut hotel = LargeHotel::new();
        let store = fresh_store(&hotel);
        let past = hotel.history(days);
        hotel.workplace.write("past.jsonl", past);
        run(hotel.workplace.hos("ingest past.jsonl --config serve.yaml --store").arg(&store));
        let (writer, mut producer) = serve_this_morning(&mut hotel, &store);
        let other = Server::start(&hotel.workplace, &store);

        for (server, which) in [(&writer, "the server that took the events"), (&other, "another server")] {
            let request = get(&format!("arrivals?date={TODAY}"));
            let mut reader = Client::connect(&server.address);
            let day: Value = serde_json::from_slice(&reader.exchange(&request)).expect("JSON");
            assert_eq!(day["items"].as_array().map(Vec::len), Some(ARRIVALS as usize));
            let times = (0..READS).map(|number| {
                // The state changes before each read.
                let event = hotel.housekeeping(number % ARRIVALS, if number % 3 == 0 { "clean" } else { "dirty" });
                producer.exchange(&hotel.post(&event));
                let start = Instant::now();
                reader.exchange(&request);
                start.elapsed()
            });
            let job = format!("{ARRIVALS} arrivals from {database}, {history}, {which}, 99th percentile");
            Row::new(job, percentile_99(times.collect())).budget(Duration::from_millis(10)).print();
        }
    }
}

/// Open streams, which one thread reads. They close when this is dropped.
struct Streams {
    _reader: Runtime,
    /// How many reads of any stream have brought a situation.
    received: Arc<AtomicUsize>,
}

impl Streams {
    fn open(address: &str) -> Self {
        let reader = Builder::new_multi_thread().worker_threads(1).enable_all().build().expect("a runtime");
        let received = Arc::<AtomicUsize>::default();
        for _ in 0..STREAMS {
            let mut socket = TcpStream::connect(address).expect("the server");
            socket.write_all(&get("situations/stream")).expect("an open connection");
            let mut status = [0; 12];
            assert!(socket.peek(&mut status).is_ok() && status.ends_with(b"200"));
            socket.set_nonblocking(true).expect("a socket");
            reader.spawn(count_situations(socket, Arc::clone(&received)));
        }
        Self { _reader: reader, received }
    }

    fn wait_for(&self, count: usize) {
        while self.received.load(Ordering::Relaxed) < count {
            sleep(Duration::from_micros(500));
        }
    }
}

async fn count_situations(socket: TcpStream, received: Arc<AtomicUsize>) {
    let socket = tokio::net::TcpStream::from_std(socket).expect("a socket");
    let mut buffer = vec![0; 16 << 10];
    while socket.readable().await.is_ok() {
        match socket.try_read(&mut buffer) {
            Ok(0) => return,
            Ok(length) if buffer[..length].windows(6).any(|bytes| bytes == b"data: ") => {
                received.fetch_add(1, Ordering::Relaxed);
            }
            _ => {}
        }
    }
}

fn streams_on(database: &str, fresh_store: impl Fn(&LargeHotel) -> String) {
    let mut hotel = LargeHotel::new();
    let store = fresh_store(&hotel);
    let (server, mut producer) = serve_this_morning(&mut hotel, &store);

    let streams = Streams::open(&server.address);
    let times = (0..SITUATIONS).map(|number| {
        // The pauses differ, so that commits fall anywhere between two of the server's looks at the store.
        sleep(Duration::from_millis(number as u64 * 7 % 50));
        let event = if number % 2 == 0 { hotel.repair(0, 0) } else { hotel.repair_called_off(0) };
        let request = hotel.post(&event);
        let start = Instant::now();
        producer.exchange(&request);
        streams.wait_for((number + 1) * STREAMS);
        start.elapsed()
    });
    let job = format!("From sending an event to its situation in {STREAMS} streams, {database}, 99th percentile");
    Row::new(job, percentile_99(times.collect())).budget(Duration::from_millis(100)).print();
    drop(streams);

    for (clients, events) in [(1, 2000), (16, 16_000)] {
        let mut time_intake = || {
            // One event in 200 schedules a repair or calls it off, which raises a situation.
            let requests = Vec::from_iter((0..events).map(|number| {
                let event = match number % 400 {
                    0 => hotel.repair(number / 400, 0),
                    200 => hotel.repair_called_off(number / 400),
                    _ => hotel.housekeeping(number % ROOMS, "clean"),
                };
                hotel.post(&event)
            }));
            let lists = requests.chunks((events / clients) as usize);
            time_once(|| send_together(&server.address, lists)).per(requests.len() as u64)
        };
        let [alone, with_streams] = best_of(3, || {
            let alone = time_intake();
            let _streams = Streams::open(&server.address);
            [alone, time_intake()]
        });
        let job = format!("`hos serve` on {database} with {STREAMS} streams, {clients} posting, each event");
        Row::new(job, with_streams).against("no streams", alone).target(0.8).print();
    }
}
