use manual::Session;

use crate::replica::{Replica, sqlite};

#[test]
#[ignore = "needs curl and openssl"]
fn the_walk_through_prints_what_the_page_shows() {
    let (store, folder) = sqlite();
    let replica = Replica::start(&store);
    let mut session = Session::of("docs/service/payments.md").replace("http://127.0.0.1:8080", &replica.origin);
    assert_eq!(session.take("cargo run --package "), env!("CARGO_PKG_NAME"));
    session.follow(&folder, env!("CARGO_BIN_EXE_payments"));
}
