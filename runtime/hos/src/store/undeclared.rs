//! Groups the log's undeclared events, so that one look tells whether any of a group has been declared since.

use sha2::{Digest, Sha256};

use super::{Backend, Store, StoreError, on_backend};
use crate::Event;
use crate::delivery::Parts;

/// Undeclared events that every set of manifests judges alike: the sum of their [`capability`] and undeclared parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Group(pub(super) i64);

impl Group {
    /// False for entries that an earlier release logged, which have nothing in common until they are classified.
    pub fn is_classified(self) -> bool {
        self.0 > Parts::MAX.into()
    }

    /// Whether these are the parts that its events wait for.
    pub fn has_parts(self, parts: Parts) -> bool {
        self.0.to_le_bytes()[0] == parts
    }
}

/// A digest of all that a manifest goes by. It is positive, and leaves the lowest byte for the parts. It is stored.
pub(super) fn capability(event: &Event) -> i64 {
    let envelope = event.envelope();
    let text = format!("{} {} {} {}", envelope.source, envelope.property, event.event_type(), event.is_snapshot());
    let digest = Sha256::digest(text);
    i64::from_be_bytes([1, digest[0], digest[1], digest[2], digest[3], digest[4], digest[5], 0])
}

impl Store {
    /// The groups that have an entry, in order. It takes time for each group, and none for each entry.
    pub(crate) async fn undeclared_groups(&self) -> Result<Vec<Group>, StoreError> {
        on_backend!(Backend, &self.0.backend, backend => backend.undeclared_groups().await)
    }

    /// The numbers of a group's first entries in the log.
    pub(crate) async fn undeclared_seqs(&self, group: Group, limit: i64) -> Result<Vec<i64>, StoreError> {
        on_backend!(Backend, &self.0.backend, backend => backend.undeclared_seqs(group, limit).await)
    }

    /// Puts these entries of the log into their groups.
    pub(crate) async fn classify(&self, entries: &[(i64, &Event)]) -> Result<(), StoreError> {
        let capabilities = entries.iter().map(|&(seq, event)| (seq, capability(event))).collect();
        on_backend!(Backend, &self.0.backend, backend => backend.classify(capabilities).await)
    }
}
