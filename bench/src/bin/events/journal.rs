//! The producer's journal, against inserting each event's text into a plain table.

use axum::Router;
use axum::body::Bytes;
use hephkit::database::{Database, Queryable, values};
use hephkit::webhook::{Secret, Signer};
use hephkit_bench::{Figure, Row, best_of, has_postgres, time_and_peak_of, time_once};
use hephkit_hos::consumer::Delivery;
use hephkit_hos::journal::{Destination, Journal, Sender, Tenants};
use hephkit_hos::manifest::Ordering;

use crate::bare_handler::{Server, connect};
use crate::hotels::STREAM;
use crate::serve::producer_of;
use crate::workplace::Workplace;
use crate::{runtime, scratch};

const ONE_BY_ONE: usize = 2000;
const IN_BULK: usize = 20_000;
const PER_TRANSACTION: usize = 1000;
const ROUNDS: usize = 3;

pub fn rows() {
    let workplace = Workplace::with_streams(&[]);
    measure(&workplace, "SQLite", || workplace.fresh_sqlite("journal.db"));
    if has_postgres() {
        let fresh = || runtime().block_on(scratch::postgres("bench_hos"));
        measure(&workplace, "PostgreSQL", fresh);
        fresh();
    }
}

fn measure(workplace: &Workplace, database: &str, fresh: impl Fn() -> String) {
    let lines = Vec::from_iter(STREAM.iter().filter(|line| producer_of(line) == 0).take(IN_BULK).map(Vec::as_slice));
    let events = Vec::from_iter(lines.iter().map(|line| Delivery::from_json(line).expect("an event")));
    let few = &events[..ONE_BY_ONE];
    let consumer = Server::of(crate::runtime(), Router::new().fallback(async |_: Bytes| ()));
    let url = format!("http://{}/", consumer.address);
    workplace.write("pms.jsonl", lines.concat());
    workplace.write("secret", &*Secret::generate().expect("a random source").expose());
    let send = format!("send pms.jsonl -m 0.json --secret-file secret --to {url} --journal");

    let [bare, appended, delivered, bare_in_bulk, appended_in_bulk, sent, peak] = best_of(ROUNDS, || {
        let [sent, peak] = time_and_peak_of(workplace.hos(&send).arg(fresh()));
        [
            insert(&fresh(), few, 1),
            append(&fresh(), few, 1, None),
            append(&fresh(), few, 1, Some(&url)),
            insert(&fresh(), &events, PER_TRANSACTION),
            append(&fresh(), &events, PER_TRANSACTION, None),
            sent.per(IN_BULK as u64),
            peak,
        ]
    });
    let row = |job: &str, ours| Row::new(format!("Journal on {database}, {job}, each event"), ours);
    row("append and commit", appended).against("a bare insert", bare).target(0.5).print();
    row("append, commit and deliver", delivered).against("a bare insert", bare).target(0.5).print();
    row("append 1,000 to a commit", appended_in_bulk).against("bare inserts", bare_in_bulk).target(0.5).print();
    row("`hos send` of a file", sent).peak(peak).against("bare inserts, 1,000 to a commit", bare_in_bulk).print();
}

fn insert(url: &str, events: &[Delivery], per_transaction: usize) -> Figure {
    let runtime = runtime();
    let database = runtime.block_on(connect(url));
    let body = if matches!(database, Database::Sqlite(_)) { "BLOB" } else { "BYTEA" };
    let create = format!("CREATE TABLE outbox (body {body} NOT NULL)");
    runtime.block_on(database.write::<()>(&create, [])).expect("a table");
    let inserts = async {
        for events in events.chunks(per_transaction) {
            let mut transaction = database.begin_write().await?;
            for event in events {
                transaction.change("INSERT INTO outbox VALUES (?)", values![event.json().to_vec()]).await?;
            }
            transaction.commit().await?;
        }
        Ok::<_, sqlx::Error>(())
    };
    let time = time_once(|| runtime.block_on(inserts).expect("commits"));
    runtime.block_on(database.close());
    time.per(events.len() as u64)
}

/// With a `consumer`, a sender runs meanwhile, and the time is until the last event is acknowledged.
fn append(url: &str, events: &[Delivery], per_transaction: usize, consumer: Option<&str>) -> Figure {
    let runtime = runtime();
    let journal = runtime.block_on(Journal::open(url)).expect("a journal");
    let database = runtime.block_on(connect(url));
    let sender = consumer.map(|url| {
        let signer = Signer::new(Secret::generate().expect("a random source"));
        let destination = Destination::new(url, signer, Tenants::All).expect("a URL");
        runtime.block_on(Sender::new(journal.clone(), destination, Ordering::PerSubject)).expect("a sender")
    });
    let is_appended = std::cell::Cell::new(false);
    let appending = async {
        for events in events.chunks(per_transaction) {
            let mut transaction = database.begin_write().await.expect("a transaction");
            for event in events {
                journal.append(&mut transaction, event).await.expect("an append");
            }
            transaction.commit().await.expect("a commit");
        }
        is_appended.set(true);
    };
    let delivering = async {
        let Some(mut sender) = sender else { return };
        while !is_appended.get() || !sender.is_done().await.expect("the journal") {
            assert!(sender.next_round().await.expect("the journal").failures.is_empty());
        }
    };
    let time = time_once(|| runtime.block_on(futures_util::future::join(appending, delivering)));
    runtime.block_on(futures_util::future::join(journal.close(), database.close()));
    time.per(events.len() as u64)
}
