//! The latency of a first request as a store grows a hundredfold, and while it is purged.

use std::time::{Duration, Instant};

use hephkit::idempotency::store::Store;
use hephkit::idempotency::{MemoryStore, PostgresStore, SqliteStore};
use hephkit_bench::Row;

use crate::scratch;
use crate::workload::{App, HEADERS, RESPONSE, app, claim, key, order, outcome, request, send};

const SIZES: [i64; 2] = [10_000, 1_000_000];
/// More than can be purged while the samples are taken.
const EXPIRED: i64 = 200_000;
const ROUNDS: usize = 20;
/// A round spans many batches of a purge, so that requests meet them as often as they do in service.
const ROUND: Duration = Duration::from_millis(100);
/// So that a fast store does not outgrow its size.
const MOST_SAMPLES_IN_A_ROUND: usize = 2_000;

pub async fn memory() {
    let stores = SIZES.map(|_| MemoryStore::with_capacity(2 << 30));
    measure("in memory", stores, async |store, count, hours| {
        for _ in 0..count {
            let claim = claim(&key(), Duration::from_hours(hours.unsigned_abs()));
            store.insert(&claim).await.unwrap();
            store.complete(&claim, &outcome()).await.unwrap();
        }
    })
    .await;
}

pub async fn sqlite() {
    const FILL: &str = "
        PRAGMA cache_size = -500000;
        WITH RECURSIVE numbers (n) AS (VALUES (1) UNION ALL SELECT n + 1 FROM numbers WHERE n < $1)
        INSERT INTO hephkit_idempotency
        SELECT 'tenant-a', lower(hex(randomblob(16))), randomblob(16), randomblob(32), NULL,
            (unixepoch() + $2 * 3600) * 1000, 201, $3, $4
        FROM numbers;
        PRAGMA cache_size = -2000;
        PRAGMA wal_checkpoint(TRUNCATE)";
    let folder = tempfile::tempdir().unwrap();
    let open = async |name| SqliteStore::open(folder.path().join(name)).await.unwrap();
    measure("on SQLite", [open("small").await, open("large").await], async |store, count, hours| {
        sqlx::query(FILL).bind(count).bind(hours).bind(HEADERS).bind(RESPONSE).execute(store.pool()).await.unwrap();
    })
    .await;
}

pub async fn postgres() {
    const FILL: &str = "
        INSERT INTO hephkit_idempotency
        SELECT 'tenant-a', md5(random()::text), '0123456789abcdef', sha256(''), NULL,
            now() + $2 * interval '1 hour', 201, $3, $4
        FROM generate_series(1, $1)";
    let names = ["bench_small", "bench_large"];
    let open = async |name| PostgresStore::open(&scratch::postgres(name).await).await.unwrap();
    measure("on PostgreSQL", [open(names[0]).await, open(names[1]).await], async |store, count, hours| {
        sqlx::query(FILL).bind(count).bind(hours).bind(HEADERS).bind(RESPONSE).execute(store.pool()).await.unwrap();
        sqlx::raw_sql("VACUUM ANALYZE hephkit_idempotency").execute(store.pool()).await.unwrap();
    })
    .await;
    for name in names {
        scratch::postgres(name).await;
    }
}

/// `fill` adds a number of completed records that expire in so many hours.
async fn measure<S: Store + Clone>(place: &str, [small, large]: [S; 2], fill: impl AsyncFn(&S, i64, i64)) {
    fill(&small, SIZES[0], 24).await;
    fill(&large, SIZES[1], 24).await;
    let mut on_small = app(small);
    let mut on_large = app(large.clone());
    // Their first purges find nothing, and the next are a minute away.
    tokio::time::sleep(Duration::from_millis(500)).await;
    fill(&large, EXPIRED, 0).await;

    let [mut few, mut many, mut purging] = [const { Vec::new() }; 3];
    for _ in 0..ROUNDS {
        sample(&mut on_small, &mut few).await;
        sample(&mut on_large, &mut many).await;
        // A new layer starts purging at once, and stops when it is dropped.
        sample(&mut app(large.clone()), &mut purging).await;
    }
    assert_eq!(large.purge(1).await.unwrap(), 1, "the purge must last as long as the samples");

    for (name, percent) in [("median", 50), ("99th percentile", 99)] {
        let [few, many, purging] = [&mut few, &mut many, &mut purging].map(|times| {
            times.sort_unstable();
            times[times.len() * percent / 100].into()
        });
        Row::new(format!("Idempotency {place}, {name} at 1,000,000 records"), many)
            .linear_from("from 10,000", few)
            .print();
        Row::new(format!("Idempotency {place}, {name} in a purge"), purging).linear_from("no purge", many).print();
    }
}

async fn sample(app: &mut App, times: &mut Vec<Duration>) {
    let body = order(300);
    let end = Instant::now() + ROUND;
    for _ in (0..MOST_SAMPLES_IN_A_ROUND).take_while(|_| Instant::now() < end) {
        let request = request(&key(), &body);
        let start = Instant::now();
        // As on a server, a request waits for whatever else the thread has to do.
        tokio::task::yield_now().await;
        send(app, request).await;
        times.push(start.elapsed());
    }
}
