use hephkit::Problem;
use hephkit::canonical::{canonicalize, content_hash};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Outcome, read};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Input {
    json: String,
}

pub fn jcs(input: &Value) -> Outcome {
    Ok(canonical(read::<Input>(input)?.json.as_bytes())?)
}

pub fn canonical(json: &[u8]) -> Result<Value, Problem> {
    Ok(json!({ "canonical": String::from_utf8_lossy(&canonicalize(json)?) }))
}

pub fn content(input: &Value) -> Outcome {
    Ok(json!({ "hash": content_hash(read::<Input>(input)?.json.as_bytes())? }))
}
