use std::hint::black_box;

use hephkit::webhook::{Secret, Signer, Verifier};
use hephkit_bench::{Contender, Row, race};

pub fn verify() {
    let secret = Secret::generate().expect("a random source");
    let verifier = Verifier::new(secret.clone());
    let peer = standardwebhooks::Webhook::new(&secret.expose()).expect("a valid secret");
    for kilobytes in [1, 64] {
        let body = vec![b'x'; kilobytes * 1000];
        let headers =
            Signer::new(secret.clone()).headers("msg_2KWPBgLlAfxdpx2AI54pPJ85f4W", &body).expect("a valid id");
        let [ours, theirs] = race([
            Contender::new(|| verifier.verify(black_box(&headers), black_box(&body)).expect("a valid message")),
            Contender::new(|| peer.verify(black_box(&body), black_box(&headers)).expect("a valid message")),
        ]);
        Row::new(format!("Verify a webhook, {kilobytes} KB"), ours)
            .against("standardwebhooks", theirs)
            .target(4.0)
            .print();
    }
}
