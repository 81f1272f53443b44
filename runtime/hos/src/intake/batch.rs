//! Messages on their way to an intake, and how they came.

use std::time::Duration;

use super::observer::Claimed;
use crate::consumer::Delivery;
use crate::data::Uri;
use crate::store::ALL_LOCK_WAITS;
use crate::stream::Line;
use crate::{Fault, Invalid, MAX_DOCUMENT_BYTES};

/// Messages from one sender. Each is parsed as it is added, so one batch can be filled while another commits.
#[derive(Debug)]
#[must_use]
pub struct Batch {
    pub(super) channel: Channel,
    pub(super) messages: Vec<Message>,
    /// The name of a setting, and its JSON.
    pub(super) cursor: Option<(String, String)>,
    bytes: usize,
}

#[derive(Clone, Debug)]
pub(super) enum Channel {
    Request { producer: Uri },
    Feed { producer: Uri, origin: String },
    Operator,
}

#[derive(Debug)]
pub(super) struct Message {
    /// Its line or its number in a feed.
    pub position: Option<u64>,
    /// An invalid one keeps its bytes if it is to be set aside.
    pub parsed: Result<Delivery, (Invalid, Vec<u8>)>,
    /// Empty for a valid one.
    pub claimed: Claimed,
}

impl Batch {
    /// From a producer that waits for the answer, as with a webhook. It is told of a refusal, so only events from the
    /// future are set aside: there the store's clock may be the wrong one.
    pub fn from_request(producer: Uri) -> Self {
        Self::new(Channel::Request { producer })
    }

    /// From a producer's replay or queue, where nobody hears an answer. Every refused message is
    /// [set aside](crate::Store::refused), with `origin` to say where it came from.
    pub fn from_feed(producer: Uri, origin: impl Into<String>) -> Self {
        Self::new(Channel::Feed { producer, origin: origin.into() })
    }

    /// From a file that an operator vouches for. Each event counts as sent by its own `source`, and is not compared
    /// with the store's clock. Nothing is set aside.
    pub fn from_operator() -> Self {
        Self::new(Channel::Operator)
    }

    fn new(channel: Channel) -> Self {
        Self { channel, messages: Vec::new(), cursor: None, bytes: 0 }
    }

    /// Adds a message that should be one event.
    pub fn push(&mut self, json: &[u8]) {
        self.add(None, Delivery::from_json(json), json);
    }

    /// Adds a message that has a number in its feed.
    pub fn push_numbered(&mut self, number: u64, json: &[u8]) {
        self.add(Some(number), Delivery::from_json(json), json);
    }

    /// Adds a line of JSON Lines.
    pub fn push_line(&mut self, line: &Line<'_>) {
        self.add(Some(line.number), line.delivery(), line.json.as_deref().unwrap_or_default());
    }

    /// Adds a message that the transport knows to be no event, with the reason.
    pub fn push_unreadable(&mut self, number: u64, body: &[u8], reason: &str) {
        self.add(Some(number), Err(Fault::new("", reason, None).into()), body);
    }

    /// Adds an event that has been parsed already.
    pub fn push_delivery(&mut self, delivery: Delivery) {
        self.bytes += delivery.json().len();
        self.messages.push(Message { position: None, parsed: Ok(delivery), claimed: Claimed::default() });
    }

    fn add(&mut self, position: Option<u64>, parsed: Result<Delivery, Invalid>, body: &[u8]) {
        let is_kept = matches!(self.channel, Channel::Feed { .. }) && body.len() <= MAX_DOCUMENT_BYTES;
        let claimed = if parsed.is_err() { Claimed::by(body) } else { Claimed::default() };
        let parsed = parsed.map_err(|invalid| (invalid, if is_kept { body.to_vec() } else { Vec::new() }));
        self.bytes += body.len();
        self.messages.push(Message { position, parsed, claimed });
    }

    /// Commits a feed's position together with the last of these events. If any is deferred, the cursor stays.
    pub fn move_cursor(&mut self, name: &str, cursor: &str) {
        self.cursor = Some((cursor_setting(name), serde_json::Value::from(cursor).to_string()));
    }

    /// The number of messages.
    pub fn len(&self) -> usize {
        self.messages.len()
    }

    /// Whether it has no message.
    pub fn is_empty(&self) -> bool {
        self.messages.is_empty()
    }

    /// The size of all messages together.
    pub fn bytes(&self) -> usize {
        self.bytes
    }
}

pub(super) fn cursor_setting(name: &str) -> String {
    format!("cursor {name}")
}

impl Channel {
    pub fn producer(&self) -> Option<&Uri> {
        match self {
            Self::Request { producer } | Self::Feed { producer, .. } => Some(producer),
            Self::Operator => None,
        }
    }

    /// How long its events wait for a locked property before they are deferred.
    pub fn lock_wait(&self) -> Duration {
        match self {
            Self::Request { .. } => Duration::from_secs(10),
            // The rest of the feed, which may be of other tenants, waits behind this batch.
            Self::Feed { .. } => Duration::from_secs(1),
            Self::Operator => ALL_LOCK_WAITS,
        }
    }
}
