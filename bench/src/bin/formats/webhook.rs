use std::convert::Infallible;
use std::hint::black_box;
use std::time::UNIX_EPOCH;

use bytes::Bytes;
use hephkit::webhook::{Secret, Signer, Verifier, VerifyLayer};
use hephkit_bench::{Contender, Row, answer, race};
use http::{Request, Response};
use http_body_util::Full;
use tower::{Layer, service_fn};

const ID: &str = "msg_2KWPBgLlAfxdpx2AI54pPJ85f4W";

pub fn rows() {
    let secret = Secret::generate().expect("a random source");
    let signer = Signer::new(secret.clone());
    let verifier = Verifier::new(secret.clone());
    let peer = standardwebhooks::Webhook::new(&secret.expose()).expect("a valid secret");
    let accept = async |_: Request<Full<Bytes>>| Ok::<_, Infallible>(Response::new(Bytes::new()));
    let mut route = VerifyLayer::new(verifier.clone()).layer(service_fn(accept));
    let now = UNIX_EPOCH.elapsed().expect("a clock").as_secs().cast_signed();

    for kilobytes in [1, 64, 640] {
        let body = Bytes::from(vec![b'x'; kilobytes * 1000]);
        let headers = signer.headers(ID, &body).expect("a valid id");
        let request = || {
            let mut request = Request::new(Full::new(body.clone()));
            request.headers_mut().clone_from(&headers);
            request
        };
        let [sign, peer_sign, verify, layer, peer_verify] = race([
            Contender::new(|| signer.sign(ID, now, black_box(&body)).expect("a valid id")),
            Contender::new(|| peer.sign(ID, now, black_box(&body)).expect("UTF-8")),
            Contender::new(|| verifier.verify(black_box(&headers), black_box(&body)).expect("a valid message")),
            Contender::with_setup(request, |request| assert_eq!(answer(&mut route, request).status(), 200)),
            Contender::new(|| peer.verify(black_box(&body), black_box(&headers)).expect("a valid message")),
        ]);
        for (job, ours, theirs, target) in [
            ("Sign a webhook", sign, peer_sign, 2.0),
            ("Verify a webhook", verify, peer_verify, 4.0),
            ("Verify a webhook through the layer", layer, peer_verify, 2.0),
        ] {
            Row::new(format!("{job}, {kilobytes} KB"), ours).against("standardwebhooks", theirs).target(target).print();
        }
    }
}
