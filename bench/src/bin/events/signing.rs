//! Signing and verifying a manifest, against the bare signature over as many bytes.

use std::hint::black_box;
use std::time::{Duration, SystemTime};

use hephkit_bench::{Contender, Figure, Row, best_of, race, run, time_and_peak_of};
use hephkit_hos::signing::{Algorithm, KeySet, PrivateKey};
use p256::ecdsa::signature::{Keypair, Signer, Verifier};

use crate::hotels::{SOURCES, manifests};
use crate::workplace::Workplace;

pub fn rows() {
    let manifest = &manifests()[0];
    compare::<ed25519_dalek::Signature, _>(manifest, Algorithm::Ed25519, ed25519_dalek::SigningKey::from([7; 32]));
    let key = p256::ecdsa::SigningKey::from_slice(&[7; 32]).expect("a scalar");
    compare::<p256::ecdsa::Signature, _>(manifest, Algorithm::Es256, key);

    let workplace = Workplace::with_streams(&[]);
    run(&mut workplace.hos("manifest keygen --key 0.key --jwks jwks.json"));
    for (verb, options) in [("sign", "--key 0.key"), ("verify", "--jwks jwks.json")] {
        let command = workplace.hos(&format!("manifest {verb} 0.json {options}"));
        let [time, peak] = best_of(21, || time_and_peak_of(&command));
        Row::new(format!("`hos manifest {verb}`, {}", Figure::size_of(manifest)), time).peak(peak).print();
    }
}

fn compare<S, K>(manifest: &str, algorithm: Algorithm, bare: K)
where
    K: Signer<S> + Keypair<VerifyingKey: Verifier<S>>,
{
    let key = PrivateKey::generate(algorithm).expect("a random source");
    let mut keys = KeySet::default();
    keys.add(&key).expect("a new key");
    let now = SystemTime::now();
    let producer = SOURCES[0].parse().expect("a URI");
    let sign = || key.sign(black_box(manifest.as_bytes()), now, Duration::from_hours(24)).expect("a manifest");
    let signed = sign();

    // What is signed is in base64.
    let message = vec![b'A'; manifest.len() * 4 / 3];
    let signature = bare.sign(&message);
    let public = bare.verifying_key();
    let [signing, bare_signing, verifying, bare_verifying] = race([
        Contender::new(sign),
        Contender::new(|| bare.sign(black_box(&message))),
        Contender::new(|| black_box(&signed).verify(&keys, &producer, now).expect("a valid signature")),
        Contender::new(|| public.verify(black_box(&message), &signature).expect("a valid signature")),
    ]);
    for (verb, ours, floor) in [("sign", signing, bare_signing), ("verify", verifying, bare_verifying)] {
        let job = format!("Validate and {verb} a manifest with {algorithm}, {}", Figure::size_of(manifest));
        Row::new(job, ours).against("the signature alone", floor).print();
    }
}
