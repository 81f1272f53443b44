//! The one task that writes: it commits all waiting events together, and changes manifests between commits.

use std::time::Duration;

use hephkit::{ErrorCode, Problem};
use hephkit_hos::consumer::{Consumer, Delivery, Error, Receipt};
use tokio::sync::{mpsc, oneshot};

use super::trust::{Offer, Trust};
use crate::report;

pub const MOST_WAITING: usize = 256;
const RETRY: Duration = Duration::from_secs(5);

pub struct Job {
    pub delivery: Delivery,
    pub reply: oneshot::Sender<Result<Receipt, Problem>>,
}

/// Runs until every sender of jobs is gone and the last job is done.
pub async fn run(
    consumer: Consumer,
    mut trust: Trust,
    mut jobs: mpsc::Receiver<Job>,
    mut offers: mpsc::Receiver<Offer>,
) {
    let (mut waiting, mut is_behind) = (Vec::new(), false);
    let mut retry = tokio::time::interval(RETRY);
    retry.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    loop {
        tokio::select! {
            // A manifest that has just been lost must not outlive its turn in the queue.
            biased;
            Some((producer, manifest)) = offers.recv() => {
                trust.offer(producer, manifest);
                is_behind = true;
            }
            // Another server on the store may have decided a dispute the other way.
            _ = retry.tick(), if is_behind || trust.is_disputed() => {}
            count = jobs.recv_many(&mut waiting, MOST_WAITING) => {
                if count == 0 {
                    return;
                }
                commit(&consumer, waiting.drain(..)).await;
                continue;
            }
        }
        let has_changed = trust.settle(consumer.store()).await;
        if !is_behind && matches!(has_changed, Ok(false)) {
            continue;
        }
        let result = consumer.set_manifests(trust.manifests()).await;
        is_behind = result.is_err() || has_changed.is_err();
        match has_changed.map_err(Error::from).and(result) {
            Ok(declared) => tracing::info!(declared, "the manifests changed"),
            Err(error) => tracing::error!("the store has yet to follow a change of manifests: {error}"),
        }
    }
}

async fn commit(consumer: &Consumer, jobs: impl Iterator<Item = Job>) {
    let manifests = consumer.manifests();
    let (mut deliveries, mut replies) = (Vec::new(), Vec::new());
    // A reply fails only if its client has hung up, and that one will send the event again.
    for Job { delivery, reply } in jobs {
        if manifests.iter().any(|trusted| trusted.manifest().producer == delivery.event().envelope().source) {
            deliveries.push(delivery);
            replies.push(reply);
        } else {
            let _ = reply.send(Err(later(ErrorCode::Http503).with_detail("No manifest of this producer is in force.")));
        }
    }
    match consumer.deliver_all(&deliveries).await {
        Ok(receipts) => {
            for ((reply, receipt), delivery) in replies.into_iter().zip(receipts).zip(&deliveries) {
                if receipt.clash {
                    tracing::warn!("{}", report::clash(delivery));
                }
                let _ = reply.send(Ok(receipt));
            }
        }
        Err(error) => {
            let problem =
                if matches!(error, Error::Store(_)) { later(ErrorCode::Db503) } else { ErrorCode::Gen500.into() };
            let problem = problem.with_cause(error);
            replies.into_iter().for_each(|reply| drop(reply.send(Err(problem.clone()))));
        }
    }
}

pub fn later(code: ErrorCode) -> Problem {
    Problem::new(code).with_header("retry-after", RETRY.as_secs())
}
