use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use hephkit::webhook::{Signer, Verifier, VerifyError};
use http::{HeaderMap, HeaderName};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Outcome, Stop, read};

pub fn sign(input: &Value) -> Outcome {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Input {
        secret: String,
        msg_id: String,
        timestamp: i64,
        payload_b64: String,
    }
    let Input { secret, msg_id, timestamp, payload_b64 } = read(input)?;
    let body = STANDARD.decode(payload_b64).map_err(Stop::bad_input)?;
    Ok(json!({ "signature": Signer::new(secret.parse()?).sign(&msg_id, timestamp, &body)? }))
}

pub fn verify(input: &Value) -> Outcome {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Input {
        secret: String,
        headers: BTreeMap<String, String>,
        payload_b64: String,
        now: i64,
    }
    let Input { secret, headers, payload_b64, now } = read(input)?;
    let body = STANDARD.decode(payload_b64).map_err(Stop::bad_input)?;
    let mut received = HeaderMap::new();
    for (name, value) in headers {
        let name = HeaderName::try_from(name).map_err(Stop::bad_input)?;
        // An empty value stands for a missing header, and one that HTTP cannot carry would not arrive either.
        received.extend(value.parse().ok().filter(|_| !value.is_empty()).map(|value| (name, value)));
    }
    Verifier::new(secret.parse().map_err(VerifyError::from)?).with_clock(move || now).verify(&received, &body)?;
    Ok(json!({ "ok": true }))
}
