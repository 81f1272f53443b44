//! A request through a router, with our extractors and with axum's.

use axum::Router;
use axum::body::Body;
use axum::extract::Request;
use axum::routing::post;
use hephkit::http::{Form, Json, Path, Query};
use hephkit_bench::{Contender, Row, answer, race};
use uuid::Uuid;

use crate::twins::twins;

twins! {
    struct Search { limit: u8, open: bool, guest: String, after: Option<uuid::Uuid> }
}

const ID: &str = "0198c1de-5f3a-7b21-9c4e-2d6f8a0b1c3d";

pub fn report() {
    let ours = Router::new()
        .route("/query", post(async |_: Query<ours::Search>| ()))
        .route("/form", post(async |_: Form<ours::Search>| ()))
        .route("/json", post(async |_: Json<ours::Search>| ()))
        .route("/path/{id}/{night}", post(async |_: Path<(Uuid, u8)>| ()));
    let peer = Router::new()
        .route("/query", post(async |_: axum::extract::Query<peer::Search>| ()))
        .route("/form", post(async |_: axum::Form<peer::Search>| ()))
        .route("/json", post(async |_: axum::Json<peer::Search>| ()))
        .route("/path/{id}/{night}", post(async |_: axum::extract::Path<(Uuid, u8)>| ()));

    let encoded = format!("limit=20&open=true&guest=Ada+L%C3%B3pez&after={ID}");
    let json = format!(r#"{{"limit":20,"open":true,"guest":"Ada López","after":"{ID}"}}"#);
    for (extractor, uri, media_type, body) in [
        ("Query", format!("/query?{encoded}"), "text/plain", ""),
        ("Form", "/form".to_owned(), "application/x-www-form-urlencoded", encoded.as_str()),
        ("Json", "/json".to_owned(), "application/json", json.as_str()),
        ("Path", format!("/path/{ID}/2"), "text/plain", ""),
    ] {
        let request = || {
            let request = Request::post(&uri).header("content-type", media_type);
            request.body(Body::from(body.to_owned())).expect("a valid request")
        };
        let [ours, peer] = race([&ours, &peer].map(|router| {
            let mut router: Router = router.clone().with_state(());
            Contender::with_setup(request, move |request| {
                assert!(answer(&mut router, request).status().is_success());
            })
        }));
        Row::new(format!("A request with `{extractor}`"), ours).against("axum's", peer).target(1.0).print();
    }
}
