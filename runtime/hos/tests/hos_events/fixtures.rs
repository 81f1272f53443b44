use std::fs;
use std::path::{Path, PathBuf};

use hephkit_hos::stream::{Issue, Lines, StreamCheck};
use hephkit_hos::{Event, Fault, Manifest};
use serde_json::{Value, json};

pub const PMS: &str = "urn:hos:pms:seaview";

pub fn event(event_type: &str, data: Value) -> Value {
    json!({
        "specversion": "1.0", "id": "e1", "source": PMS, "type": event_type, "time": "2027-03-05T10:00:00Z",
        "datacontenttype": "application/json", "hosschemaversion": "0.1", "hosrecordedat": "2027-03-05T10:00:02Z",
        "hostenant": "coast", "hosproperty": "seaview", "hospropertytimezone": "Atlantic/Madeira",
        "hossubjects": "stay:s1 unit:u1", "data": data,
    })
}

pub fn check_in() -> Value {
    event("stay.checked_in", json!({"stay_id": "s1", "unit_id": "u1"}))
}

pub fn status_change(dimension: &str, current: &str) -> Value {
    event(
        "unit.status_changed",
        json!({"unit_id": "u1", "dimension": dimension, "current": current, "authority_source": PMS}),
    )
}

pub fn snapshot(statuses: Value) -> Value {
    let data = json!({"unit_id": "u1", "statuses": statuses, "authority_source": PMS, "reason": "recovery"});
    event("unit.status_changed", data).with("/hosdatamode", "snapshot").with("/hossensitivity", "internal")
}

pub fn situation() -> Value {
    let data = json!({
        "stay_id": "s1", "reservation_id": "r1", "unit_id": null, "reason": "stay_started",
        "planned_arrival_at": "2027-03-05T15:00:00Z", "expected_arrival_at": null, "housekeeping": null,
        "evidence": [{"source": PMS, "id": "e1"}],
    });
    event("arrival.room_readiness_resolved", data)
}

pub fn manifest(events: Value) -> Value {
    json!({
        "hosmanifestversion": "0.1", "producer": PMS, "name": "Seaview PMS", "organization": {"name": "Coast Hotels"},
        "system_role": "pms", "property_ids": ["seaview"], "events": events,
        "delivery": {"mechanisms": ["webhook"], "guarantee": "at-least-once", "ordering": "none"},
        "replay": {"supported": true, "window_days": 30}, "retention": {"event_days": 90},
        "limitations": ["No group bookings."],
    })
}

pub fn check_in_manifest() -> Value {
    manifest(json!([{"type": "stay.checked_in", "authoritative": true}]))
}

pub trait Edit {
    fn with(self, pointer: &str, value: impl Into<Value>) -> Self;
    fn without(self, pointer: &str) -> Self;
    fn bytes(&self) -> Vec<u8>;
}

impl Edit for Value {
    fn with(mut self, pointer: &str, value: impl Into<Value>) -> Self {
        let (parent, name) = pointer.rsplit_once('/').unwrap();
        self.pointer_mut(parent).unwrap()[name] = value.into();
        self
    }

    fn without(mut self, pointer: &str) -> Self {
        let (parent, name) = pointer.rsplit_once('/').unwrap();
        self.pointer_mut(parent).unwrap().as_object_mut().unwrap().remove(name).unwrap();
        self
    }

    fn bytes(&self) -> Vec<u8> {
        self.to_string().into_bytes()
    }
}

pub fn parse(event: &Value) -> Event {
    Event::from_json(&event.bytes()).unwrap()
}

/// `path rule`, with `-` for no rule.
pub fn brief(fault: &Fault) -> String {
    format!("{} {}", fault.path, fault.rule.map_or("-", |rule| rule.as_str()))
}

pub fn errors(document: &Value) -> Vec<String> {
    hephkit_hos::validate(&document.bytes()).errors.iter().map(brief).collect()
}

/// `line severity path rule`, with 0 for no line.
pub fn briefs(issues: &[Issue]) -> Vec<String> {
    let line =
        |issue: &Issue| format!("{} {} {}", issue.line.unwrap_or(0), issue.severity.as_str(), brief(&issue.fault));
    issues.iter().map(line).collect()
}

/// JSON Lines, in which a string stands for itself.
pub fn stream(lines: &[Value]) -> String {
    lines.iter().map(|line| line.as_str().map_or_else(|| line.to_string(), str::to_owned) + "\n").collect()
}

pub fn check_stream(text: &str, manifests: &[Value]) -> (StreamCheck, Vec<Issue>) {
    let mut issues = Vec::new();
    let manifests = Vec::from_iter(manifests.iter().map(|manifest| Manifest::from_json(&manifest.bytes())));
    let mut check =
        if manifests.is_empty() { StreamCheck::new() } else { StreamCheck::with_manifests(&manifests, &mut issues) };
    let mut lines = Lines::new(text.as_bytes());
    while let Some(line) = lines.next_line().unwrap() {
        check.line(&line, &mut issues);
    }
    (check, issues)
}

pub fn generated(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../generated").join(path)
}

pub fn reference(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("HEPHKIT_REFERENCE").expect("HEPHKIT_REFERENCE is set")).join("hos").join(path)
}

pub fn read_json(path: &Path) -> Value {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

/// The JSON files of a folder, by name. There is at least one.
pub fn json_files(folder: &Path) -> Vec<(PathBuf, Value)> {
    let mut paths = Vec::from_iter(fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()));
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
    paths.sort();
    assert!(!paths.is_empty(), "{} has no JSON file", folder.display());
    paths.into_iter().map(|path| (path.clone(), read_json(&path))).collect()
}
