use std::hint::black_box;

use hephkit::canonical::{ContentHash, canonicalize, to_vec};
use hephkit::idempotency::Fingerprint;
use hephkit::provenance::Inputs;
use hephkit_bench::{Contender, Figure, Row, peak_memory_growth, race};
use serde_json::Value;

use crate::documents::{self, charge, order};

const PROSE: &str = "The guest asked for a quiet room on a high floor, away from the lift. ";

fn ours(json: &str) -> Vec<u8> {
    canonicalize(black_box(json.as_bytes())).expect("valid input")
}

fn json_canon(json: &str) -> Vec<u8> {
    let mut reader = serde_json::Deserializer::from_slice(black_box(json.as_bytes()));
    json_canon::to_vec(&serde_transcode::Transcoder::new(&mut reader)).expect("valid input")
}

fn serde_json_canonicalizer(json: &str) -> Vec<u8> {
    let value: Value = serde_json::from_slice(black_box(json.as_bytes())).expect("valid input");
    serde_json_canonicalizer::to_vec(&value).expect("valid input")
}

fn against_the_faster_peer(row: Row, json_canon: Figure, canonicalizer: Figure) -> Row {
    if json_canon.value() < canonicalizer.value() {
        row.against("json-canon", json_canon)
    } else {
        row.against("serde_json_canonicalizer", canonicalizer)
    }
}

pub fn speed() {
    let shapes = [
        ("an API body", charge(), 6.0),
        ("an API body", order(30), 6.0),
        ("an indented API body", documents::indented(&order(30)), 6.0),
        ("strings", documents::strings(PROSE), 4.0),
        ("short decimals", documents::short_decimals(), 4.0),
        ("50,000 members", documents::wide(50_000, ""), 4.0),
        ("50,000 members with one prefix", documents::wide(50_000, "customer_account_"), 4.0),
        ("records", order(7000), 1.5),
        ("non-ASCII strings", documents::strings("Ο επισκέπτης ζήτησε ήσυχο δωμάτιο, 静かな部屋 🙂 "), 4.0),
        (
            "escaped strings",
            documents::strings(r#"caf\u00e9 \"Z\u00fcrich\"\n\ud83d\ude42 https:\/\/a.example\/ "#),
            4.0,
        ),
        ("integers", documents::integers(), 1.5),
        ("full-precision floats", documents::full_floats(), 1.5),
        ("floats padded to 17 digits", documents::padded_floats(), 1.5),
        ("floats with exponents", documents::exponents(), 1.5),
        ("strings under 126 unsorted objects", documents::under_unsorted_objects(126, &documents::strings(PROSE)), 1.5),
        ("towers of unsorted objects", documents::towers(), 1.5),
        ("our manual, a string for each paragraph", documents::manual(), 2.0),
        ("Cargo's metadata of this workspace", documents::cargo_metadata(), 2.0),
        ("our error vectors", documents::from_repository("generated/vectors/errors.json"), 2.0),
        ("our event schema", documents::from_repository("generated/schemas/events/event.schema.json"), 2.0),
    ];
    for (shape, json, target) in shapes {
        let [ours, first, second] = race([ours, json_canon, serde_json_canonicalizer].map(|job| {
            let json = &json;
            Contender::new(move || job(json))
        }));
        let row = Row::new(format!("Canonicalise {shape}, {}", Figure::size_of(&json)), ours);
        against_the_faster_peer(row, first, second).target(target).print();
    }
}

/// Time is linear if a byte of a large document costs what a byte of a small one does.
pub fn growth() {
    let small = order(700);
    let large = order(70_000);
    let [small_time, large_time] = race([Contender::new(|| ours(&small)), Contender::new(|| ours(&large))]);
    let per_kilobyte = |time: Figure, json: &str| time.per(json.len() as u64 / 1024);
    Row::new(format!("Canonicalise one KiB of {}", Figure::size_of(&large)), per_kilobyte(large_time, &large))
        .linear_from(format!("one KiB of {}", Figure::size_of(&small)), per_kilobyte(small_time, &small))
        .print();
}

/// The inputs are large enough for the allocator to map fresh pages for each buffer.
pub fn memory() {
    for (shape, json) in [("records", order(250_000)), ("one wide object", documents::wide(2_100_000, ""))] {
        Row::new(format!("Memory for {shape}, {}", Figure::size_of(&json)), peak_memory_growth(|| ours(&json)))
            .budget(Figure::Bytes(3.0 * json.len() as f64))
            .print();
    }
}

pub fn values() {
    let json = order(30);
    let value: Value = serde_json::from_str(&json).expect("valid input");
    let [ours, first, second] = race([
        Contender::new(|| to_vec(black_box(&value))),
        Contender::new(|| json_canon::to_vec(black_box(&value))),
        Contender::new(|| serde_json_canonicalizer::to_vec(black_box(&value))),
    ]);
    let row = Row::new(format!("Canonicalise a Rust value, {}", Figure::size_of(&json)), ours);
    against_the_faster_peer(row, first, second).target(2.0).print();
}

pub fn fingerprints() {
    for json in [charge(), order(30), order(7000)] {
        let request = ("POST", "/v1/charges", Some(&b"application/json"[..]), json.as_bytes());
        let [fingerprint, parts] = race([
            Contender::new(|| {
                let (method, target, content_type, body) = black_box(request);
                Fingerprint::of(method, target, content_type, body).expect("valid input")
            }),
            Contender::new(|| ContentHash::of_bytes(&ours(&json))),
        ]);
        Row::new(format!("Fingerprint a request, {}", Figure::size_of(&json)), fingerprint)
            .against("canonicalising and hashing its body", parts)
            .target(1.0 / 1.2)
            .print();
    }
}

pub fn provenance() {
    let data = vec![b'x'; 100 << 20];
    let inputs = || Inputs::from_json(b"{}", black_box(&data[..]), &"0".repeat(40)).expect("valid inputs");
    let peak = peak_memory_growth(inputs);
    let [ours, floor] = race([Contender::new(inputs), Contender::new(|| ContentHash::of_bytes(black_box(&data)))]);
    Row::new(format!("Provenance of a stream, {}", Figure::size_of(&data)), ours)
        .peak(peak)
        .against("SHA-256 in place", floor)
        .print();
}
