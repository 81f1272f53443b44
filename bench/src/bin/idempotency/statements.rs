//! Each database store beside its own statements through bare sqlx, and beside the database alone.

use std::io::Write;
use std::process::Command;
use std::time::Duration;

use futures_util::future::join_all;
use hephkit::idempotency::store::Store;
use hephkit::idempotency::{PostgresStore, SqliteStore};
use hephkit_bench::{Contender, Figure, Row, race, run};
use sqlx::{Executor, Row as _};
use tokio::runtime::Runtime;

use crate::scratch;
use crate::workload::{HEADERS, RESPONSE, app, key, order, request, send};

/// Requests in one sample: enough that a checkpoint or a slow sync does not decide it.
const BATCH: u64 = 192;

/// The store's statements with nothing around them. A macro, as it serves two databases.
macro_rules! bare {
    ($store:ty, $pool:expr) => {
        async |key: String, is_first: bool| {
            let [insert, complete] = <$store>::STATEMENTS;
            let start = |sql| sqlx::query(sql).bind("tenant-a").bind(key.as_str()).bind(&[1_u8; 16][..]);
            let claim = start(insert).bind(&[1_u8; 32][..]).bind(60_000_i64).bind(86_400_000_i64);
            let body: Option<Vec<u8>> = claim.fetch_all($pool).await.unwrap()[0].get(4);
            assert_eq!(body.is_none(), is_first);
            if is_first {
                start(complete).bind(201_i64).bind(HEADERS).bind(RESPONSE).execute($pool).await.unwrap();
            }
        }
    };
}

pub fn sqlite(runtime: &Runtime) {
    let _context = runtime.enter();
    let folder = tempfile::tempdir().unwrap();
    let store = runtime.block_on(SqliteStore::open(folder.path().join("keys.db"))).unwrap();
    let ours = compare(runtime, "SQLite", &store, bare!(SqliteStore, store.pool()));

    runtime.block_on(store.pool().execute("CREATE TABLE commits (n INTEGER)")).unwrap();
    let commit = async |_| {
        sqlx::query("INSERT INTO commits VALUES (1)").execute(store.pool()).await.unwrap();
    };
    let [commits] = race([clients(runtime, 1, commit)]);
    Row::new("Idempotency on SQLite, first request, 1 client", ours)
        .against("two commits", commits.per(BATCH / 2))
        .print();
}

pub fn postgres(runtime: &Runtime) {
    let _context = runtime.enter();
    let store = runtime.block_on(async { PostgresStore::open(&scratch::postgres("bench").await).await }).unwrap();
    let ours = compare(runtime, "PostgreSQL", &store, bare!(PostgresStore, store.pool()));
    Row::new("Idempotency on PostgreSQL, first request, 1 client", ours).against("pgbench", pgbench()).print();
    runtime.block_on(scratch::postgres("bench"));
}

/// Ours goes through the whole layer. Gives its time for one client's first request.
fn compare(runtime: &Runtime, name: &str, store: &(impl Store + Clone), bare: impl AsyncFn(String, bool)) -> Figure {
    let (app, body) = (app(store.clone()), order(300));
    let ours = async |key: String| send(&mut app.clone(), request(&key, &body)).await;
    runtime.block_on(ours("ours".into()));
    runtime.block_on(bare("bare".into(), true));

    let first_requests = [("1 client", 1), ("16 clients", 16)].map(|(label, count)| {
        let [first, bare_first, replay, bare_replay] = race([
            clients(runtime, count, ours),
            clients(runtime, count, async |key| bare(key, true).await),
            clients(runtime, count, async |_| ours("ours".into()).await),
            clients(runtime, count, async |_| bare("bare".into(), false).await),
        ])
        .map(|batch| batch.per(BATCH));
        for (kind, ours, bare) in [("first request", first, bare_first), ("replay", replay, bare_replay)] {
            Row::new(format!("Idempotency on {name}, {kind}, {label}"), ours).against("sqlx", bare).target(0.9).print();
        }
        first
    });
    first_requests[0]
}

/// `count` clients that share a batch of requests, each with a new key.
fn clients<'a>(runtime: &'a Runtime, count: u64, operation: impl AsyncFn(String) + 'a) -> Contender<'a> {
    Contender::new(move || {
        let client = async || {
            for _ in 0..BATCH / count {
                operation(key()).await;
            }
        };
        runtime.block_on(join_all((0..count).map(|_| client())))
    })
}

/// The mean time of the two statements, prepared, on one connection.
fn pgbench() -> Figure {
    let fill = |sql: &str, rest: [&str; 3]| {
        let values = ["'tenant-a'", ":key", "'0123456789abcdef'"].into_iter().chain(rest);
        values.zip(1..).fold(sql.to_owned(), |sql, (value, number)| sql.replace(&format!("${number}"), value))
    };
    let [insert, complete] = PostgresStore::STATEMENTS;
    let quoted = |bytes| format!("'{}'", "x".repeat(bytes));
    let insert = fill(insert, [&quoted(32), "60000", "86400000"]);
    let complete = fill(complete, ["201", &quoted(HEADERS.len()), &quoted(RESPONSE.len())]);
    let mut script = tempfile::NamedTempFile::new().unwrap();
    writeln!(script, "\\set key random(1, 1000000000000000000)\n{insert};\n{complete};").unwrap();

    let report = run(Command::new("pgbench")
        .args(["--no-vacuum", "--protocol=prepared", "--time=2", "--file"])
        .arg(script.path())
        .arg(std::env::var("HEPHKIT_TEST_POSTGRES").unwrap())
        .env("PGOPTIONS", "-c search_path=test_bench"));
    let report = String::from_utf8(report).unwrap();
    let rate: f64 = report.split_once("tps = ").and_then(|(_, rest)| rest.split(' ').next()?.parse().ok()).unwrap();
    Duration::from_secs_f64(1.0 / rate).into()
}
