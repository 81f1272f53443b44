//! Tells an operator what becomes of the events of live sources.

use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;

use super::{Answer, Verdict};
use crate::consumer::Disposition;
use crate::data::{Id, Uri};
use crate::{MAX_DOCUMENT_BYTES, Rule};

/// The most characters of an event's id that go into the log.
const LONGEST_LOGGED_ID: usize = 200;

/// Hears what an [`Intake`](super::Intake) does, to keep metrics. It is called between commits, so it must be quick.
pub trait Observer: Send + Sync + 'static {
    /// A producer's batch has got these answers. An operator's files are not reported.
    fn answered(&self, producer: &Uri, answers: &[Answer]);

    /// A transaction has been committed, and took this long.
    fn committed(&self, time: Duration);
}

/// What an invalid message calls itself, as far as that can be read.
#[derive(Debug, Default)]
pub(super) struct Claimed {
    pub id: Option<String>,
    pub tenant: Option<Id>,
}

impl Claimed {
    pub fn by(message: &[u8]) -> Self {
        #[derive(Deserialize)]
        struct Attributes {
            id: Option<Value>,
            hostenant: Option<Value>,
        }
        // serde would also read a struct from an array, whose first item is no id.
        let is_an_object = message.len() <= MAX_DOCUMENT_BYTES && message.trim_ascii_start().starts_with(b"{");
        let attributes = is_an_object.then(|| serde_json::from_slice(message).ok()).flatten();
        let Some(Attributes { id, hostenant }) = attributes else { return Self::default() };
        Self {
            id: id.as_ref().and_then(Value::as_str).map(shortened),
            tenant: hostenant.and_then(|tenant| tenant.as_str()?.parse().ok()),
        }
    }
}

fn shortened(id: &str) -> String {
    id.chars().take(LONGEST_LOGGED_ID).collect()
}

/// Logs each event that had no effect through its producer's fault. It quotes no value, which may be personal data.
pub(super) fn log_dropped(producer: &Uri, answers: &[Answer]) {
    for answer in answers {
        let id = || answer.event.as_ref().map(|event| shortened(&event.id)).or_else(|| answer.id_of_invalid.clone());
        match &answer.verdict {
            Verdict::Refused(refusal) => {
                tracing::warn!(%producer, event.id = id(), rule = refusal.rule(), "an event was refused");
            }
            Verdict::Stored(receipt) if receipt.disposition == Disposition::UndeclaredCapability => {
                let rule = Rule::DECLARED_CAPABILITY.as_str();
                tracing::warn!(%producer, event.id = id(), rule, "an event is undeclared, and has no effect");
            }
            Verdict::Stored(_) | Verdict::Deferred(_) => {}
        }
    }
}
