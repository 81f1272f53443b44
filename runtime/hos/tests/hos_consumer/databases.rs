//! What only a database store has: a stored format.

use hephkit_hos::Store;
use sqlx::{Executor, SqlitePool};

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
    pool(&home).await.execute("UPDATE hos_entities SET record = '{'").await.unwrap();
    let consumer = consumer(&home.open().await).await;
    for _ in 0..2 {
        let error = consumer.deliver(&delivery(&housekeeping(FLOORS, "2", 8, "dirty"))).await.unwrap_err();
        assert!(error.to_string().contains("harbour/quay/unit/u1"), "{error}");
    }
}
