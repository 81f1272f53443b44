//! Webhook headers, beside heph-spec 5 written out over ring's HMAC, and beside standardwebhooks.
//!
//! An input is the secret and the time on a line each, then headers, an empty line and the body. A `$` in a signature
//! stands for the right tag, which no mutation could guess.

#![no_main]

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use hephkit::webhook::{Secret, Signer, Verifier};
use http::{HeaderMap, HeaderName, HeaderValue};
use ring::hmac;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    exchange(input);
});

fn exchange(input: &[u8]) -> Option<()> {
    let blank = input.windows(2).position(|pair| pair == b"\n\n")?;
    let mut lines = input[..blank].split(|byte| *byte == b'\n');
    let body = &input[blank + 2..];
    let secret_text = str::from_utf8(lines.next()?).ok()?;
    let now: i64 = str::from_utf8(lines.next()?).ok()?.parse().ok()?;
    let mut headers = HeaderMap::from_iter(lines.filter_map(header));

    let key = BASE64.decode(secret_text.strip_prefix("whsec_").unwrap_or(secret_text)).ok().filter(|it| !it.is_empty());
    assert_eq!(secret_text.parse::<Secret>().is_ok(), key.is_some());
    let secret = secret_text.parse::<Secret>().ok()?;
    let key = hmac::Key::new(hmac::HMAC_SHA256, &key?);
    let verifier = Verifier::new(secret.clone()).with_clock(move || now);

    let text = |name| String::from_utf8(sole(&headers, name)?).ok();
    let values = (text("webhook-id"), text("webhook-timestamp"), sole(&headers, "webhook-signature"));
    let (Some(id), Some(timestamp), Some(signatures)) = values else {
        assert!(verifier.verify(&headers, body).is_err(), "accepted without one of each header");
        return None;
    };
    let tag = BASE64.encode(hmac::sign(&key, &[format!("{id}.{timestamp}.").as_bytes(), body].concat()));
    let signatures = Vec::from_iter(signatures.split(|byte| *byte == b'$')).join(tag.as_bytes());
    headers.insert("webhook-signature", HeaderValue::from_bytes(&signatures).unwrap());

    let is_timely = !timestamp.starts_with('+') && timestamp.parse().is_ok_and(|sent: i64| sent.abs_diff(now) <= 300);
    let is_signed = signatures.split(|byte| *byte == b' ').any(|entry| entry == format!("v1,{tag}").as_bytes());
    let ours = verifier.verify(&headers, body);
    assert_eq!(ours.is_ok(), is_timely && is_signed, "{ours:?}");

    let signer = Signer::new(secret).with_clock(move || now);
    assert_eq!(signer.sign(&id, now, body).is_ok(), signer.headers(&id, body).is_ok());
    let signed = signer.headers(&id, body).ok()?;
    assert_eq!(verifier.verify(&signed, body).unwrap().id(), id);
    assert!(verifier.verify(&signed, &[body, b" "].concat()).is_err(), "accepted another body");
    let peer = standardwebhooks::Webhook::new(secret_text).unwrap().sign(&id, now, body).ok()?;
    assert_eq!(signed["webhook-signature"], peer);
    Some(())
}

fn header(line: &[u8]) -> Option<(HeaderName, HeaderValue)> {
    let (name, value) = line.split_at(line.iter().position(|byte| *byte == b':')?);
    Some((HeaderName::from_bytes(name).ok()?, HeaderValue::from_bytes(&value[1..]).ok()?))
}

fn sole(headers: &HeaderMap, name: &str) -> Option<Vec<u8>> {
    let [value] = Vec::from_iter(headers.get_all(name))[..] else { return None };
    (!value.is_empty()).then(|| value.as_bytes().to_vec())
}
