//! The consumer in memory, against `jsonschema`.

use std::hint::black_box;

use hephkit_bench::{Figure, Row, time_once};
use hephkit_hos::arrival::ArrivalReadiness;
use hephkit_hos::consumer::{Consumer, Delivery};
use hephkit_hos::{Manifest, Store, TrustedManifest};

use crate::hotels::{self, LARGE, SMALL};
use crate::{runtime, validation};

const SLICE: usize = 10_000;

pub fn in_memory() {
    let runtime = runtime();
    let stream = hotels::STREAM[..LARGE].concat();
    let lines: Vec<_> = stream.split_inclusive(|&byte| byte == b'\n').collect();
    let peer = validation::peer();
    let validate = |lines: &[&[u8]]| {
        assert!(lines.iter().all(|line| peer.is_valid(&serde_json::from_slice(line).expect("JSON"))));
    };
    let install = |json: String| TrustedManifest::install(Manifest::from_json(json.as_bytes()).expect("a manifest"));
    let start = || {
        let builder = Consumer::builder(Store::memory_without_reruns()).projection(ArrivalReadiness::default());
        runtime.block_on(builder.start(hotels::manifests().into_iter().map(install).collect())).expect("a consumer")
    };
    let consume = |consumer: &Consumer, lines: &[&[u8]], batch| {
        runtime.block_on(async {
            let mut deliveries = Vec::new();
            for lines in lines.chunks(batch) {
                deliveries.clear();
                deliveries.extend(lines.iter().map(|line| Delivery::from_json(line).expect("an event")));
                black_box(consumer.deliver_all(&deliveries).await.expect("receipts"));
            }
        });
    };

    // A consumer's life is timed in slices, each beside the peer on the same lines, so that drift touches both.
    let life = |batch| {
        let consumer = start();
        let slice =
            |lines| [time_once(|| consume(&consumer, lines, batch)), time_once(|| validate(lines))].map(Figure::value);
        Vec::from_iter(lines.chunks(SLICE).map(slice))
    };
    for (batch, name) in [(256, "in batches of 256"), (1, "one by one")] {
        let lives = [life(batch), life(batch), life(batch)];
        let per_event = |side: usize, events: usize| {
            let best = |slice: usize| lives.iter().map(|life| life[slice][side]).fold(f64::MAX, f64::min);
            Figure::Seconds((0..events / SLICE).map(best).sum()).per(events as u64)
        };
        for (events, size) in [(SMALL, "100,000"), (LARGE, "1,000,000")] {
            Row::new(
                format!("Validate, consume and project {size} events in memory, {name}, each"),
                per_event(0, events),
            )
            .against("jsonschema, validating only", per_event(1, events))
            .target(1.0)
            .print();
        }
        Row::new(format!("An event of 1,000,000, {name}"), per_event(0, LARGE))
            .linear_from("one of 100,000", per_event(0, SMALL))
            .print();
    }
}
