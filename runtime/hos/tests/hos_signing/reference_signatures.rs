//! The signatures that the standard's authors publish.

use std::fs;
use std::path::PathBuf;

use hephkit_hos::data::Timestamp;
use hephkit_hos::signing::{KeySet, SignedManifest};
use serde_json::{Value, json};

use crate::producer::at;

fn folder() -> PathBuf {
    PathBuf::from(std::env::var_os("HEPHKIT_REFERENCE").expect("HEPHKIT_REFERENCE")).join("hos/signing")
}

#[test]
#[ignore = "needs HEPHKIT_REFERENCE"]
fn each_case_gets_its_verdict_and_reason() {
    let cases =
        Vec::from_iter(folder().read_dir().unwrap().map(|entry| entry.unwrap().path()).filter(|it| it.is_file()));
    assert!(!cases.is_empty());
    for path in cases {
        let case: Value = fs::read_to_string(&path).unwrap().parse().unwrap();
        let now = case["at"].as_str().unwrap().parse::<Timestamp>().unwrap().instant().unix_seconds();
        let signed =
            SignedManifest { manifest: case["manifest"].to_string().into(), jws: case["jws"].as_str().unwrap().into() };
        let verdict = match signed
            .verify_signature(&KeySet::from_json(case["jwks"].to_string().as_bytes()).unwrap(), at(now as u64))
        {
            Ok(_) => json!({"valid": true}),
            Err(rejection) => json!({"valid": false, "error": rejection.reason}),
        };
        assert_eq!(verdict, case["expected"], "{}", path.display());
    }
}

#[test]
#[ignore = "needs HEPHKIT_REFERENCE"]
fn the_well_known_files_are_trusted() {
    let read = |name| fs::read_to_string(folder().join("well-known").join(name)).unwrap();
    let producer = read("manifest.json").parse::<Value>().unwrap()["producer"].as_str().unwrap().parse().unwrap();
    let signed = SignedManifest { manifest: read("manifest.json").into(), jws: read("manifest.jws") };
    let trusted =
        signed.verify(&KeySet::from_json(read("jwks.json").as_bytes()).unwrap(), &producer, at(1_800_000_000));
    assert_eq!(trusted.unwrap().expires_at(), Some(1_821_916_800));
}
