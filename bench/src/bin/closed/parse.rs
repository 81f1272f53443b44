//! Reading and writing valid documents.

use std::borrow::Cow;
use std::hint::black_box;

use hephkit::Closed;
use hephkit_bench::{Contender, Figure, Row, peak_memory_growth, race};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::twins::twins;

twins! {
    struct Login { user: String, remember: bool }
    struct Order { order_id: u64, customer: Customer, status: Status, lines: Vec<Line>, note: Option<String> }
    struct Customer { display_name: String, email: String, country: String, marketing_consent: bool }
    struct Line { sku: String, description: String, quantity: u32, unit_price_minor: i64, weight_kg: f64 }
    #[both(rename_all = "snake_case")]
    enum Status { Draft, AwaitingPayment, Paid, Shipped }
    struct Payment { id: uuid::Uuid, at: chrono::DateTime<chrono::Utc>, day: chrono::NaiveDate, rate: rust_decimal::Decimal }
    struct Links { links: Vec<url::Url> }
    struct Texts { texts: Vec<String> }
    struct Integers { values: Vec<i64> }
    struct Floats { values: Vec<f64> }
    #[both(tag = "kind", rename_all = "snake_case")]
    enum Method { Cash, Card { last_four: String, expiry_year: u16 }, Transfer { iban: String } }
}

#[derive(Clone, Closed)]
struct Borrowed<'a> {
    sku: Cow<'a, str>,
    description: Cow<'a, str>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct PeerBorrowed<'a> {
    sku: &'a str,
    description: &'a str,
}

/// The ratio to reach on objects of 500 B to 1 MB, and on every other shape.
const ON_OBJECTS: f64 = 1.5;
const AHEAD: f64 = 1.0;

pub fn large() {
    let lines = Vec::from_iter((0..100_000).map(|n| order_line(n).to_string()));
    let json = order(0).to_string().replace("[]", &format!("[{}]", lines.join(","))).into_bytes();
    let peak = peak_memory_growth(|| ours::Order::from_json(&json).expect("the order is valid"));
    let [ours, peer, _] = times::<ours::Order, peer::Order>(&json);
    Row::new(format!("Closed: an order, {}", Figure::size_of(&json)), ours)
        .against("sonic-rs", peer)
        .target(AHEAD)
        .peak(peak)
        .print();
}

