//! Reads a producer's subject from NATS JetStream.

use std::convert::Infallible;
use std::time::Duration;

use async_nats::jetstream::consumer::{AckPolicy, PullConsumer, pull};
use async_nats::jetstream::{self, AckKind, Message};
use async_nats::{Client, Error};
use futures_util::StreamExt;
use tokio::task::coop::unconstrained;
use tokio::time::sleep;

use super::batch::cursor_setting;
use super::{Batch, Deferral, Intake, Verdict, log_faults};
use crate::Store;
use crate::data::Uri;

const BATCH_MESSAGES: usize = 10_000;
/// How much is asked for ahead of the commits.
const PREFETCH_BYTES: usize = 8 << 20;
/// How long the messages of a server that has died wait for another. One that comes twice is only a duplicate.
const ACK_WAIT: Duration = Duration::from_secs(15);
const MAX_ACK_PENDING: i64 = 50_000;
const PULL_EXPIRY: Duration = Duration::from_secs(5);
const HEARTBEAT: Duration = Duration::from_secs(2);
const RETRY: Duration = Duration::from_secs(2);

/// Reads one producer's subject into an [`Intake`], through a durable consumer that all servers of a store share.
///
/// Each message is one event. It is acknowledged once it is committed, or has been refused and set aside.
#[derive(Debug)]
pub struct JetStreamReader {
    client: Client,
    producer: Uri,
    subject: String,
    durable: Option<String>,
    stream: Option<String>,
}

impl JetStreamReader {
    /// Whatever is published on `subject` counts as sent by `producer`, so let nobody else publish there. The
    /// durable consumer is created if it is missing, and then starts with the stream's first message.
    pub fn new(client: Client, producer: Uri, subject: impl Into<String>) -> Self {
        Self { client, producer, subject: subject.into(), durable: None, stream: None }
    }

    /// Names the durable consumer, which no other store may use. The default is a name that the store makes and keeps.
    #[must_use]
    pub fn with_consumer(self, durable: impl Into<String>) -> Self {
        Self { durable: Some(durable.into()), ..self }
    }

    /// Names the stream. The default is the one that captures the subject.
    #[must_use]
    pub fn with_stream(self, stream: impl Into<String>) -> Self {
        Self { stream: Some(stream.into()), ..self }
    }

    /// Reads until it is dropped. After a failure, which it logs, it starts again.
    pub async fn run(self, intake: Intake) {
        let mut last_failure = String::new();
        loop {
            let Err(error) = self.read(&intake, &mut last_failure).await;
            if last_failure != error.to_string() {
                last_failure = error.to_string();
                tracing::warn!(producer = %self.producer, "cannot read {} from NATS: {error}", self.subject);
            }
            sleep(RETRY).await;
        }
    }

    async fn read(&self, intake: &Intake, last_failure: &mut String) -> Result<Infallible, Error> {
        if !intake.has_manifest(&self.producer) {
            return Err(Deferral::NoManifest.into());
        }
        let consumer = self.consumer(&self.durable_name(intake.store()).await?).await?;
        // A message that is larger than a whole request would never be delivered.
        let bytes = PREFETCH_BYTES.max(2 * self.client.server_info().max_payload);
        // Only the bytes are to limit a request, since the client cannot keep count of both.
        let pulls = consumer.stream().max_messages_per_batch(1_000_000).max_bytes_per_batch(bytes);
        let messages = pulls.expires(PULL_EXPIRY).heartbeat(HEARTBEAT).messages().await?;
        let mut chunks = messages.ready_chunks(BATCH_MESSAGES);
        loop {
            let mut messages = Vec::new();
            let mut outcome = Ok(());
            // Tokio would otherwise end each chunk after 128 messages, and a commit for so few is slow.
            for message in unconstrained(chunks.next()).await.ok_or("the consumer has gone")? {
                match message {
                    Ok(message) => messages.push(message),
                    Err(error) => outcome = Err(error),
                }
            }
            self.take(intake, &consumer.cached_info().stream_name, &messages).await?;
            outcome?;
            last_failure.clear();
        }
    }

    async fn take(&self, intake: &Intake, stream: &str, messages: &[Message]) -> Result<(), Error> {
        let mut batch = Batch::from_feed(self.producer.clone(), format!("NATS stream {stream}"));
        for message in messages {
            let number = message.info()?.stream_sequence;
            if is_in_binary_mode(message) {
                batch.push_unreadable(number, &message.payload, "is in binary mode; publish the whole event as JSON");
            } else {
                batch.push_numbered(number, &message.payload);
            }
        }
        let answers = intake.submit_all(batch).await;
        log_faults(&self.producer, &answers);

        let mut outcome = Ok(());
        for (message, answer) in messages.iter().zip(answers) {
            match answer.verdict {
                Verdict::Stored(_) | Verdict::Refused(_) => message.ack().await?,
                Verdict::Deferred(deferral) => {
                    message.ack_with(AckKind::Nak(Some(RETRY))).await?;
                    // A lock concerns one property. Anything else would defer the next messages too.
                    if !matches!(deferral, Deferral::Locked) {
                        outcome = Err(deferral);
                    }
                }
            }
        }
        Ok(outcome?)
    }

    /// Two stores with one consumer would each get only a part of the events. The name is kept as a cursor is, so
    /// that a copy of the store does not inherit it.
    async fn durable_name(&self, store: &Store) -> Result<String, Error> {
        if let Some(durable) = &self.durable {
            return Ok(durable.clone());
        }
        let hint: String = self.subject.replace(|c: char| !c.is_ascii_alphanumeric(), "_").chars().take(64).collect();
        let unique = getrandom::u32().map_err(|error| error.to_string())?;
        let setting = cursor_setting(&format!("nats {}", self.subject));
        Ok(store.setting_or_insert(&setting, format!("hos-{hint}-{unique:08x}")).await?)
    }

    async fn consumer(&self, durable: &str) -> Result<PullConsumer, Error> {
        let context = jetstream::new(self.client.clone());
        let stream = match &self.stream {
            Some(stream) => stream.clone(),
            None => context.stream_by_subject(&self.subject).await.map_err(|it| format!("no stream has it: {it}"))?,
        };
        let config = pull::Config {
            durable_name: Some(durable.to_owned()),
            filter_subject: self.subject.clone(),
            ack_policy: AckPolicy::Explicit,
            ack_wait: ACK_WAIT,
            max_ack_pending: MAX_ACK_PENDING,
            ..pull::Config::default()
        };
        let consumer = context.get_stream(stream).await?.get_or_create_consumer(durable, config).await?;

        // One that was there already may have been set up in a way that loses events, or lets in another producer's.
        let found = &consumer.cached_info().config;
        let unfit = |why: &str| Err(format!("the consumer {durable} {why}").into());
        if found.filter_subject != self.subject {
            unfit("does not filter on exactly that subject; delete it, or name another")
        } else if found.ack_policy != AckPolicy::Explicit || found.max_deliver > 0 || found.headers_only {
            unfit("must have explicit acknowledgements, unlimited deliveries and whole messages")
        } else {
            Ok(consumer)
        }
    }
}

/// A sender in structured mode may repeat the attributes as headers, but then the payload has them too.
fn is_in_binary_mode(message: &Message) -> bool {
    message.headers.as_ref().is_some_and(|headers| headers.get("ce-specversion").is_some())
        && memchr::memmem::find(&message.payload, br#""specversion""#).is_none()
}
