use std::time::Duration;

use hephkit_hos::signing::Algorithm::{Ed25519, Es256};
use hephkit_hos::signing::{Header, KeySet, PrivateKey, RotationError, SignError};
use serde_json::{Value, json};

use crate::producer::{HOUR, MANIFEST, Producer, at};

#[test]
fn a_stored_key_signs_as_it_did_and_never_shows_its_secret() {
    for algorithm in [Ed25519, Es256] {
        let producer = Producer::new(algorithm);
        let stored = producer.key.to_jwk();
        let key = PrivateKey::from_jwk(stored.as_bytes()).unwrap();
        assert_eq!(key.sign(MANIFEST.as_bytes(), at(5), HOUR).unwrap(), producer.sign(at(5)));

        let secret = stored.parse::<Value>().unwrap()["d"].as_str().unwrap().to_owned();
        assert!(!format!("{key:?}{}", producer.keys.to_json()).contains(&secret));
        assert!(format!("{key:?}").contains(key.kid()));
    }
}

#[test]
fn a_key_without_an_id_goes_by_its_thumbprint() {
    for algorithm in [Ed25519, Es256] {
        let generated = PrivateKey::generate(algorithm).unwrap();
        let mut jwk: Value = generated.to_jwk().parse().unwrap();
        jwk.as_object_mut().unwrap().remove("kid");
        assert_eq!(PrivateKey::from_jwk(jwk.to_string().as_bytes()).unwrap().kid(), generated.kid());
    }
}

#[test]
fn a_key_that_could_not_make_a_good_signature_is_refused() {
    let jwk = || Producer::new(Ed25519).key.to_jwk().parse::<Value>().unwrap();
    let cases = [
        ("d", jwk()["d"].take(), "does not belong"),
        ("d", json!(7), "32 bytes"),
        ("kid", json!(null), "`kid` must be text"),
        ("kid", json!(""), "not empty"),
        ("kty", json!("RSA"), "must be OKP"),
        ("key_ops", json!(["verify"]), "must list sign"),
    ];
    for (member, value, cause) in cases {
        let mut jwk = jwk();
        jwk[member] = value;
        let error = PrivateKey::from_jwk(jwk.to_string().as_bytes()).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_key_file_has_one_reading() {
    let jwk = Producer::new(Ed25519).key.to_jwk();
    let refusal = |json: String| PrivateKey::from_jwk(json.as_bytes()).unwrap_err().to_string();
    assert!(refusal(jwk.replacen('{', r#"{"kid": "other","#, 1)).contains("/kid"));
    assert!(refusal(json!({"$serde_json::private::RawValue": jwk}).to_string()).contains("no `d`"));
    assert!(refusal(jwk + &" ".repeat(1 << 20)).contains("larger than the limit"));
}

#[test]
fn only_a_valid_manifest_is_signed_and_only_for_a_real_lifetime() {
    let key = Producer::new(Ed25519).key;
    assert!(matches!(key.sign(b"{}", at(5), HOUR), Err(SignError::Invalid(_))));
    let longest = Duration::from_secs((1 << 53) - 1 - 5);
    let header = Header::of(&key.sign(MANIFEST.as_bytes(), at(5), longest).unwrap().jws).unwrap();
    assert_eq!(header.expiry(), "Unix time 9007199254740991");
    for lifetime in [Duration::from_millis(999), longest + Duration::from_secs(1), Duration::MAX] {
        assert!(matches!(key.sign(MANIFEST.as_bytes(), at(5), lifetime), Err(SignError::Lifetime)));
    }
}

#[test]
fn a_key_outlives_its_signatures_unless_it_is_compromised() {
    let old = Producer::new(Ed25519);
    let new = Producer::new(Es256);
    let kid = old.key.kid();
    let mut keys = old.keys.clone();
    keys.add(&new.key).unwrap();
    assert_eq!(keys.add(&new.key), Err(RotationError::Taken(new.key.kid().to_owned())));
    let signatures = [old.sign(at(1000)), old.sign(at(0)), new.sign(at(2000))].map(|it| Header::of(&it.jws).unwrap());

    let still_live = RotationError::StillLive { kid: kid.to_owned(), until: 4600 };
    assert_eq!(keys.retire(kid, &signatures, at(4659)), Err(still_live));
    let mut compromised = keys.clone();
    compromised.remove_compromised(kid).unwrap();
    keys.retire(kid, &signatures, at(4660)).unwrap();
    assert_eq!([&keys, &compromised], [&new.keys; 2]);
    assert_eq!(keys.remove_compromised(kid), Err(RotationError::Absent(kid.to_owned())));
}

#[test]
fn changing_a_set_keeps_what_else_it_holds() {
    let before = json!({"note": "ours", "keys": [{"kty": "RSA", "kid": "r", "n": "AQ"}]});
    let key = Producer::new(Ed25519).key;
    let mut keys = KeySet::from_json(before.to_string().as_bytes()).unwrap();
    keys.add(&key).unwrap();
    keys.remove_compromised(key.kid()).unwrap();
    assert_eq!(keys.to_json().parse::<Value>().unwrap(), before);
    assert_eq!(KeySet::from_json(b"[]").unwrap().add(&key), Err(RotationError::NotAKeySet));
}
