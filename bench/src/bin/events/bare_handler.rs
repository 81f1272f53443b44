//! The floor for one event over HTTP: a handler that runs the store's statements, and checks and decides nothing.

use axum::Router;
use axum::body::Bytes;
use axum::extract::State;
use hephkit::database::{Database, Queryable, StoreUrl, postgres, sqlite, values};
use hephkit_hos::Store;
use serde::Deserialize;
use tokio::net::TcpListener;
use tokio::runtime::Runtime;
use tokio::sync::oneshot;

/// Serves on a thread of its own, as `hos serve` does, until it is dropped.
pub struct Server {
    pub address: String,
    _stop: oneshot::Sender<()>,
}

#[derive(Deserialize)]
struct Keys {
    id: String,
    hosproperty: String,
    hossubjects: String,
}

impl Server {
    pub fn start(store: &str) -> Self {
        let runtime = crate::runtime();
        runtime.block_on(async { Store::open(store).await.expect("a store").close().await });
        let database = runtime.block_on(connect(store));
        Self::of(runtime, Router::new().fallback(store_event).with_state(database))
    }

    pub fn of(runtime: Runtime, router: Router) -> Self {
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).expect("a port");
        let address = listener.local_addr().expect("an address").to_string();
        let (stop, stopped) = oneshot::channel();
        let server = async { axum::serve(listener, router).with_graceful_shutdown(async { _ = stopped.await }).await };
        std::thread::spawn(move || runtime.block_on(server));
        Self { address, _stop: stop }
    }
}

pub async fn connect(url: &str) -> Database {
    match url.parse().expect("a URL") {
        StoreUrl::Postgres(url) => postgres::connect(&url, 4).await.expect("the server").into(),
        StoreUrl::Sqlite(path) => sqlite::connect(&path, 1).await.expect("the file").into(),
        StoreUrl::Memory => unreachable!("only databases are measured"),
    }
}

/// Unlike the store, it never has to load an entity or raise a situation.
async fn store_event(State(database): State<Database>, body: Bytes) {
    let Keys { id, hosproperty: place, hossubjects: entity } = serde_json::from_slice(&body).expect("an event");
    let statements = async {
        let mut transaction = database.begin_write().await?;
        let lock = "INSERT INTO hos_properties VALUES (?, 1, 0) ON CONFLICT (place)
                    DO UPDATE SET previous = hos_properties.stamp, stamp = hos_properties.stamp + 1 RETURNING previous";
        transaction.query::<(i64,)>(lock, values![place.as_str()]).await?;
        let seen = "SELECT body FROM hos_events WHERE event = ?";
        if transaction.query::<(Vec<u8>,)>(seen, values![id.as_bytes().to_vec()]).await?.is_empty() {
            let log = "INSERT INTO hos_events (event, place, occurred, kept_since, undeclared, body)
                       VALUES (?, ?, 0, 0, 0, ?)";
            transaction.change(log, values![id.into_bytes(), place, body.to_vec()]).await?;
            let save =
                "INSERT INTO hos_entities VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET record = excluded.record";
            transaction.change(save, values![entity.as_str(), entity.repeat(4)]).await?;
        }
        transaction.commit().await
    };
    statements.await.expect("a commit");
}
