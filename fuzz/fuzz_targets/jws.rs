//! Signed manifests, beside ring.
//!
//! An input that starts with `{` is a protected header, which is signed properly and must then be judged on its merits.
//! Any other is an edit to a published file: a byte to choose the file, two for the offset, one for how much to remove,
//! and then the bytes to insert.

#![no_main]

use std::sync::LazyLock;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use hephkit_fuzz::{Document, may_be_too_deep};
use hephkit_hos::signing::{KeySet, PrivateKey, SignedManifest};
use ring::signature::{Ed25519KeyPair, KeyPair};
use serde_json::{Value, json};

const MANIFEST: &[u8] = include_bytes!("../../runtime/hos/tests/hos_signing/manifest.json");
const NOW: u32 = 1_800_000_000;

/// The example key of RFC 7515, appendix A.3.
const P256: &str = r#"{"kty": "EC", "crv": "P-256", "kid": "ec", "x": "f83OJ3D2xF1Bg8vub9tLe1gHMzV76e8Tus9uPHvRVEU",
    "y": "x_FEzRu9m36HLN_tue659LNpXW6pCyStikYjKIWI5a0", "d": "jpsQnnGQmL-YBIffH1136cspYG6-0iY7X1fCE9-E9LI"}"#;

static ED25519: LazyLock<Ed25519KeyPair> = LazyLock::new(|| Ed25519KeyPair::from_seed_unchecked(&[7; 32]).unwrap());
static CANONICAL: LazyLock<String> = LazyLock::new(|| Document::read(MANIFEST).unwrap().canonical().unwrap());
static KEYS: LazyLock<KeySet> = LazyLock::new(|| {
    let ed25519 = json!({"kty": "OKP", "crv": "Ed25519", "kid": "ed", "x": BASE64.encode(ED25519.public_key())});
    let mut keys = KeySet::from_json(json!({"keys": [ed25519]}).to_string().as_bytes()).unwrap();
    keys.add(&PrivateKey::from_jwk(P256.as_bytes()).unwrap()).unwrap();
    keys
});
static GENUINE: LazyLock<[SignedManifest; 2]> = LazyLock::new(|| {
    let header = json!({"alg": "Ed25519", "kid": "ed", "iat": NOW, "exp": NOW + 1}).to_string();
    let es256 = PrivateKey::from_jwk(P256.as_bytes()).unwrap().sign(MANIFEST, now(), Duration::from_secs(1)).unwrap();
    [signed_by_the_peer(header.as_bytes()), es256]
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| match input {
    [b'{', ..] => judges_the_header(input),
    [choice, low, high, removed, inserted @ ..] => {
        let edit = |file: &[u8]| {
            let (before, rest) = file.split_at(usize::from(u16::from_le_bytes([*low, *high])) % (file.len() + 1));
            [before, inserted, &rest[rest.len().min(usize::from(*removed))..]].concat()
        };
        let genuine = &GENUINE[usize::from(choice % 2)];
        match choice / 2 % 3 {
            0 => refuses_another_signature(genuine, String::from_utf8_lossy(&edit(genuine.jws.as_bytes())).into()),
            1 => refuses_another_manifest(genuine, edit(MANIFEST)),
            _ => refuses_another_key(genuine, &edit(KEYS.to_json().as_bytes())),
        }
    }
    _ => {}
});

fn now() -> SystemTime {
    UNIX_EPOCH + Duration::from_secs(NOW.into())
}

fn signed_by_the_peer(header: &[u8]) -> SignedManifest {
    let header = BASE64.encode(header);
    let signature = ED25519.sign(format!("{header}.{}", BASE64.encode(&*CANONICAL)).as_bytes());
    SignedManifest { manifest: MANIFEST.to_vec(), jws: format!("{header}..{}", BASE64.encode(signature)) }
}

fn judges_the_header(header: &[u8]) {
    let ours = signed_by_the_peer(header).verify_signature(&KEYS, now());
    let expected = Document::read(header).map(|document| document.value).filter(is_acceptable);
    if !may_be_too_deep(header) {
        assert_eq!(ours.is_ok(), expected.is_some(), "{ours:?}");
    }
}

fn is_acceptable(header: &Value) -> bool {
    let seconds = |name| header[name].as_f64().filter(|it| it.fract() == 0.0 && it.abs() < 2_f64.powi(53));
    let is_live = |(iat, exp)| iat < exp && iat - 60.0 <= f64::from(NOW) && f64::from(NOW) < exp + 60.0;
    header["alg"] == "Ed25519"
        && header["kid"] == "ed"
        && header.get("crit").or(header.get("b64")).is_none()
        && seconds("iat").zip(seconds("exp")).is_some_and(is_live)
}

fn refuses_another_signature(genuine: &SignedManifest, jws: String) {
    let is_same = jws.trim() == genuine.jws;
    assert_eq!(SignedManifest { jws, ..genuine.clone() }.verify_signature(&KEYS, now()).is_ok(), is_same);
}

fn refuses_another_manifest(genuine: &SignedManifest, manifest: Vec<u8>) {
    let is_same = Document::read(&manifest).and_then(|document| document.canonical()).as_ref() == Some(&CANONICAL);
    assert_eq!(SignedManifest { manifest, ..genuine.clone() }.verify_signature(&KEYS, now()).is_ok(), is_same);
}

fn refuses_another_key(genuine: &SignedManifest, json: &[u8]) {
    let Ok(keys) = KeySet::from_json(json) else {
        return assert!(Document::read(json).is_none(), "refused JSON");
    };
    if let Ok(verified) = genuine.verify_signature(&keys, now()) {
        let signer = genuine.verify_signature(&KEYS, now()).unwrap().key;
        assert!(["kty", "crv", "kid", "x"].iter().all(|name| verified.key[name] == signer[name]), "{verified:?}");
        assert!(verified.key.get("d").is_none());
    }
}
