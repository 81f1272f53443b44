//! `hos ingest`, against putting the rows that it leaves straight into the database.

use std::fs;
use std::path::Path;

use futures_util::TryStreamExt;
use hephkit_bench::{Figure, Row, best_of, grouped, has_postgres, time_and_peak_of, time_once};
use hephkit_hos::Store;
use sqlx::sqlite::SqliteRow;
use sqlx::{AssertSqlSafe, Connection, PgConnection, Row as _, TypeInfo, ValueRef};

use crate::hotels::{LARGE, SMALL};
use crate::workplace::Workplace;
use crate::{runtime, scratch};

const TABLES: [&str; 3] = ["hos_events", "hos_entities", "hos_situations"];

/// As the store begins its transactions.
const BEGIN: &str = "PRAGMA cache_size = -65536; PRAGMA temp_store = MEMORY; BEGIN IMMEDIATE";

pub fn into_sqlite() {
    let workplace = Workplace::with_streams(&[SMALL, LARGE]);
    let runtime = runtime();
    for (events, rounds) in [(SMALL, 3), (LARGE, 2)] {
        // As many commits as `hos ingest` makes: one for each 16 MiB of JSON.
        let length = fs::metadata(workplace.path(&format!("{events}.jsonl"))).expect("the stream").len();
        let commits = length.div_ceil(16 << 20) as usize;
        let [ours, peak, bare] = best_of(rounds, || {
            let [ours, peak] = ingest(&workplace, events, &workplace.fresh_sqlite("hos.db"));
            let tables = runtime.block_on(read_tables(&workplace.path("hos.db")));
            let url = workplace.fresh_sqlite("hos.db");
            [ours, peak, time_once(|| runtime.block_on(insert(&url, &workplace.path("hos.db"), &tables, commits)))]
        });
        row(events, "SQLite", ours, peak).against("bare batched inserts", bare.per(events as u64)).target(0.5).print();
    }
}

pub fn into_postgres() {
    if !has_postgres() {
        return;
    }
    let workplace = Workplace::with_streams(&[SMALL, LARGE]);
    let runtime = runtime();
    let fresh = || runtime.block_on(scratch::postgres("bench_hos"));
    for (events, rounds) in [(SMALL, 3), (LARGE, 1)] {
        let [ours, peak, bare] = best_of(rounds, || {
            let url = fresh();
            let [ours, peak] = ingest(&workplace, events, &url);
            let tables = runtime.block_on(copy_out(&url));
            fresh();
            [ours, peak, time_once(|| runtime.block_on(copy_in(&url, tables)))]
        });
        row(events, "PostgreSQL", ours, peak).against("binary `COPY`", bare.per(events as u64)).print();
    }
    fresh();
}

pub fn ingest(workplace: &Workplace, events: usize, store: &str) -> [Figure; 2] {
    time_and_peak_of(workplace.consume("ingest", events).args(["--store", store]))
}

fn row(events: usize, database: &str, time: Figure, peak: Figure) -> Row {
    let job = format!("`hos ingest` of {} events into {database}, each", grouped(events));
    Row::new(job, time.per(events as u64)).peak(peak)
}

async fn create_tables(url: &str) {
    Store::open(url).await.expect("a store").close().await;
}

async fn copy_out(url: &str) -> Vec<Vec<u8>> {
    let mut connection = PgConnection::connect(url).await.expect("the server");
    let mut tables = Vec::new();
    for table in TABLES {
        let chunks = connection.copy_out_raw(&format!("COPY {table} TO STDOUT (FORMAT binary)")).await;
        tables.push(chunks.expect("a table").try_collect::<Vec<_>>().await.expect("its rows").concat());
    }
    tables
}

async fn copy_in(url: &str, tables: Vec<Vec<u8>>) {
    create_tables(url).await;
    let mut connection = PgConnection::connect(url).await.expect("the server");
    for (table, rows) in TABLES.into_iter().zip(tables) {
        let statement = format!("COPY {table} FROM STDIN (FORMAT binary)");
        let mut copy = connection.copy_in_raw(&statement).await.expect("a table");
        for chunk in rows.chunks(1 << 20) {
            copy.send(chunk).await.expect("the server takes the rows");
        }
        copy.finish().await.expect("a commit");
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
    let pool = hephkit::database::sqlite::connect(path, 1).await.expect("the store");
    let cell = |row: &SqliteRow, column| match row.try_get_raw(column).expect("a column").type_info().name() {
        "INTEGER" => Cell::Integer(row.get(column)),
        "TEXT" => Cell::Text(row.get(column)),
        _ => Cell::Blob(row.get(column)),
    };
    let mut tables = Vec::new();
    for table in TABLES {
        let rows = sqlx::query(AssertSqlSafe(format!("SELECT * FROM {table} ORDER BY rowid"))).fetch(&pool);
        let rows = rows.map_ok(|row| (0..row.len()).map(|column| cell(&row, column)).collect());
        tables.push((table, rows.try_collect().await.expect("rows")));
    }
    pool.close().await;
    tables
}

async fn insert(url: &str, path: &Path, tables: &[Table], commits: usize) {
    create_tables(url).await;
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