pub fn report() {
    compare::<ours::Login, peer::Login>("two members", br#"{"user":"ada","remember":true}"#);

    // `Value` sorts its members, which is not the order of declaration; the struct writes them in that order.
    for lines in [3, 80, 8000] {
        let sorted = order(lines).to_string().into_bytes();
        let parsed: peer::Order = serde_json::from_slice(&sorted).expect("the order is valid");
        let ours = ours::Order::from_json(&sorted).expect("the order is valid");
        compare_objects::<ours::Order, peer::Order>("an order", &write(&parsed));
        compare_objects::<ours::Order, peer::Order>("an order, members shuffled", &sorted);
        compare_objects::<ours::Order, peer::Order>("an order, indented", format!("{:#}", order(lines)).as_bytes());

        let [through_serde, peer] = race([
            Contender::new(|| serde_json::from_slice::<ours::Order>(black_box(&sorted))),
            Contender::new(|| serde_json::from_slice::<peer::Order>(black_box(&sorted))),
        ]);
        Row::new(format!("Closed: an order through `Deserialize`, {}", Figure::size_of(&sorted)), through_serde)
            .against("serde", peer)
            .print();
        let [ours, peer] =
            race([Contender::new(|| write(black_box(&ours))), Contender::new(|| write(black_box(&parsed)))]);
        Row::new(format!("Closed: write an order, {}", Figure::size_of(&sorted)), ours)
            .against("serde", peer)
            .target(AHEAD)
            .print();
    }

    let list =
        |name: &str, count: u64, item: fn(u64) -> Value| write(&json!({name: (0..count).map(item).collect::<Value>()}));
    let long = list("texts", 500, |_| "Plain words, café included. ".repeat(70).into());
    let escaped = list("texts", 5000, |_| "A \"quoted\" word\nand a\ttab. ".repeat(6).into());
    compare::<ours::Texts, peer::Texts>("long strings", &long);
    compare::<ours::Texts, peer::Texts>("escaped strings", &escaped);
    let integers = list("values", 100_000, |n| (scatter(n).cast_signed() >> (n % 64)).into());
    compare::<ours::Integers, peer::Integers>("integers", &integers);
    let decimals = list("values", 100_000, |n| ((scatter(n) % 1_000_000) as f64 / 100.0).into());
    compare::<ours::Floats, peer::Floats>("short decimals", &decimals);
    let floats = list("values", 50_000, |n| (scatter(n) as f64 / 1e17).into());
    compare::<ours::Floats, peer::Floats>("full floats", &floats);

    let payment = |n| {
        let at = chrono::DateTime::from_timestamp_millis((scatter(n) >> 23).cast_signed()).expect("a time");
        let id = uuid::Uuid::from_u64_pair(scatter(n), scatter(!n));
        json!({"id": id, "at": at, "day": at.date_naive(), "rate": format!("{}.{:02}", scatter(n) % 1000, n % 100)})
    };
    let payments = write(&(0..5000).map(payment).collect::<Value>());
    compare::<Vec<ours::Payment>, Vec<peer::Payment>>("UUIDs, times and decimals", &payments);
    let links = list("links", 5000, |n| format!("https://example.com/rooms/{n}?view=sea").into());
    compare::<ours::Links, peer::Links>("URLs", &links);

    let method = |n| match n % 3 {
        0 => json!({"kind": "cash"}),
        1 => json!({"kind": "card", "last_four": "4242", "expiry_year": 2031}),
        _ => json!({"kind": "transfer", "iban": "DE89370400440532013000"}),
    };
    compare::<Vec<ours::Method>, Vec<peer::Method>>(
        "tagged enums",
        &write(&(0..20_000).map(method).collect::<Value>()),
    );
    compare::<Borrowed, PeerBorrowed>("borrowed text", br#"{"sku":"SKU-000123","description":"Stoneware mug, blue"}"#);

    let wrong = order(2).to_string().replace("awaiting_payment", "lost").into_bytes();
    let [ours, peer] = race([
        Contender::new(|| ours::Order::from_json(black_box(&wrong)).err().expect("a fault")),
        Contender::new(|| serde_json::from_slice::<peer::Order>(black_box(&wrong)).err().expect("a fault")),
    ]);
    Row::new("Closed: refuse an order for its last member", ours).against("serde", peer).print();
}

fn compare<'a, Ours: Closed<'a> + Clone, Peer: Deserialize<'a>>(what: &str, json: &'a [u8]) {
    let [ours, peer, _] = times::<Ours, Peer>(json);
    Row::new(format!("Closed: {what}, {}", Figure::size_of(json)), ours)
        .against("sonic-rs", peer)
        .target(AHEAD)
        .print();
}

fn compare_objects<'a, Ours: Closed<'a> + Clone, Peer: Deserialize<'a>>(what: &str, json: &'a [u8]) {
    let [ours, peer, floor] = times::<Ours, Peer>(json);
    let job = format!("Closed: {what}, {}", Figure::size_of(json));
    Row::new(&job, ours).against("sonic-rs", peer).target(ON_OBJECTS).print();
    if what == "an order" {
        Row::new(job, ours).against("cloning the value", floor).print();
    }
}

/// Ours, the peer's and the floor's. A clone makes the same allocations as parsing, and reads nothing.
fn times<'a, Ours: Closed<'a> + Clone, Peer: Deserialize<'a>>(json: &'a [u8]) -> [Figure; 3] {
    let parsed = Ours::from_json(json).expect("the input is valid");
    race([
        Contender::new(|| Ours::from_json(black_box(json)).expect("the input is valid")),
        Contender::new(|| sonic_rs::from_slice::<Peer>(black_box(json)).expect("the input is valid")),
        Contender::new(|| black_box(&parsed).clone()),
    ])
}

fn order_line(n: u64) -> Value {
    json!({
        "sku": format!("SKU-{n:06}"),
        "description": "Stoneware mug, blue",
        "quantity": n % 12 + 1,
        "unit_price_minor": scatter(n) % 100_000,
        "weight_kg": (scatter(n) % 4000) as f64 / 1000.0,
    })
}

fn order(lines: u64) -> Value {
    json!({
        "order_id": 90_210_443,
        "customer": {"display_name": "A. Customer", "email": "a@example.com", "country": "DE", "marketing_consent": false},
        "status": "awaiting_payment",
        "lines": (0..lines).map(order_line).collect::<Value>(),
        "note": "Leave it at the door",
    })
}

fn scatter(n: u64) -> u64 {
    n.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

fn write(value: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(value).expect("the value is JSON")
}
