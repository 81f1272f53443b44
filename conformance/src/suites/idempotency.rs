use hephkit::idempotency::{Fingerprint, KeyPolicy};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Outcome, read};

pub fn key(input: &Value) -> Outcome {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Input {
        key: Option<String>,
        required: bool,
    }
    let Input { key, required } = read(input)?;
    let policy = if required { KeyPolicy::Required } else { KeyPolicy::Optional };
    Ok(if policy.key(key)?.is_some() { json!({ "ok": true }) } else { json!({ "ignored": true }) })
}

pub fn fingerprint(input: &Value) -> Outcome {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Input {
        method: String,
        path: String,
        media_type: Option<String>,
        #[serde(default)]
        body: String,
    }
    let Input { method, path, media_type, body } = read(input)?;
    let content_type = media_type.as_deref().map(str::as_bytes);
    let jcs = Fingerprint::canonical_request(&method, &path, content_type, body.as_bytes())?;
    let fingerprint = Fingerprint::of(&method, &path, content_type, body.as_bytes())?;
    Ok(json!({ "jcs": String::from_utf8_lossy(&jcs), "fingerprint": fingerprint.to_string() }))
}
