//! `Idempotency::run`, for work that is not HTTP.

use std::time::Duration;

use hephkit::canonical::ContentHash;
use hephkit::idempotency::{Done, Error, Idempotency, MemoryStore};
use hephkit::{ErrorCode, Problem};

use crate::support::on;

async fn deliver<T>(to: &Idempotency, payload: &str, result: Result<T, ErrorCode>) -> Result<(T, bool), &'static str>
where
    T: serde::Serialize + serde::de::DeserializeOwned + Send + 'static,
{
    let operation = async move |_| {
        tokio::time::sleep(Duration::from_secs(10)).await;
        result.map_err(Problem::new)
    };
    let done = to.run("queue", &"m1".parse().unwrap(), ContentHash::of_bytes(payload.as_bytes()), operation).await;
    done.map(|Done { value, replayed }| (value, replayed)).map_err(|problem| problem.code())
}

#[tokio::test(start_paused = true)]
async fn a_message_is_marked_as_seen_only_by_success() {
    let queue = on(MemoryStore::new());
    assert_eq!(deliver::<u8>(&queue, "a", Err(ErrorCode::Nf404)).await, Err("HEPH-NF-404"));
    assert_eq!(deliver(&queue, "a", Ok(1)).await, Ok((1, false)));
    assert_eq!(deliver(&queue, "a", Ok(2)).await, Ok((1, true)));
    assert_eq!(deliver(&queue, "b", Ok(3)).await, Err("HEPH-IDEMP-422"));
    assert_eq!(deliver(&queue, "a", Ok(true)).await, Err("HEPH-GEN-500"));
}

#[tokio::test(start_paused = true)]
async fn an_abandoned_call_runs_to_its_end() {
    let queue = on(MemoryStore::new());
    assert!(tokio::time::timeout(Duration::from_secs(1), deliver(&queue, "a", Ok(1))).await.is_err());
    assert_eq!(deliver(&queue, "a", Ok(2)).await, Err("HEPH-IDEMP-409"));
    queue.drain().await;
    assert_eq!(deliver(&queue, "a", Ok(3)).await, Ok((1, true)));
}

#[tokio::test(start_paused = true)]
async fn a_result_too_large_to_keep_is_not_computed_again() {
    let queue = Idempotency::builder(MemoryStore::new()).response_limit(3).build().unwrap();
    assert_eq!(deliver(&queue, "a", Ok(1000)).await, Ok((1000, false)));
    assert_eq!(deliver(&queue, "a", Ok(1)).await, Err("HEPH-HTTP-410"));
}

#[tokio::test]
async fn a_replayed_float_is_the_first_one() {
    let (queue, key) = (on(MemoryStore::new()), "m1".parse().unwrap());
    for _ in 0..2 {
        let done = queue.run("", &key, ContentHash::of_bytes(b""), async |_| Ok::<_, Error>(117.63331139400017_f64));
        assert_eq!(done.await.unwrap().value, 117.63331139400017);
    }
}
