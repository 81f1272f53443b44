//! A batch between its screening and its answer.

use std::sync::Arc;

use tokio::sync::oneshot;
use tokio::time::Instant;

use super::batch::{Channel, Message};
use super::observer::{Observer, log_dropped};
use super::screening::Policy;
use super::{Answer, Batch, Deferral, Refusal, Verdict};
use crate::consumer::Delivery;
use crate::store::Refused;
use crate::{Fault, Manifests, Rule, TimeZone};

pub(super) struct Job {
    /// One for each message. That of an event which is not yet committed says that it is deferred.
    pub answers: Vec<Answer>,
    /// Events to commit, each with the index of its answer.
    pub pending: Vec<(usize, Delivery)>,
    /// Messages to set aside, each with the index of its answer.
    pub refused: Vec<(usize, Refused)>,
    pub cursor: Option<(String, String)>,
    /// When to stop waiting for locks.
    pub deadline: Instant,
    reply: oneshot::Sender<Vec<Answer>>,
    channel: Channel,
    /// Where each message was in its feed.
    positions: Vec<Option<u64>>,
}

impl Job {
    /// Answers all that can be answered without the store. `now` is the store's time, in seconds.
    pub fn screen(
        batch: Batch,
        reply: oneshot::Sender<Vec<Answer>>,
        policy: &Policy,
        manifests: &Manifests,
        now: i64,
    ) -> Self {
        let Batch { channel, messages, cursor, .. } = batch;
        let mut job = Self {
            answers: Vec::with_capacity(messages.len()),
            pending: Vec::with_capacity(messages.len()),
            refused: Vec::new(),
            cursor,
            deadline: Instant::now() + channel.lock_wait(),
            reply,
            channel: channel.clone(),
            positions: messages.iter().map(|message| message.position).collect(),
        };
        let sender = channel.producer();
        for (index, Message { position, parsed, claimed }) in messages.into_iter().enumerate() {
            let event = parsed.as_ref().ok().map(|delivery| Arc::clone(delivery.citation()));
            let tenant = parsed.as_ref().map_or(claimed.tenant, |it| Some(it.event().envelope().tenant.clone()));
            let checked = parsed.map_err(|(invalid, body)| (Refusal::Invalid(invalid), body)).and_then(|delivery| {
                let envelope = delivery.event().envelope();
                let live_now = sender.map(|_| now);
                match policy.check_sender(sender, envelope).and_then(|()| policy.check_time(envelope, live_now)) {
                    Ok(()) => Ok(delivery),
                    Err(refusal) => Err((refusal, delivery.json().to_vec())),
                }
            });
            let verdict = match checked {
                Ok(delivery) => {
                    let source = &delivery.event().envelope().source;
                    if matches!(policy, Policy::Bound(_)) && !manifests.has_producer(source) {
                        Verdict::Deferred(Deferral::NoManifest)
                    } else {
                        job.pending.push((index, delivery));
                        Verdict::Deferred(Deferral::Locked)
                    }
                }
                Err((refusal, body)) => {
                    job.refused.extend(to_set_aside(&channel, position, &refusal, body).map(|it| (index, it)));
                    Verdict::Refused(refusal)
                }
            };
            job.answers.push(Answer { event, tenant, id_of_invalid: claimed.id, verdict });
        }

        let has_deferred = job.answers.iter().any(|it| matches!(it.verdict, Verdict::Deferred(Deferral::NoManifest)));
        if has_deferred {
            job.cursor = None;
        }
        if matches!(&channel, Channel::Feed { producer, .. } if !manifests.has_producer(producer)) {
            job.defer_bookkeeping(&Deferral::NoManifest);
        }
        job
    }

    /// Refuses an event after all, because the store knows its property to be in `zone`.
    pub fn refuse_time_zone(&mut self, index: usize, delivery: &Delivery, zone: TimeZone) {
        let message =
            format!("must be {}, as in this property's first event; a property has one time zone", zone.as_str());
        let refusal = Refusal::Invalid(Fault::new("/hospropertytimezone", message, Rule::TIME).into());
        let set_aside = to_set_aside(&self.channel, self.positions[index], &refusal, delivery.json().to_vec());
        self.refused.extend(set_aside.map(|refused| (index, refused)));
        self.answers[index].verdict = Verdict::Refused(refusal);
    }

    pub fn is_done(&self) -> bool {
        self.pending.is_empty() && self.refused.is_empty() && self.cursor.is_none()
    }

    /// A message that could not be set aside must not be acknowledged, and the cursor must not pass it.
    pub fn defer_bookkeeping(&mut self, deferral: &Deferral) {
        self.cursor = None;
        for (index, _) in self.refused.drain(..) {
            self.answers[index].verdict = Verdict::Deferred(deferral.clone());
        }
    }

    pub fn reply(mut self, observer: Option<&Arc<dyn Observer>>) {
        self.defer_bookkeeping(&Deferral::Locked);
        if let Some(producer) = self.channel.producer() {
            log_dropped(producer, &self.answers);
            observer.inspect(|observer| observer.answered(producer, &self.answers));
        }
        // This fails only if the sender has hung up, and then it will send its events again.
        let _ = self.reply.send(self.answers);
    }
}

fn to_set_aside(channel: &Channel, position: Option<u64>, refusal: &Refusal, body: Vec<u8>) -> Option<Refused> {
    let (producer, origin) = match channel {
        Channel::Feed { producer, origin } => (producer, origin.as_str()),
        Channel::Request { producer } if matches!(refusal, Refusal::Future(_)) => (producer, "request"),
        Channel::Request { .. } | Channel::Operator => return None,
    };
    Some(Refused {
        number: 0,
        received_at: 0,
        producer: producer.to_string(),
        origin: position.map_or_else(|| origin.to_owned(), |position| format!("{origin} #{position}")),
        reason: refusal.to_string(),
        body,
    })
}
