//! PostgreSQL's bad days, PgBouncer, and the stores of the first release.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::time::{Duration, Instant};

use futures_util::future::join_all;
use sqlx::{Executor, SqlitePool};

use crate::address::Address;
use crate::cluster::Cluster;
use crate::replica::{Replica, charge, payments, sqlite};

const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/payments/stored-by-0.1.0");

async fn status(replica: &Replica, token: &str, key: &str) -> u16 {
    charge(&replica.origin, token, key, 1999).send().await.unwrap().status().as_u16()
}

/// Sends new keys all at once, which also fills the replica's pool.
async fn statuses(replica: &Replica, prefix: &str) -> Vec<u16> {
    join_all((0..20).map(async |number| status(replica, "demo-b", &format!("{prefix}{number}")).await)).await
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs PostgreSQL's server programs"]
async fn a_replica_that_freezes_before_its_commit_holds_up_only_its_key_and_only_for_its_lease() {
    const LEASE: Duration = Duration::from_secs(8);
    let cluster = Cluster::create();
    let address = Address::of(&cluster);
    let [frozen, healthy] = [address.url(), cluster.url()].map(|url| Replica::with_lease(&url, LEASE));
    let backends = |condition| cluster.sql(&format!("SELECT count(*) FROM pg_stat_activity WHERE {condition}"));

    address.freeze_at("COMMIT");
    let first = tokio::spawn(charge(&frozen.origin, "demo-a", "k", 1999).send());
    address.wait_until_frozen();
    let start = Instant::now();
    assert_eq!(backends("state = 'idle in transaction' AND query LIKE '%UPDATE hephkit_idempotency%'"), "1");

    assert_eq!(join_all((0..20).map(|_| status(&healthy, "demo-a", "k"))).await, [409; 20]);
    assert_eq!(statuses(&healthy, "other").await, [201; 20]);
    assert_eq!(backends("wait_event_type = 'Lock'"), "0");

    tokio::time::sleep_until((start + LEASE).into()).await;
    assert_eq!(status(&healthy, "demo-a", "k").await, 201);
    assert_eq!(backends("state = 'idle in transaction'"), "0");

    address.thaw();
    assert_eq!(first.await.unwrap().unwrap().status(), 503);
    assert_eq!(status(&frozen, "demo-a", "k").await, 201);
    assert_eq!(healthy.charges("demo-a").await.len(), 1);
}

/// An earlier release sets no limit on how long it holds a record, and neither does psql.
#[tokio::test]
#[ignore = "needs PostgreSQL's server programs"]
async fn a_record_that_stays_locked_past_its_lease_or_retention_keeps_nobody_waiting() {
    let cluster = Cluster::create();
    let replica = Replica::start(&cluster.url());
    for key in ["abandoned", "expired"] {
        assert_eq!(status(&replica, "demo-a", key).await, 201);
    }
    cluster.sql(
        "UPDATE hephkit_idempotency SET status = NULL, lease_until = now();
        UPDATE hephkit_idempotency SET expires_at = now() WHERE key = 'expired'",
    );
    let mut holder = sqlx::PgPool::connect(&cluster.url()).await.unwrap().begin().await.unwrap();
    holder.execute("UPDATE hephkit_idempotency SET status = 201").await.unwrap();
    for key in ["abandoned", "expired"] {
        assert_eq!(status(&replica, "demo-a", key).await, 409, "{key}");
    }
    holder.rollback().await.unwrap();
    for key in ["abandoned", "expired"] {
        assert_eq!(status(&replica, "demo-a", key).await, 201, "{key}");
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL's server programs"]
async fn the_first_request_after_a_switchover_succeeds() {
    let primary = Cluster::create();
    let address = Address::of(&primary);
    let replica = Replica::start(&address.url());
    let standby = primary.standby();

    address.move_to(&standby);
    primary.stop("fast");
    primary.start();
    assert_eq!(statuses(&replica, "refused").await, [503; 20]);
    // The application's own reads succeed on a standby, and leave their connections in the pool.
    join_all((0..20).map(|_| replica.charges("demo-a"))).await;

    address.move_to(&primary);
    for key in ["1", "2", "3", "4", "5"] {
        assert_eq!(status(&replica, "demo-a", key).await, 201, "{key}");
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL's server programs"]
async fn idle_connections_that_have_gone_silent_are_replaced_within_one_request() {
    let cluster = Cluster::create();
    let address = Address::of(&cluster);
    let replica = Replica::start(&address.url());
    assert_eq!(statuses(&replica, "before").await, [201; 20]);
    // The pool pings each connection as it comes back.
    tokio::time::sleep(Duration::from_millis(500)).await;

    address.silence_open_connections();
    for key in ["1", "2", "3"] {
        assert_eq!(status(&replica, "demo-a", key).await, 201, "{key}");
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL's server programs and PgBouncer"]
async fn pgbouncer_in_session_mode_works() {
    let cluster = Cluster::create();
    let bouncer = cluster.bouncer("");
    let replica = Replica::start(&bouncer.url);
    for _then_replayed in 0..2 {
        assert_eq!(statuses(&replica, "k").await, [201; 20]);
    }
    assert_eq!(replica.charges("demo-b").await.len(), 20);
}

#[test]
#[ignore = "needs PostgreSQL's server programs"]
fn every_table_can_be_published() {
    let cluster = Cluster::create();
    drop(Replica::start(&cluster.url()));
    cluster.sql("CREATE PUBLICATION everything FOR ALL TABLES");
    let delete_from_each = "SELECT 'DELETE FROM ' || tablename FROM pg_tables WHERE schemaname = 'public'";
    let deletes = cluster.sql(delete_from_each);
    assert_eq!(deletes.lines().count(), 4);
    cluster.sql(&deletes.replace('\n', ";"));
}

#[test]
fn a_parameter_that_is_refused_does_not_reach_the_log() {
    let output = payments(&["--store", "postgres:///shop?host=/nonexistent&sslpassword=hunter2"]).output().unwrap();
    let all = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(all.contains("cannot honour `sslpassword`") && !all.contains("hunter2"), "{all}");
}

#[test]
fn a_malformed_line_of_the_password_file_does_not_reach_the_log() {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    std::io::Write::write_all(&mut file, b"*:*:shop:hunter2\n").unwrap();
    let mut command = payments(&["--store", "postgres:///shop?host=/nonexistent"]);
    let output = command.env("PGPASSFILE", file.path()).output().unwrap();
    let all = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(all.contains("cannot open") && !all.contains("hunter2"), "{all}");
}

#[tokio::test]
async fn only_its_owner_can_read_a_new_sqlite_store() {
    let (store, folder) = sqlite();
    let replica = Replica::start(&store);
    assert_eq!(status(&replica, "demo-a", "k").await, 201);
    for name in ["payments.db", "payments.db-wal", "payments.db-shm"] {
        assert_eq!(folder.path().join(name).metadata().unwrap().permissions().mode() & 0o777, 0o600, "{name}");
    }
}

async fn check_replay(store: &str, response: &str) {
    let replica = Replica::start(store);
    let replay = charge(&replica.origin, "demo-a", "kept", 1999).send().await.unwrap();
    assert_eq!(replay.headers()["idempotent-replayed"], "true");
    assert_eq!(replay.bytes().await.unwrap(), fs::read(format!("{STORED}/{response}")).unwrap());
    assert_eq!(status(&replica, "demo-a", "new").await, 201);
    assert_eq!(replica.charges("demo-a").await.len(), 2);
}

/// The files in `stored-by-0.1.0` are what that release wrote. They must never be regenerated.
#[tokio::test]
async fn a_sqlite_store_of_the_first_release_replays_its_response() {
    let (store, folder) = sqlite();
    fs::copy(format!("{STORED}/payments.db"), folder.path().join("payments.db")).unwrap();
    let pool = SqlitePool::connect(&store).await.unwrap();
    pool.execute("UPDATE hephkit_idempotency SET expires_at = (unixepoch() + 3600) * 1000").await.unwrap();
    check_replay(&store, "sqlite-response.json").await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL's server programs"]
async fn a_postgres_store_of_the_first_release_replays_its_response() {
    let cluster = Cluster::create();
    cluster.sql(&fs::read_to_string(format!("{STORED}/postgres.sql")).unwrap());
    cluster.sql("UPDATE hephkit_idempotency SET expires_at = now() + interval '1 hour'");
    check_replay(&cluster.url(), "postgres-response.json").await;
}
