//! The codes that every API needs, under the team's own prefix, so that it sends none of heph's.

use serde_json::Value;

use crate::import::Draft;
use crate::model::ErrorEntry;

/// What a catalogue without the kit starts with.
const COMMON_CODES: [&str; 14] = [
    "HEPH-GEN-500",
    "HEPH-VAL-422",
    "HEPH-NF-404",
    "HEPH-AUTH-401",
    "HEPH-AUTH-403",
    "HEPH-RATE-429",
    "HEPH-HTTP-400",
    "HEPH-HTTP-405",
    "HEPH-HTTP-409",
    "HEPH-HTTP-413",
    "HEPH-HTTP-415",
    "HEPH-HTTP-502",
    "HEPH-HTTP-503",
    "HEPH-HTTP-504",
];

/// An entry for each `standard` one, which it replaces. The kit can send any of them, so with it none is left out.
pub(super) fn entries(standard: &[ErrorEntry], prefix: &str, has_kit: bool) -> String {
    let wanted = standard.iter().filter(|entry| has_kit || COMMON_CODES.contains(&entry.code.as_str()));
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
