//! Batches over HTTP, and NATS, against `hos ingest` of the same events into the same kind of store.

use std::thread::sleep;
use std::time::Duration;

use hephkit_bench::{Figure, Row, best_of, grouped, has_postgres, peak_memory_so_far, time_once};
use serde_json::json;

use crate::hotels::{LARGE, SMALL, SOURCES, STREAM};
use crate::ingest::ingest;
use crate::nats::Broker;
use crate::serve::{Server, configure, producer_of, request, send_together};
use crate::workplace::Workplace;
use crate::{runtime, scratch};

const BATCH_EVENTS: usize = 5000;

pub fn rows() {
    let workplace = Workplace::with_streams(&[SMALL]);
    measure(&workplace, "SQLite", || workplace.fresh_sqlite("hos.db"));
    if has_postgres() {
        let fresh = || runtime().block_on(scratch::postgres("bench_hos"));
        measure(&workplace, "PostgreSQL", fresh);
        fresh();
    }
}

pub fn memory() {
    let workplace = Workplace::with_streams(&[]);
    let [_, peak] = over_http(&workplace, LARGE, &workplace.fresh_sqlite("hos.db"));
    let job = format!("`hos serve` on SQLite, memory for {} events in batches", grouped(LARGE));
    Row::new(job, peak).budget(Figure::Bytes(f64::from(400 << 20))).print();
}

fn measure(workplace: &Workplace, database: &str, fresh_store: impl Fn() -> String) {
    let [floor, http, http_peak, nats, nats_peak] = best_of(2, || {
        let [floor, _] = ingest(workplace, SMALL, &fresh_store());
        let [http, http_peak] = over_http(workplace, SMALL, &fresh_store());
        let [nats, nats_peak] = over_nats(workplace, SMALL, &fresh_store());
        [floor, http, http_peak, nats, nats_peak]
    });
    for (way, time, peak) in [("batches of 5,000", http, http_peak), ("from NATS", nats, nats_peak)] {
        Row::new(format!("`hos serve` on {database}, {way}, each event"), time.per(SMALL as u64))
            .peak(peak)
            .against("`hos ingest`", floor.per(SMALL as u64))
            .target(0.5)
            .print();
    }
}

/// The start of the stream, as each producer would send it.
fn by_producer(count: usize) -> [Vec<&'static [u8]>; SOURCES.len()] {
    let mut events = SOURCES.map(|_| Vec::new());
    STREAM[..count].iter().for_each(|event| events[producer_of(event)].push(event.as_slice()));
    events
}

/// Each producer has one connection, and waits for an answer before its next batch.
fn over_http(workplace: &Workplace, count: usize, store: &str) -> [Figure; 2] {
    let signers = configure(workplace, |_| None);
    let mut requests = Vec::new();
    for (producer, events) in by_producer(count).iter().enumerate() {
        let to_request = |batch: &[&[u8]]| request(producer, &signers[producer], "application/jsonl", &batch.concat());
        requests.push(Vec::from_iter(events.chunks(BATCH_EVENTS).map(to_request)));
    }
    let server = Server::start(workplace, store);
    let time = time_once(|| send_together(&server.address, requests.iter().map(Vec::as_slice)));
    [time, peak_memory_so_far(server.child.id())]
}

/// From the server's start until the broker has an acknowledgement for the whole of a backlog.
fn over_nats(workplace: &Workplace, count: usize, store: &str) -> [Figure; 2] {
    let mut broker = Broker::start();
    broker.ask("$JS.API.STREAM.CREATE.HOS", &json!({ "name": "HOS", "subjects": ["hos.>"] }).to_string());
    for (producer, events) in by_producer(count).iter().enumerate() {
        broker.publish_all(&format!("hos.p{producer}"), events);
    }
    assert_eq!(broker.ask("$JS.API.STREAM.INFO.HOS", "")["state"]["messages"], count);
    configure(workplace, |producer| {
        Some(
            json!({ "url": broker.url, "subject": format!("hos.p{producer}"), "consumer": format!("hos-p{producer}") }),
        )
    });

    let mut server = None;
    let time = time_once(|| {
        server = Some(Server::start(workplace, store));
        for producer in 0..SOURCES.len() {
            loop {
                let info = broker.ask(&format!("$JS.API.CONSUMER.INFO.HOS.hos-p{producer}"), "");
                if info["num_pending"] == 0 && info["num_ack_pending"] == 0 {
                    break;
                }
                sleep(Duration::from_millis(20));
            }
        }
    });
    [time, peak_memory_so_far(server.expect("it was started").child.id())]
}
