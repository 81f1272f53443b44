//! Manifests for trial runs, which go by what a manifest declares even if it is not valid, as the reference command does.

use std::fmt::Display;

use hephkit_hos::manifest::Declaration;
use hephkit_hos::{Manifest, TrustedManifest};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::output::warn;

/// Trusts `json`, with a warning if it is invalid. Gives nothing if it can declare nothing.
pub fn install(json: &[u8], label: impl Display) -> Option<TrustedManifest> {
    let manifest = Manifest::from_json(json).map(Some).unwrap_or_else(|invalid| {
        warn(format_args!("{label} is not a valid manifest, so only its usable declarations count: {invalid}"));
        salvage(&serde_json::from_slice(json).ok()?)
    });
    manifest.map(TrustedManifest::install)
}

/// Keeps the three members that decide an event's standing, less any item that no valid event could match.
fn salvage(draft: &Value) -> Option<Manifest> {
    let declaration = |entry: &Value| {
        Some(Declaration {
            event_type: read(&entry["type"])?,
            dimensions: items(&entry["dimensions"], read),
            authoritative: entry["authoritative"] == true,
            snapshot: entry["snapshot"].as_bool(),
            note: None,
        })
    };
    let filler = json!({
        "hosmanifestversion": "0.1", "producer": draft["producer"], "name": "-", "organization": { "name": "-" },
        "system_role": "other", "property_ids": ["none"], "events": [{ "type": "stay.expected", "authoritative": false }],
        "delivery": { "mechanisms": ["file"], "guarantee": "at-least-once", "ordering": "none" },
        "replay": { "supported": false }, "retention": { "event_days": 30 }, "limitations": [],
    });
    Some(Manifest {
        property_ids: items(&draft["property_ids"], read)?,
        events: items(&draft["events"], declaration)?,
        ..Manifest::from_json(filler.to_string().as_bytes()).ok()?
    })
}

fn items<T>(array: &Value, item: impl Fn(&Value) -> Option<T>) -> Option<Vec<T>> {
    Some(array.as_array()?.iter().filter_map(item).collect())
}

fn read<T: DeserializeOwned>(value: &Value) -> Option<T> {
    T::deserialize(value).ok()
}
