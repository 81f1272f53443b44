//! What the layer adds to a request, on the memory store.

use std::time::Duration;

use hephkit::canonical::ContentHash;
use hephkit::idempotency::{Error, Fingerprint, Idempotency, Key, MemoryStore};
use hephkit_bench::{Contender, Figure, Row, peak_memory_growth, race, time_once};
use tokio::runtime::Runtime;

use crate::workload::{App, app, bare_app, key, order, request, send};

const BUDGET: Duration = Duration::from_micros(5);

pub fn measure(runtime: &Runtime) {
    for (label, size, budget) in [("300 B", 300, Some(BUDGET)), ("64 KB", 64_000, None), ("640 KB", 640_000, None)] {
        let body = &order(size);
        let contender = |mut app: App, key: fn() -> String| {
            Contender::with_setup(move || request(&key(), body), move |it| runtime.block_on(send(&mut app, it)))
        };
        let [bare, first, replay, hashing] = race([
            contender(bare_app(), key),
            contender(app(MemoryStore::new()), key),
            contender(app(MemoryStore::new()), || "the-same-key".into()),
            Contender::new(|| Fingerprint::of("POST", "/v1/charges", Some(b"application/json"), body).unwrap()),
        ]);
        for (kind, time) in [("first request", first), ("replay", replay)] {
            let row =
                || Row::new(format!("Idempotency layer in memory, added to a {kind} of {label}"), time.minus(bare));
            budget.map_or_else(|| row().against("fingerprinting it", hashing), |most| row().budget(most)).print();
        }
    }

    let idempotency = runtime.block_on(async { Idempotency::builder(MemoryStore::new()).build().unwrap() });
    let payload = ContentHash::of_bytes(b"ship order 4");
    let run = |key: Key| {
        runtime.block_on(idempotency.run("orders", &key, payload, |_| async { Ok::<_, Error>(4) })).unwrap().value
    };
    let [first, replay] = race([
        Contender::with_setup(|| key().parse().unwrap(), run),
        Contender::with_setup(|| "the-same-key".parse().unwrap(), run),
    ]);
    Row::new("`Idempotency::run` in memory, first call", first).budget(BUDGET).print();
    Row::new("`Idempotency::run` in memory, replay", replay).budget(BUDGET).print();
}

pub fn footprint(runtime: &Runtime) {
    const REQUESTS: u64 = 1_000_000;
    let mut app = app(MemoryStore::with_capacity(2 << 30));
    let body = order(300);
    let mut time = Figure::Seconds(0.0);
    let peak = peak_memory_growth(|| {
        time = time_once(|| (0..REQUESTS).for_each(|_| runtime.block_on(send(&mut app, request(&key(), &body)))));
    });
    Row::new("A million first requests in memory, answered with 300 B, each", time.per(REQUESTS)).peak(peak).print();
}
