use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use hephkit_hos::signing::Algorithm::{self, Ed25519, Es256};
use hephkit_hos::signing::Reason::{self, *};
use hephkit_hos::signing::{KeySet, SignedManifest, Untrusted};
use p256::ecdsa::signature::Signer;
use serde_json::{Value, json};

use crate::producer::{MANIFEST, Producer, at, source};

const NOW: u64 = 1_800_000_000;

/// The three files, open to tampering.
struct Files {
    signed: SignedManifest,
    jwk: Value,
    private: Value,
}

impl Files {
    fn new(algorithm: Algorithm) -> Self {
        Self::of(&Producer::new(algorithm))
    }

    fn of(producer: &Producer) -> Self {
        let jwk = producer.keys.to_json().parse::<Value>().unwrap()["keys"][0].take();
        Self { signed: producer.sign(at(NOW)), jwk, private: producer.key.to_jwk().parse().unwrap() }
    }

    fn against(&self, keys: &Value, now: u64) -> Option<Reason> {
        let keys = KeySet::from_json(keys.to_string().as_bytes()).unwrap();
        self.signed.verify_signature(&keys, at(now)).err().map(|rejection| rejection.reason)
    }

    fn reason(&self) -> Option<Reason> {
        self.against(&json!({"keys": [self.jwk]}), NOW)
    }

    /// Really signs under `header`, so that only the header can be at fault.
    fn with_header(mut self, header: &str) -> Self {
        let seed = BASE64.decode(self.private["d"].as_str().unwrap()).unwrap();
        let key = ed25519_dalek::SigningKey::from_bytes(&seed.try_into().unwrap());
        let payload = hephkit::canonical::canonicalize(&self.signed.manifest).unwrap();
        let header = BASE64.encode(header.replace("KID", self.jwk["kid"].as_str().unwrap()));
        let signature = key.sign(format!("{header}.{}", BASE64.encode(payload)).as_bytes());
        self.signed.jws = format!("{header}..{}", BASE64.encode(signature.to_bytes()));
        self
    }

    fn signature(&self) -> Vec<u8> {
        BASE64.decode(self.signed.jws.rsplit('.').next().unwrap()).unwrap()
    }

    fn set_signature(&mut self, bytes: &[u8]) {
        self.signed.jws = format!("{}..{}", self.signed.jws.split('.').next().unwrap(), BASE64.encode(bytes));
    }
}

