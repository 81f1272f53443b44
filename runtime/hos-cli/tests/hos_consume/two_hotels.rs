//! Two tenants with a hotel each, their producers and their readers.

use std::sync::atomic::{AtomicI64, Ordering};

use hephkit::webhook::Signer;
use serde_json::{Value, json};

use crate::server::{Answer, Server, exchange, new_secret};
use crate::support::Folder;

pub const HARBOUR: &str = "the-token-of-harbour";
pub const UPLAND: &str = "the-token-of-upland";
pub const BOTH: &str = "the-token-of-the-head-office";
pub const QUAY: &str = "/v1/tenants/harbour/properties/quay";
pub const HILL: &str = "/v1/tenants/upland/properties/hill";

/// The desk and the floors serve both tenants, and the works only the harbour.
pub const WITHOUT_READERS: &str = "
properties: { quay: harbour, hill: upland }
producers:
  desk: { source: 'urn:example:desk', secret: { file: desk.secret }, manifest: producers/desk.json }
  floors: { source: 'urn:example:floors', secret: { file: floors.secret }, manifest: producers/floors.json }
  works: { source: 'urn:example:works', secret: { file: works.secret }, manifest: producers/works.json }
";
pub const READERS: &str = "
readers:
  harbour: { token: { file: harbour.token }, tenants: [harbour] }
  upland: { token: { file: upland.token }, tenants: [upland] }
  office: { token: { file: office.token }, tenants: [harbour, upland] }
";

pub fn two_hotels() -> Folder {
    let folder = Folder::new();
    folder.ok(r#"sed -i 's/\["quay"\]/["quay", "hill"]/' producers/desk.json producers/floors.json"#);
    for producer in ["desk", "floors", "works"] {
        new_secret(&folder, producer);
    }
    for (name, token) in [("harbour", HARBOUR), ("upland", UPLAND), ("office", BOTH)] {
        folder.write(&format!("{name}.token"), format!("{token}\r\n"));
    }
    folder.write("serve.yaml", [WITHOUT_READERS, READERS].concat());
    folder
}

/// An event at the quay. Each is later than the one before.
pub fn event(producer: &str, event_type: &str, data: Value) -> String {
    static COUNT: AtomicI64 = AtomicI64::new(0);
    let number = COUNT.fetch_add(1, Ordering::Relaxed);
    let time = jiff::Timestamp::from_second(1_772_323_200 + number).unwrap().to_string();
    let event = json!({
        "specversion": "1.0", "datacontenttype": "application/json", "hosschemaversion": "0.1",
        "source": format!("urn:example:{producer}"), "id": format!("{producer}-{number}"), "type": event_type,
        "time": time, "hosrecordedat": time, "hossubjects": "property:quay",
        "hostenant": "harbour", "hosproperty": "quay", "hospropertytimezone": "Europe/Oslo", "data": data,
    });
    event.to_string()
}

pub fn at_the_hill(event: &str) -> String {
    event.replace("harbour", "upland").replace("quay", "hill")
}

pub fn expected(stay: &str, arrival: &str) -> String {
    let data = json!({
        "stay_id": stay, "reservation_id": format!("r-{stay}"),
        "planned_arrival_at": arrival, "planned_departure_at": "2026-04-09T10:00:00Z",
    });
    event("desk", "stay.expected", data)
}

pub fn assigned(stay: &str, unit: &str) -> String {
    event("desk", "stay.unit_assigned", json!({ "stay_id": stay, "unit_id": unit, "previous_unit_id": null }))
}

/// A guest who is due in `unit` at 15:00 on 5 March, by the quay's clock.
pub fn due_in(stay: &str, unit: &str) -> [String; 2] {
    [expected(stay, "2026-03-05T14:00:00Z"), assigned(stay, unit)]
}

pub fn housekeeping(producer: &str, unit: &str, status: &str) -> String {
    let data = json!({
        "unit_id": unit, "dimension": "housekeeping", "current": status, "authority_source": "urn:example:floors",
    });
    event(producer, "unit.status_changed", data)
}

/// Puts whoever is [due in](due_in) the unit at risk.
pub fn repair(unit: &str) -> String {
    let data = json!({
        "maintenance_id": format!("m-{unit}"), "unit_id": unit, "statuses": { "maintenance": "out_of_service" },
        "starts_at": "2026-03-05T12:00:00Z", "ends_at": "2026-03-06T08:30:00Z",
    });
    event("works", "unit.maintenance_scheduled", data)
}

pub fn repair_called_off(unit: &str) -> String {
    event("works", "unit.maintenance_cancelled", json!({ "maintenance_id": format!("m-{unit}"), "unit_id": unit }))
}

/// The member at `pointer` of each of a page's items.
pub fn column(page: &Value, pointer: &str) -> Vec<Value> {
    let items = page["items"].as_array().unwrap_or_else(|| panic!("{page}"));
    items.iter().map(|item| item.pointer(pointer).cloned().unwrap_or_default()).collect()
}

/// HTTP/1.0, so that the body is not chunked.
pub fn get_request(token: &str, path: &str, headers: &str) -> String {
    format!("GET {path} HTTP/1.0\r\nauthorization: Bearer {token}\r\n{headers}\r\n")
}

impl Server {
    pub fn get(&self, token: &str, path: &str) -> Answer {
        exchange(&self.address, &get_request(token, path, "")).unwrap()
    }

    #[track_caller]
    pub fn read(&self, token: &str, path: &str) -> Value {
        let answer = self.get(token, path);
        assert_eq!(answer.status, 200, "{path}: {answer:?}");
        answer.body
    }

    /// Posts a batch as this producer.
    pub fn post_lines(&self, folder: &Folder, producer: &str, lines: &[impl AsRef<str>]) -> Answer {
        let signer = Signer::new(folder.read(&format!("{producer}.secret")).trim().parse().unwrap());
        let body = Vec::from_iter(lines.iter().map(AsRef::as_ref)).join("\n");
        self.post(producer, &signer, "content-type: application/jsonl\r\n", &body)
    }

    /// Posts each event as its own producer, in order.
    #[track_caller]
    pub fn deliver(&self, folder: &Folder, events: &[String]) {
        let producer = |event: &str| event.parse::<Value>().unwrap()["source"].as_str().unwrap()[12..].to_owned();
        for batch in events.chunk_by(|first, second| producer(first) == producer(second)) {
            let answer = self.post_lines(folder, &producer(&batch[0]), batch);
            assert!(answer.body["results"].as_array().unwrap().iter().all(|it| it["status"] == 200), "{answer:?}");
        }
    }
}
