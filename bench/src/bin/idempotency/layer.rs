//! What the layer adds to a request, on the memory store.

use std::time::Duration;

use hephkit::idempotency::MemoryStore;
use hephkit_bench::{Contender, Row, race};
use tokio::runtime::Runtime;

use crate::workload::{App, app, bare_app, key, order, request, send};

pub fn measure(runtime: &Runtime) {
    for (label, size, budget) in [("300 B", 300, Some(Duration::from_micros(5))), ("64 KB", 64_000, None)] {
        let body = &order(size);
        let contender = |mut app: App, key: fn() -> String| {
            Contender::with_setup(move || request(&key(), body), move |it| runtime.block_on(send(&mut app, it)))
        };
        let [bare, first, replay] = race([
            contender(bare_app(), key),
            contender(app(MemoryStore::new()), key),
            contender(app(MemoryStore::new()), || "the-same-key".into()),
        ]);
        for (kind, time) in [("first request", first), ("replay", replay)] {
            let row = Row::new(format!("Idempotency layer in memory, added to a {kind} of {label}"), time.minus(bare));
            budget.into_iter().fold(row, Row::budget).print();
        }
    }
}