#[test]
fn what_is_signed_is_the_canonical_form_of_what_was_received() {
    for algorithm in [Ed25519, Es256] {
        let mut files = Files::new(algorithm);
        files.signed.manifest = MANIFEST.parse::<Value>().unwrap().to_string().replace("30.0", "3e1").into();
        assert_eq!(files.reason(), None);
        files.signed.manifest = MANIFEST.replace(r#", "snapshot": false"#, "").into();
        assert_eq!(files.reason(), Some(BadSignature), "an explicit default is part of what was signed");
        files.signed.manifest = MANIFEST.replace("No group", r"\ud800").into();
        assert_eq!(files.reason(), Some(Malformed));
    }
}

#[test]
fn members_that_we_do_not_know_are_signed_too() {
    let mut files = Files::new(Ed25519);
    files.signed.manifest = MANIFEST.replacen('{', r#"{"later": 1,"#, 1).into();
    assert_eq!(files.reason(), Some(BadSignature));
    assert_eq!(files.with_header(r#"{"alg":"Ed25519","kid":"KID","iat":0,"exp":1900000000}"#).reason(), None);
}

#[test]
fn the_header_is_signed_as_received_and_held_to_the_standard() {
    const RAW: &str = "$serde_json::private::RawValue";
    let times = r#""iat": 1800000000, "exp": 1800000001"#;
    let cases = [
        (format!(r#"{{ {times}, "typ": "x", "kid": "KID", "alg": "Ed25519" }}"#), None),
        (r#"{"alg":"Ed25519","kid":"KID","iat":1.8e9,"exp":1900000000.0}"#.to_owned(), None),
        (format!(r#"{{"alg":"EdDSA","kid":"KID",{times}}}"#), Some(UnsupportedAlgorithm)),
        (format!(r#"{{"alg":"none","kid":"KID",{times}}}"#), Some(UnsupportedAlgorithm)),
        (format!(r#"{{"kid":"KID","crit":[],{times}}}"#), Some(UnsupportedAlgorithm)),
        (format!(r#"{{"alg":"Ed25519","kid":"KID","crit":["exp"],{times}}}"#), Some(Malformed)),
        (format!(r#"{{"alg":"Ed25519","kid":"KID","b64":true,{times}}}"#), Some(Malformed)),
        (format!(r#"{{"alg":"Ed25519","kid":"",{times}}}"#), Some(Malformed)),
        (format!(r#"{{"alg":"Ed25519","kid":"other",{times}}}"#), Some(UnknownKey)),
        (format!(r#"{{"alg":"ES256","kid":"KID",{times}}}"#), Some(UnusableKey)),
        ("[]".to_owned(), Some(Malformed)),
        (format!(r#"{{"alg":"Ed25519","kid":{{"{RAW}":"\"KID\""}},{times}}}"#), Some(Malformed)),
        (format!(r#"{{"alg":"Ed25519","kid":"KID","x":{{"{RAW}":1}},{times}}}"#), None),
    ];
    for (header, reason) in cases {
        assert_eq!(Files::new(Ed25519).with_header(&header).reason(), reason, "{header}");
    }
    for times in [
        r#""iat":1"#,
        r#""exp":2e9"#,
        r#""iat":1.5,"exp":2e9"#,
        r#""iat":1,"exp":"2000000000""#,
        r#""iat":2e9,"exp":2e9"#,
        r#""iat":-1e300,"exp":1e300"#,
    ] {
        let header = format!(r#"{{"alg":"Ed25519","kid":"KID",{times}}}"#);
        assert_eq!(Files::new(Ed25519).with_header(&header).reason(), Some(Malformed), "{header}");
    }
}

#[test]
fn the_signature_is_detached_and_unpadded_but_may_end_in_a_newline() {
    let mut files = Files::new(Ed25519);
    let jws = files.signed.jws.clone();
    let malformed =
        [jws.replace("..", ".e30."), jws.replace("..", "."), format!("{jws}."), format!("{jws}=="), String::new()];
    for text in malformed {
        files.signed.jws = text;
        assert_eq!(files.reason(), Some(Malformed), "{}", files.signed.jws);
    }
    files.signed.jws = format!(" {jws}\r\n");
    assert_eq!(files.reason(), None);

    let mut files = files.with_header(r#"{"alg":"Ed25519","kid":"KID","iat":0,"exp":1900000000} "#);
    let header = files.signed.jws.split('.').next().unwrap();
    let padded = base64::engine::general_purpose::URL_SAFE.encode(BASE64.decode(header).unwrap());
    files.signed.jws = files.signed.jws.replace(header, &padded);
    assert_eq!((padded.ends_with('='), files.reason()), (true, Some(Malformed)));
}

#[test]
fn clocks_may_differ_by_a_minute_and_no_more() {
    let files = Files::new(Ed25519);
    let reason = |now| files.against(&json!({"keys": [files.jwk]}), now);
    assert_eq!(
        [NOW - 61, NOW - 60, NOW + 3659, NOW + 3660].map(reason),
        [Some(NotYetValid), None, None, Some(Expired)]
    );
}

#[test]
fn a_signature_out_of_its_time_is_refused_with_its_dates_and_its_header() {
    let producer = Producer::new(Ed25519);
    let rejection = |now| producer.sign(at(NOW)).verify_signature(&producer.keys, at(now)).unwrap_err();
    assert_eq!(rejection(0).message, "the signature is not valid before 2027-01-15T08:00:00Z");
    assert_eq!(rejection(2 * NOW).message, "the signature expired at 2027-01-15T09:00:00Z");
    assert_eq!(rejection(0).header.unwrap()["kid"], producer.key.kid());
}

#[test]
fn the_named_key_must_be_public_whole_and_meant_for_this() {
    for algorithm in [Ed25519, Es256] {
        let cases = [
            ("ext", json!(true), None),
            ("key_ops", json!(["sign", "verify"]), None),
            ("alg", json!("EdDSA"), Some(UnusableKey)),
            ("use", json!("enc"), Some(UnusableKey)),
            ("key_ops", json!(["sign"]), Some(UnusableKey)),
            ("d", json!("AA"), Some(UnusableKey)),
            ("crv", json!("X25519"), Some(UnusableKey)),
            ("kty", json!("RSA"), Some(UnusableKey)),
            ("x", json!(BASE64.encode([7; 31])), Some(UnusableKey)),
        ];
        for (member, value, reason) in cases {
            let mut files = Files::new(algorithm);
            files.jwk.as_object_mut().unwrap().retain(|name, _| name != "alg" && name != "use");
            files.jwk[member] = value;
            assert_eq!(files.reason(), reason, "{}", files.jwk);
        }
    }
}

#[test]
fn other_keys_in_the_set_do_not_matter_unless_they_share_the_id() {
    let files = Files::new(Es256);
    assert_eq!(files.against(&json!({"keys": [{"kty": "RSA", "kid": "r", "n": "AQ"}, 7, files.jwk]}), NOW), None);
    for keys in [json!({"keys": [files.jwk, files.jwk]}), json!({"keys": []}), json!([files.jwk])] {
        assert_eq!(files.against(&keys, NOW), Some(UnknownKey));
    }
}

#[test]
fn es256_is_64_raw_bytes_with_either_s() {
    let mut files = Files::new(Es256);
    let signature = p256::ecdsa::Signature::from_slice(&files.signature()).unwrap();
    let (r, s) = signature.split_scalars();
    files.set_signature(&p256::ecdsa::Signature::from_scalars(r, -s).unwrap().to_bytes());
    assert_eq!(files.reason(), None);
    files.set_signature(signature.to_der().as_bytes());
    assert_eq!(files.reason(), Some(BadSignature));
}

#[test]
fn an_es256_signature_that_starts_with_a_zero_byte_keeps_its_width() {
    let producer = Producer::new(Es256);
    let starts_with_zero =
        |signed: &SignedManifest| BASE64.decode(signed.jws.rsplit('.').next().unwrap()).unwrap()[0] == 0;
    let signed = (0..).map(|early| producer.sign(at(NOW - early))).find(starts_with_zero).unwrap();
    assert_eq!(signed.jws.rsplit('.').next().unwrap().len(), 86);
    let iat = hephkit_hos::signing::Header::of(&signed.jws).unwrap().iat;
    assert!(signed.verify_signature(&producer.keys, at(iat as u64)).is_ok());
}

#[test]
fn a_coordinate_that_starts_with_a_zero_byte_keeps_its_width() {
    let x = |jwk: &Value| BASE64.decode(jwk["x"].as_str().unwrap()).unwrap();
    let x_of = |producer: &Producer| x(&producer.key.to_jwk().parse().unwrap());
    let producer = (0..10_000).map(|_| Producer::new(Es256)).find(|producer| x_of(producer)[0] == 0).unwrap();
    let mut files = Files::of(&producer);
    assert_eq!((x(&files.jwk).len(), files.reason()), (32, None));
    files.jwk["x"] = BASE64.encode(&x(&files.jwk)[1..]).into();
    assert_eq!(files.reason(), Some(UnusableKey));
}

#[test]
fn a_key_of_small_order_verifies_nothing() {
    let mut files = Files::new(Ed25519);
    let mut identity = [0; 64];
    identity[0] = 1;
    files.jwk["x"] = BASE64.encode(&identity[..32]).into();
    files.set_signature(&identity);
    assert_eq!(files.reason(), Some(BadSignature));
}

#[test]
fn trust_needs_a_valid_manifest_of_the_expected_producer() {
    let producer = Producer::new(Ed25519);
    let mut signed = producer.sign(at(NOW));
    assert_eq!(signed.verify(&producer.keys, &source(), at(NOW)).unwrap().expires_at(), Some(NOW as i64 + 3600));
    let other = signed.verify(&producer.keys, &"urn:example:spa".parse().unwrap(), at(NOW));
    assert!(matches!(other, Err(Untrusted::OtherProducer { .. })));
    assert!(matches!(signed.verify(&KeySet::default(), &source(), at(NOW)), Err(Untrusted::Signature(_))));
    signed.manifest = b"{}".into();
    assert!(matches!(signed.verify(&producer.keys, &source(), at(NOW)), Err(Untrusted::Invalid(_))));
}
