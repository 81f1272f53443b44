//! What only a database store has: a stored format, and other processes.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use hephkit_hos::consumer::Disposition::Applied;
use hephkit_hos::consumer::{Projection, ProjectionError, Step};
use hephkit_hos::{Consumer, Store};
use sqlx::{Executor, PgPool, SqlitePool};
use tokio::sync::Notify;

use crate::fixtures::*;
use crate::homes::Home;

async fn pool(home: &Home) -> SqlitePool {
    let Home::Database { url, .. } = home else { unreachable!() };
    SqlitePool::connect(url).await.unwrap()
}

/// `entities-v1.sql` is what the first release wrote. It must never be regenerated.
#[tokio::test]
async fn entities_that_the_first_release_stored_can_be_read() {
    let home = Home::sqlite();
    let store = home.open().await;
    pool(&home).await.execute(include_str!("entities-v1.sql")).await.unwrap();
    let lines = state(&store).await;
    assert!(
        lines.contains(&"harbour/quay stay s1 expected in Some(\"u1\"), not_ready, at risk: true".into()),
        "{lines:#?}"
    );
    let aspects: std::collections::BTreeSet<_> =
        lines.iter().filter(|line| line.contains(" is ")).map(|line| line.split(' ').nth(3)).collect();
    assert_eq!(aspects.len(), 15);

    deliver(&consumer(&store).await, &[assignment("move", 20, "s1", "u9")]).await;
    let resolution = &situations(&store).await[0];
    assert_eq!([&resolution["id"], &resolution["data"]["reason"]], ["harbour/quay/s1.resolved.2", "unit_reassigned"]);
}

#[tokio::test]
async fn tables_of_a_later_release_are_refused() {
    let home = Home::sqlite();
    home.open().await;
    pool(&home).await.execute("UPDATE hephkit_schema SET version = 99").await.unwrap();
    let Home::Database { url, .. } = &home else { unreachable!() };
    assert!(Store::open(url).await.unwrap_err().to_string().contains("version 99"));
}

#[tokio::test]
async fn a_damaged_record_is_named_and_not_overwritten() {
    let home = Home::sqlite();
    deliver(&consumer(&home.open().await).await, &[housekeeping(FLOORS, "1", 9, "clean")]).await;
    pool(&home).await.execute("UPDATE hos_entities SET record = '{' WHERE name LIKE '%/unit/%'").await.unwrap();
    let consumer = consumer(&home.open().await).await;
    for _ in 0..2 {
        let error = consumer.deliver(&delivery(&housekeeping(FLOORS, "2", 8, "dirty"))).await.unwrap_err();
        assert!(error.to_string().contains("harbour/quay/unit/u1"), "{error}");
    }
}

#[tokio::test]
async fn a_reader_does_not_wait_for_a_writer_of_the_file() {
    let home = Home::sqlite();
    deliver(&consumer(&home.open().await).await, &[housekeeping(FLOORS, "1", 9, "clean")]).await;
    let _writing = pool(&home).await.begin_with("BEGIN IMMEDIATE").await.unwrap();
    assert_eq!(state(&home.open().await).await.len(), 1);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_commit_is_synced_though_the_server_would_not_wait_for_that() {
    let url = crate::scratch::postgres("hos_synced").await;
    let open = async |setting| Store::open(&format!("{url}&options[synchronous_commit]={setting}")).await.unwrap();
    let stores = [open("off").await, open("remote_apply").await];
    let pool = PgPool::connect(&url).await.unwrap();
    pool.execute("ALTER TABLE hos_events ADD sync TEXT DEFAULT current_setting('synchronous_commit')").await.unwrap();
    for (id, store) in ["1", "2"].into_iter().zip(&stores) {
        deliver(&consumer(store).await, &[housekeeping(FLOORS, id, 9, "clean")]).await;
    }
    let settings = sqlx::query_scalar::<_, String>("SELECT sync FROM hos_events ORDER BY seq").fetch_all(&pool).await;
    assert_eq!(settings.unwrap(), ["on", "remote_apply"]);
}

/// Tells that a delivery holds its property's lock.
struct Locked(Arc<Notify>);

impl Projection for Locked {
    fn name(&self) -> &str {
        "locked"
    }

    fn react(&self, _: &mut Step<'_>) -> Result<(), ProjectionError> {
        self.0.notify_one();
        Ok(())
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL and half a minute"]
async fn a_consumer_that_freezes_does_not_hold_its_property_for_ever() {
    let home = Home::postgres("frozen").await;
    let locked = Arc::<Notify>::default();
    let frozen = Consumer::builder(home.open().await).projection(Locked(locked.clone()));
    let frozen = frozen.start(manifests()).await.unwrap();
    let other = consumer(&home.open().await).await;
    let first = delivery(&housekeeping(FLOORS, "1", 10, "clean"));
    // Or it could run through to its commit in the one poll that takes the lock.
    let Home::Database { url, .. } = &home else { unreachable!() };
    let mut brake = PgPool::connect(url).await.unwrap().begin().await.unwrap();
    brake.execute("LOCK hos_events IN SHARE MODE").await.unwrap();
    let mut under_way = pin!(frozen.deliver(&first));
    tokio::select! {
        biased;
        () = locked.notified() => {}
        _ = &mut under_way => unreachable!("it has yet to commit"),
    }
    brake.rollback().await.unwrap();

    let second = [housekeeping(FLOORS, "2", 9, "dirty")];
    assert_eq!(tokio::time::timeout(Duration::from_mins(2), deliver(&other, &second)).await.unwrap(), [Applied]);
    assert!(under_way.await.is_err());
    assert_eq!(frozen.deliver(&first).await.unwrap().disposition, Applied);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn connections_that_go_silent_are_given_up_and_replaced() {
    let (relayed, silenced) = crate::relay::before(&crate::scratch::postgres("hos_silent").await).await;
    let consumer = consumer(&Store::open(&relayed).await.unwrap()).await;

    let lost = delivery(&housekeeping(FLOORS, "swallowed", 9, "clean"));
    for _connection in 0..4 {
        let skip_the_wait = async {
            silenced.notified().await;
            tokio::time::pause();
        };
        let attempt = async { tokio::join!(consumer.deliver(&lost), skip_the_wait).0 };
        let error = tokio::time::timeout(Duration::from_mins(5), attempt).await.unwrap().unwrap_err();
        assert!(error.to_string().contains("no answer within"), "{error}");
        tokio::time::sleep(Duration::from_mins(1)).await;
        tokio::time::resume();
    }
    assert_eq!(deliver(&consumer, &[housekeeping(FLOORS, "1", 9, "clean")]).await, [Applied]);
}
