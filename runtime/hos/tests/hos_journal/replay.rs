//! Appending, reading by cursor, and purging.

use std::time::Duration;

use hephkit::database::{Queryable, values};
use hephkit_hos::journal::{Appended, Cursor, JournalError, ReplayEndpoint, Tenants};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::support::{Home, entry, event, ids_of, only, serve};

on_both_databases!(
    an_event_is_published_only_if_its_transaction_commits,
    an_id_stands_for_one_event,
    a_long_journal_is_read_whole_in_bounded_pages,
    a_cursor_from_before_a_restore_is_refused,
    the_endpoint_gives_each_token_its_own_tenants,
    a_jump_of_the_clock_purges_nothing,
);

async fn an_event_is_published_only_if_its_transaction_commits(home: Home) {
    let application = home.application().await;
    for (id, commits) in [("a.1", false), ("a.2", true)] {
        let mut transaction = application.begin_write().await.unwrap();
        home.journal.append(&mut transaction, entry(&event(id))).await.unwrap();
        assert_eq!(home.read_on(&mut { Cursor::START }).await, [""; 0]);
        if commits {
            transaction.commit().await.unwrap();
        }
    }
    assert_eq!(home.read_on(&mut { Cursor::START }).await, ["a.2"]);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_reader_does_not_skip_an_event_whose_transaction_commits_late() {
    let home = Home::new(Some("late_commit")).await;
    let pool = sqlx::PgPool::connect(&home.url).await.unwrap();
    let mut slow = pool.begin().await.unwrap();
    home.journal.append(&mut *slow, entry(&event("slow"))).await.unwrap();
    home.append(&["quick"]).await;

    let mut cursor = Cursor::START;
    assert_eq!(home.read_on(&mut cursor).await, ["quick"], "an open transaction holds up no other");
    slow.commit().await.unwrap();
    assert_eq!(home.read_on(&mut cursor).await, ["slow"]);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs PostgreSQL"]
async fn two_readers_get_every_event_once_while_writers_commit_in_any_order() {
    let home = Home::new(Some("many_writers")).await;
    let application = home.application().await;
    let write = async |writer: u64| {
        let mut rng = fastrand::Rng::with_seed(writer);
        for number in 0..40 {
            let mut transaction = application.begin_write().await.unwrap();
            home.journal.append(&mut transaction, entry(&event(&format!("w{writer}.{number}")))).await.unwrap();
            tokio::time::sleep(Duration::from_millis(rng.u64(0..12))).await;
            transaction.commit().await.unwrap();
        }
    };
    let read = async || {
        let mut cursor = Cursor::START;
        let mut ids = Vec::new();
        while ids.len() < 6 * 40 {
            ids.extend(home.read_on(&mut cursor).await);
        }
        ids
    };
    let all = async { tokio::join!(futures_util::future::join_all((0..6).map(write)), read(), read()) };
    let (_, first, second) = tokio::time::timeout(Duration::from_secs(60), all).await.expect("an event was skipped");
    assert_eq!(first, second);
    assert_eq!(std::collections::BTreeSet::from_iter(&first).len(), 6 * 40);
}

async fn an_id_stands_for_one_event(home: Home) {
    let mut recorded_again = event("a");
    recorded_again["hosrecordedat"] = "2026-03-06T00:00:00Z".into();
    let mut changed = event("a");
    changed["data"]["unit_id"] = "u2".into();
    let appended = home.journal.append_all(&[&event("a"), &recorded_again, &changed].map(entry)).await.unwrap();
    assert_eq!(appended, [Appended::New, Appended::Repeated, Appended::Clash]);

    let mut transaction = home.application().await.begin_write().await.unwrap();
    assert!(matches!(home.journal.append(&mut transaction, entry(&changed)).await, Err(JournalError::Clash)));
    home.journal.append(&mut transaction, entry(&event("b"))).await.unwrap();
    transaction.commit().await.unwrap();
    assert_eq!(home.read_on(&mut { Cursor::START }).await, ["a", "b"]);
}

async fn a_long_journal_is_read_whole_in_bounded_pages(home: Home) {
    let mut ids = Vec::from_iter((0..6).map(|number| format!("b{number}{}", "x".repeat(900_000))));
    ids.extend((0..4500).map(|number| format!("a{number}")));
    ids.push("h".into());
    home.append(&Vec::from_iter(ids.iter().map(String::as_str))).await;

    let of_hill = home.journal.replay(Cursor::START, &only("hill")).await.unwrap();
    assert_eq!(ids_of(&of_hill.lines), ["h"], "pages of other tenants are not mistaken for the end");
    assert_eq!(ids_of(&home.journal.replay(Cursor::START, &Tenants::All).await.unwrap().lines).len(), 4);
    assert!(home.read_on(&mut { Cursor::START }).await == ids);
}

async fn a_cursor_from_before_a_restore_is_refused(home: Home) {
    let mut cursor = Cursor::START;
    home.append(&["a", "b"]).await;
    home.read_on(&mut cursor).await;
    for back_to_empty in ["DELETE FROM hos_journal", "UPDATE hos_journal_head SET ordinal = 0"] {
        (&home.application().await).change(back_to_empty, []).await.unwrap();
    }
    home.append(&["c", "d", "e"]).await;
    assert!(matches!(home.journal.replay(cursor, &Tenants::All).await, Err(JournalError::UnknownCursor)));
}

async fn the_endpoint_gives_each_token_its_own_tenants(home: Home) {
    const TOKEN: &str = "for-the-hill-only";
    assert!(ReplayEndpoint::new(home.journal.clone()).with_reader("", Tenants::All).is_err());
    let endpoint = ReplayEndpoint::new(home.journal.clone()).with_reader(TOKEN, only("hill")).unwrap();
    let origin = serve(axum::Router::new().route("/replay", endpoint.into_route())).await;
    let get = async |query: &str, token: &str| {
        let mut stream = tokio::net::TcpStream::connect(origin.trim_start_matches("http://")).await.unwrap();
        let request = format!("GET /replay{query} HTTP/1.0\r\nauthorization: Bearer {token}\r\n\r\n");
        stream.write_all(request.as_bytes()).await.unwrap();
        let mut answer = String::new();
        stream.read_to_string(&mut answer).await.unwrap();
        let (head, body) = answer.split_once("\r\n\r\n").unwrap();
        let next = head.split_once("link: <").and_then(|(_, rest)| rest.split_once(r#">; rel="next""#));
        (head[9..12].to_owned(), next.map(|(next, _)| next.to_owned()), body.to_owned())
    };

    home.append(&["a1", "h1"]).await;
    assert_eq!(get("", "for-the-hill-onlx").await.0, "401");
    assert_eq!(get("?after=7-7", TOKEN).await.0, "410");
    let (_, next, body) = get("", TOKEN).await;
    assert_eq!(ids_of(body.as_bytes()), ["h1"]);
    let next = next.unwrap();
    assert_eq!(get(&next, TOKEN).await, ("200".into(), Some(next.clone()), String::new()));
    home.append(&["h2"]).await;
    assert_eq!(ids_of(get(&next, TOKEN).await.2.as_bytes()), ["h2"]);
}

async fn a_jump_of_the_clock_purges_nothing(home: Home) {
    home.append(&["a", "b"]).await;
    home.read_on(&mut { Cursor::START }).await;
    let forty_days = 40 * 24 * 3_600_000_000_i64;
    let sql = "UPDATE hos_journal SET published_at = published_at - ?";
    (&home.application().await).change(sql, values![forty_days]).await.unwrap();

    for _ in 0..2 {
        assert_eq!(home.journal.purge_older_than(Duration::from_hours(30 * 24)).await.unwrap(), 0);
    }
    assert_eq!(home.journal.purge_older_than(Duration::ZERO).await.unwrap(), 2);
}
