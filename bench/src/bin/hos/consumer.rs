//! The consumer in memory against `jsonschema`, and `hos ingest` against bare inserts.

use std::fs;
use std::hint::black_box;
use std::path::Path;
use std::process::Command;

use hephkit_bench::{Figure, Row, peak_memory_of, release_binary, run, time_once};
use hephkit_hos::arrival::ArrivalReadiness;
use hephkit_hos::consumer::{Consumer, Delivery};
use hephkit_hos::{Manifest, Store, TrustedManifest};
use sqlx::sqlite::SqliteRow;
use sqlx::{AssertSqlSafe, Row as _, TypeInfo, ValueRef};
use tokio::runtime::Runtime;

use crate::{hotels, validation};

const SMALL: usize = 100_000;
const LARGE: usize = 1_000_000;
const SLICE: usize = 10_000;

/// As the store begins its transactions.
const BEGIN: &str = "PRAGMA cache_size = -65536; PRAGMA temp_store = MEMORY; BEGIN IMMEDIATE";

fn runtime() -> Runtime {
    tokio::runtime::Builder::new_current_thread().enable_all().build().expect("a runtime")
}

fn stream() -> Vec<u8> {
    hotels::days(hotels::HOTELS, 25)[..LARGE].concat()
}

pub fn in_memory() {
    let (runtime, stream) = (runtime(), stream());
    let lines: Vec<_> = stream.split_inclusive(|&byte| byte == b'\n').collect();
    let peer = validation::peer();
    let validate = |lines: &[&[u8]]| {
        assert!(lines.iter().all(|line| peer.is_valid(&serde_json::from_slice(line).expect("JSON"))));
    };
    let install = |json: String| TrustedManifest::install(Manifest::from_json(json.as_bytes()).expect("a manifest"));
    let start = || {
        let builder = Consumer::builder(Store::memory()).projection(ArrivalReadiness::default());
        runtime.block_on(builder.start(hotels::manifests().into_iter().map(install).collect())).expect("a consumer")
    };
    let consume = |consumer: &Consumer, lines: &[&[u8]], batch| {
        runtime.block_on(async {
            let mut deliveries = Vec::new();
            for lines in lines.chunks(batch) {
                deliveries.clear();
                deliveries.extend(lines.iter().map(|line| Delivery::from_json(line).expect("an event")));
                black_box(consumer.deliver_all(&deliveries).await.expect("receipts"));
            }
        });
    };

    // A consumer's life is timed in slices, each beside the peer on the same lines, so that drift touches both.
    let life = |batch| {
        let consumer = start();
        let slice =
            |lines| [time_once(|| consume(&consumer, lines, batch)), time_once(|| validate(lines))].map(Figure::value);
        Vec::from_iter(lines.chunks(SLICE).map(slice))
    };
    for (batch, name) in [(256, "in batches of 256"), (1, "one by one")] {
        let lives = [life(batch), life(batch), life(batch)];
        let per_event = |side: usize, events: usize| {
            let best = |slice: usize| lives.iter().map(|life| life[slice][side]).fold(f64::MAX, f64::min);
            Figure::Seconds((0..events / SLICE).map(best).sum()).per(events as u64)
        };
        for (events, size) in [(SMALL, "100,000"), (LARGE, "1,000,000")] {
            Row::new(
                format!("Validate, consume and project {size} events in memory, {name}, each"),
                per_event(0, events),
            )
            .against("jsonschema, validating only", per_event(1, events))
            .target(1.0)
            .print();
        }
        Row::new(format!("An event of 1,000,000, {name}"), per_event(0, LARGE))
            .against("one of 100,000", per_event(0, SMALL))
            .target(0.8)
            .print();
    }
}

