use hephkit::webhook::{Reason, Secret, SecretError, Signer, Verifier, VerifyError};
use http::{HeaderMap, HeaderValue};
use proptest::prelude::*;

use crate::{problem_body, seeded};

const NOW: i64 = 1_700_000_000;
const BODY: &[u8] = b"{}";

fn signed(secret: &Secret) -> HeaderMap {
    Signer::new(secret.clone()).with_clock(|| NOW).headers("msg_1", BODY).unwrap()
}

fn verifier(secret: &Secret) -> Verifier {
    Verifier::new(secret.clone()).with_clock(|| NOW)
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn the_standardwebhooks_crate_accepts_our_messages(id in "[-_0-9a-zA-Z]{1,40}", body in any::<String>()) {
        let old = Secret::generate().unwrap();
        let new = Secret::generate().unwrap();
        let headers = Signer::new(new.clone()).with_secret(old.clone()).headers(&id, body.as_bytes()).unwrap();
        for secret in [old, new] {
            let peer = standardwebhooks::Webhook::new(&secret.expose()).unwrap();
            prop_assert!(peer.verify(body.as_bytes(), &headers).is_ok());
        }
    }

    #[test]
    fn we_accept_the_messages_of_the_standardwebhooks_crate(
        secret in "whsec_([A-Za-z0-9+/]{4}){1,30}",
        id in "[-_0-9a-zA-Z]{1,40}",
        body in any::<String>(),
    ) {
        let signature = standardwebhooks::Webhook::new(&secret).unwrap().sign(&id, NOW, body.as_bytes()).unwrap();
        let mut headers = HeaderMap::new();
        headers.insert("webhook-id", id.parse().unwrap());
        headers.insert("webhook-timestamp", NOW.into());
        headers.insert("webhook-signature", signature.parse().unwrap());

        let delivery = verifier(&secret.parse().unwrap()).verify(&headers, body.as_bytes()).unwrap();
        prop_assert_eq!((delivery.id(), delivery.timestamp()), (&*id, NOW));
    }
}

#[test]
fn a_receiver_in_rotation_accepts_each_of_its_secrets_and_no_other() {
    let [old, new, other] = [(); 3].map(|()| Secret::generate().unwrap());
    let verifier = verifier(&new).with_secret(old.clone());

    assert!(verifier.verify(&signed(&old), BODY).is_ok());
    assert!(verifier.verify(&signed(&new), BODY).is_ok());
    assert_eq!(verifier.verify(&signed(&other), BODY).unwrap_err().reason(), Reason::NoMatchingSignature);
}

#[test]
fn an_entry_that_is_not_even_text_is_skipped_like_any_other() {
    let secret = Secret::generate().unwrap();
    let mut headers = signed(&secret);
    let entries = [b"v1,\xFF v2,\xC3 ", headers["webhook-signature"].as_bytes()].concat();
    headers.insert("webhook-signature", HeaderValue::from_bytes(&entries).unwrap());
    assert_eq!(verifier(&secret).verify(&headers, BODY).unwrap().id(), "msg_1");
}

#[test]
fn a_generated_secret_has_32_bytes_and_parses_back() {
    let secret = Secret::generate().unwrap();
    assert_eq!(secret.expose().len(), "whsec_".len() + 44);
    assert!(verifier(&secret.expose().parse().unwrap()).verify(&signed(&secret), BODY).is_ok());
}

#[test]
fn debug_output_is_the_same_whatever_the_secret() {
    let shown = || {
        let secret = Secret::generate().unwrap();
        let layer = hephkit::webhook::VerifyLayer::new(verifier(&secret));
        format!("{secret:#?} {:#?} {layer:#?}", Signer::new(secret.clone()))
    };
    assert_eq!(shown(), shown());

    let verifier = verifier(&Secret::generate().unwrap());
    assert_eq!(format!("{verifier:?}"), "Verifier { secrets: [Secret(..)], clock: Clock }");
}

#[test]
fn an_unusable_secret_is_explained_and_not_repaired() {
    for (text, expected) in [
        ("", SecretError::Empty),
        ("whsec_", SecretError::Empty),
        ("whsec_!!!!", SecretError::NotBase64),
        ("whsec_c2VjcmV0IQ", SecretError::Unpadded),
        ("whsec_-_-_", SecretError::UrlSafe),
        ("whsec_c2VjcmV0\n", SecretError::Whitespace),
        ("v1,whsec_c2VjcmV0", SecretError::VersionPrefix),
    ] {
        assert_eq!(text.parse::<Secret>().unwrap_err(), expected, "{text:?}");
        assert_eq!(problem_body(expected)["code"], "HEPH-VAL-422");
    }
}

#[test]
fn every_failure_looks_the_same_to_the_sender() {
    let secret = Secret::generate().unwrap();
    let failure = |change: &dyn Fn(&mut HeaderMap)| {
        let mut headers = signed(&secret);
        change(&mut headers);
        verifier(&secret).verify(&headers, BODY).unwrap_err()
    };
    let with =
        |name, value: &[u8]| failure(&|headers| drop(headers.insert(name, HeaderValue::from_bytes(value).unwrap())));

    let failures = [
        (failure(&|headers| drop(headers.remove("webhook-id"))), Reason::Header("webhook-id")),
        (failure(&|headers| _ = headers.append("webhook-timestamp", NOW.into())), Reason::Header("webhook-timestamp")),
        (with("webhook-id", b"\xFF"), Reason::Header("webhook-id")),
        (with("webhook-signature", b""), Reason::Header("webhook-signature")),
        (with("webhook-timestamp", b"soon"), Reason::MalformedTimestamp),
        (with("webhook-timestamp", b"1"), Reason::OutsideTolerance),
        (with("webhook-id", b"msg_2"), Reason::NoMatchingSignature),
        (VerifyError::from(SecretError::Empty), Reason::Secret(SecretError::Empty)),
    ];
    for (error, reason) in failures {
        assert_eq!(error.reason(), reason);
        assert_eq!(error.to_string(), "the webhook could not be verified");
        assert_eq!(problem_body(error), problem_body(hephkit::Problem::new(hephkit::ErrorCode::Wh401)));
    }
}

#[test]
fn an_id_that_is_ambiguous_or_unfit_for_a_header_is_not_signed() {
    let signer = Signer::new(Secret::generate().unwrap());
    for id in ["", "msg.1", " msg", "msg\r\nset-cookie: a=b", "msg\u{7f}", "café"] {
        assert!(signer.sign(id, NOW, BODY).is_err(), "{id:?}");
        assert_eq!(problem_body(signer.headers(id, BODY).unwrap_err())["code"], "HEPH-VAL-422", "{id:?}");
    }
}
