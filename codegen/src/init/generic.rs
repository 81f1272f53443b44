//! The codes that every API needs, under the team's own prefix, so that it sends none of heph's.

use serde_json::Value;

use crate::import::Draft;
use crate::model::ErrorEntry;

/// A catalogue without the kit starts with these areas, and with the common statuses of the area `HTTP`.
const COMMON_AREAS: [&str; 5] = ["GEN", "VAL", "NF", "AUTH", "RATE"];
const COMMON_STATUSES: [u16; 8] = [400, 405, 409, 413, 415, 502, 503, 504];

/// An entry for each `standard` one, which it replaces. The kit can send any of them, so with it none is left out.
pub(super) fn entries(standard: &[ErrorEntry], prefix: &str, has_kit: bool) -> String {
    let is_common = |entry: &ErrorEntry| {
        COMMON_AREAS.contains(&entry.area.as_str())
            || entry.area == "HTTP" && entry.status.is_some_and(|status| COMMON_STATUSES.contains(&status))
    };
    let wanted = standard.iter().filter(|entry| has_kit || is_common(entry));
    wanted.map(|entry| draft(entry, prefix).to_yaml(0)).collect()
}

fn draft(entry: &ErrorEntry, prefix: &str) -> Draft {
    let renamed = |text: &str| text.replace(&format!("{}-", entry.catalogue), &format!("{prefix}-"));
    // Where a code stands in heph-spec is of no interest to the team's callers.
    let paragraphs = entry.guidance.split("\n\n").filter(|paragraph| !paragraph.contains("addition to heph-spec"));
    let mut draft = Draft::new(&entry.origin.entry());
    draft.set("code", renamed(&entry.code));
    draft.set("replaces", Some(entry.code.as_str()).filter(|_| entry.catalogue != prefix));
    draft.set("status", entry.status);
    draft.set("title", entry.title.as_str());
    draft.set("area", entry.area.as_str());
    draft.set("detail_hint", entry.detail_hint.as_str());
    draft.set("retryable", entry.retryable.then_some(Value::Bool(true)));
    draft.set("guidance", renamed(&paragraphs.collect::<Vec<_>>().join("\n\n")));
    draft
}