pub fn ingest() {
    let (hos, runtime, stream) = (release_binary("hephkit-hos-cli"), runtime(), stream());
    let lines: Vec<_> = stream.split_inclusive(|&byte| byte == b'\n').collect();
    let folder = tempfile::tempdir().expect("a temporary folder");
    let manifests = hotels::manifests().into_iter().enumerate().map(|(index, json)| {
        let path = folder.path().join(format!("{index}.json"));
        fs::write(&path, json).expect("a manifest file");
        format!("--manifest={}", path.display())
    });
    let manifests: Vec<_> = manifests.collect();
    let input = folder.path().join("events.jsonl");
    let fresh = || tempfile::tempdir_in(folder.path()).expect("a temporary folder");
    let command = |store: &Path| {
        let mut command = Command::new(&hos);
        command
            .arg("ingest")
            .arg(&input)
            .args(&manifests)
            .arg(format!("--store=sqlite:{}", store.join("hos.db").display()));
        command
    };

    for (events, size) in [(SMALL, "100,000"), (LARGE, "1,000,000")] {
        fs::write(&input, lines[..events].concat()).expect("a stream file");
        let filled = fresh();
        let memory = peak_memory_of(&command(filled.path()));
        let tables = runtime.block_on(read_tables(&filled.path().join("hos.db")));
        drop(filled);
        // As many commits as `hos ingest` makes: one for each 16 MiB of JSON.
        let commits = fs::metadata(&input).expect("the stream file").len().div_ceil(16 << 20) as usize;
        let round = |_| {
            let (ours, bare) = (fresh(), fresh());
            let ours = time_once(|| run(&mut command(ours.path())));
            [ours, time_once(|| runtime.block_on(insert(&bare.path().join("hos.db"), &tables, commits)))]
        };
        let rounds: Vec<_> = (0..if events == SMALL { 3 } else { 2 }).map(round).collect();
        let [ours, bare] =
            [0, 1].map(|side| Figure::Seconds(rounds.iter().map(|it| it[side].value()).fold(f64::MAX, f64::min)));
        Row::new(format!("`hos ingest` of {size} events into SQLite, each"), ours.per(events as u64))
            .against("bare batched inserts", bare.per(events as u64))
            .target(0.5)
            .print();
        Row::new(format!("`hos ingest` of {size} events into SQLite, peak memory"), memory).print();
    }
}

enum Cell {
    Integer(i64),
    Text(String),
    Blob(Vec<u8>),
}

type Table = (&'static str, Vec<Vec<Cell>>);

/// The rows that a run of `hos ingest` left. The floor inserts each once, and neither reads nor updates any.
async fn read_tables(path: &Path) -> Vec<Table> {
    use futures_util::TryStreamExt;
    let pool = hephkit::database::sqlite::connect(path, 1).await.expect("the store");
    let cell = |row: &SqliteRow, column| match row.try_get_raw(column).expect("a column").type_info().name() {
        "INTEGER" => Cell::Integer(row.get(column)),
        "TEXT" => Cell::Text(row.get(column)),
        _ => Cell::Blob(row.get(column)),
    };
    let mut tables = Vec::new();
    for table in ["hos_events", "hos_entities", "hos_situations"] {
        let rows = sqlx::query(AssertSqlSafe(format!("SELECT * FROM {table} ORDER BY rowid"))).fetch(&pool);
        let rows = rows.map_ok(|row| (0..row.len()).map(|column| cell(&row, column)).collect());
        tables.push((table, rows.try_collect().await.expect("rows")));
    }
    pool.close().await;
    tables
}

async fn insert(path: &Path, tables: &[Table], commits: usize) {
    Store::open(&format!("sqlite:{}", path.display())).await.expect("a store").close().await;
    let pool = hephkit::database::sqlite::connect(path, 1).await.expect("the store");
    for commit in 0..commits {
        let mut transaction = pool.begin_with(BEGIN).await.expect("a transaction");
        for (table, rows) in tables {
            for rows in rows[rows.len() * commit / commits..rows.len() * (commit + 1) / commits].chunks(512) {
                let row = format!("({})", vec!["?"; rows[0].len()].join(","));
                let sql = format!("INSERT INTO {table} VALUES {}", vec![row.as_str(); rows.len()].join(","));
                let query = rows.iter().flatten().fold(sqlx::query(AssertSqlSafe(sql)), |query, cell| match cell {
                    Cell::Integer(value) => query.bind(value),
                    Cell::Text(value) => query.bind(value),
                    Cell::Blob(value) => query.bind(value),
                });
                query.execute(&mut *transaction).await.expect("an insert");
            }
        }
        transaction.commit().await.expect("a commit");
    }
    pool.close().await;
}
