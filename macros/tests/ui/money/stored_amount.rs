use hephkit::money::StoredAmount;
use serde::Serialize;

fn compute(stored: StoredAmount) {
    let _ = stored.checked_add(stored);
}

fn send(stored: StoredAmount, wire: &mut serde_json::Serializer<Vec<u8>>) {
    let _ = stored.serialize(wire);
}

fn main() {}
