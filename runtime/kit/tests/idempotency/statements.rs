//! What a request costs the database, counted from sqlx's own log of the statements that it runs.

use std::sync::Once;

use hephkit::idempotency::store::Store;
use hephkit::idempotency::{IdempotencyLayer, PostgresStore, SqliteStore};
use sqlx::postgres::PgPoolOptions;
use tracing::{Event, Instrument, Span};
use tracing_subscriber::Registry;
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::registry::LookupSpan;

use crate::scratch;
use crate::support::*;

/// Notes each statement in the outermost span that it ran under.
struct Tally;

#[derive(Default)]
struct Statements(usize);

impl Layer<Registry> for Tally {
    fn on_event(&self, event: &Event<'_>, context: Context<'_, Registry>) {
        if event.metadata().target() == "sqlx::query"
            && let Some(root) = context.event_scope(event).and_then(Iterator::last)
        {
            let mut notes = root.extensions_mut();
            let Statements(count) = notes.remove().unwrap_or_default();
            notes.insert(Statements(count + 1));
        }
    }
}

fn statements_under(span: &Span) -> Option<usize> {
    span.with_subscriber(|(id, dispatch)| {
        Some(dispatch.downcast_ref::<Registry>()?.span(id)?.extensions().get::<Statements>()?.0)
    })?
}

/// The store must have one connection.
async fn check(store: impl Store + Clone) {
    // For the whole process, since SQLite's statements run on a thread of their own.
    static SUBSCRIBED: Once = Once::new();
    SUBSCRIBED.call_once(|| tracing::subscriber::set_global_default(Registry::default().with(Tally)).unwrap());

    let (app, _) = counting(IdempotencyLayer::single_tenant(&patiently_on(store.clone())));
    for (answer, statements) in [("1", 2), ("1 replayed", 1)] {
        let request = tracing::info_span!("request");
        assert_eq!(ask(&app).instrument(request.clone()).await.gist(), answer);
        // A statement is logged as it ends, which is before the next one on its connection begins.
        store.purge(1).await.unwrap();
        assert_eq!(statements_under(&request), Some(statements), "{answer}");
    }
}

#[tokio::test]
async fn on_sqlite_a_first_request_runs_two_statements_and_a_replay_one() {
    let folder = tempfile::tempdir().unwrap();
    check(SqliteStore::open(folder.path().join("keys.db")).await.unwrap()).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL at HEPHKIT_TEST_POSTGRES"]
async fn on_postgres_a_first_request_runs_two_statements_and_a_replay_one() {
    let pool = PgPoolOptions::new().max_connections(1).connect(&scratch::postgres("statements").await).await.unwrap();
    check(PostgresStore::new(pool).await.unwrap()).await;
}
