//! Each database store beside its own statements through bare sqlx, and beside the database alone.

use std::io::Write;
use std::process::Command;
use std::time::Duration;

use futures_util::future::join_all;
use hephkit::idempotency::store::{Claim, Insertion, Store, Token};
use hephkit::idempotency::{PostgresStore, SqliteStore};
use hephkit_bench::{Contender, Figure, Row, best_of, race, run};
use sqlx::{Executor, Row as _};
use tokio::runtime::Runtime;

use crate::scratch;
use crate::workload::{HEADERS, RESPONSE, app, claim, key, order, outcome, request, send};

/// Requests in one sample.
const BATCH: u64 = 64;
const RACES: usize = 5;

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
    let [commits] = best_of_races(|| [clients(runtime, 1, commit)]);
    Row::new("Idempotency store on SQLite, first request, 1 client", ours)
        .against("two commits", Figure::Seconds(2.0 * commits.value()))
        .print();
}

pub fn postgres(runtime: &Runtime) {
    let _context = runtime.enter();
    let store = runtime.block_on(async { PostgresStore::open(&scratch::postgres("bench").await).await }).unwrap();
    let ours = compare(runtime, "PostgreSQL", &store, bare!(PostgresStore, store.pool()));
    Row::new("Idempotency store on PostgreSQL, first request, 1 client", ours)
        .against("pgbench", best_of(RACES, || [pgbench()])[0])
        .print();
    runtime.block_on(scratch::postgres("bench"));
}

/// Gives the store's time for one client's first request.
fn compare(runtime: &Runtime, name: &str, store: &(impl Store + Clone), bare: impl AsyncFn(String, bool)) -> Figure {
    let direct = async |key: String, is_first: bool| {
        let claim = Claim { token: Token([u8::from(is_first); 16]), ..claim(&key, Duration::from_hours(24)) };
        assert_eq!(matches!(store.insert(&claim).await.unwrap(), Insertion::Created), is_first);
        assert!(!is_first || store.complete(&claim, &outcome()).await.unwrap());
    };
    let app = app(store.clone());
    let body = order(300);
    let layered = async |key: String| send(&mut app.clone(), request(&key, &body)).await;
    runtime.block_on(direct("direct".into(), true));
    runtime.block_on(layered("layered".into()));

    let first_requests = [("1 client", 1), ("16 clients", 16)].map(|(label, count)| {
        let first = best_of_races(|| {
            [
                clients(runtime, count, async |key| direct(key, true).await),
                clients(runtime, count, layered),
                clients(runtime, count, async |key| bare(key, true).await),
            ]
        });
        let replay = best_of_races(|| {
            [
                clients(runtime, count, async |_| direct("direct".into(), false).await),
                clients(runtime, count, async |_| layered("layered".into()).await),
                clients(runtime, count, async |_| bare("direct".into(), false).await),
            ]
        });
        for (kind, [direct, layered, bare]) in [("first request", first), ("replay", replay)] {
            let row = |part, ours| Row::new(format!("Idempotency {part} on {name}, {kind}, {label}"), ours);
            row("store", direct).against("sqlx", bare).target(0.9).print();
            row("layer", layered).against("sqlx", bare).print();
        }
        first[0]
    });
    first_requests[0]
}

/// The time for one request. It is mostly spent waking threads and syncing, which takes many samples to pin down.
fn best_of_races<'a, const N: usize>(contenders: impl Fn() -> [Contender<'a>; N]) -> [Figure; N] {
    best_of(RACES, || race(contenders())).map(|time| time.per(BATCH))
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
        .args(["--no-vacuum", "--protocol=prepared", "--transactions=500", "--file"])
        .arg(script.path())
        .arg(std::env::var("HEPHKIT_TEST_POSTGRES").unwrap())
        .env("PGOPTIONS", "-c search_path=test_bench"));
    let report = String::from_utf8(report).unwrap();
    let rate: f64 = report.split_once("tps = ").and_then(|(_, rest)| rest.split(' ').next()?.parse().ok()).unwrap();
    Duration::from_secs_f64(1.0 / rate).into()
}
