//! Messages that were refused and set aside, so that they block nothing and can still be seen.

use sha2::{Digest, Sha256};

use super::{Backend, Store, StoreError, on_backend};

/// A message that an [`Intake`](crate::Intake) has set aside. It stays as long as an event would.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Refused {
    /// Its position among those set aside.
    pub number: u64,
    /// When it first came, in microseconds since the epoch.
    pub received_at: i64,
    /// The source of the producer that sent it, whatever it says itself.
    pub producer: String,
    /// Where it came from, such as a URL and a line.
    pub origin: String,
    /// Why it was refused.
    pub reason: String,
    /// The message, which is empty if it was too large. It may hold anything, personal data too.
    pub body: Vec<u8>,
}

impl Refused {
    /// The same for each redelivery, so that a replay that is read again sets nothing aside twice.
    pub(super) fn digest(&self) -> Vec<u8> {
        let content = if self.body.is_empty() { self.origin.as_bytes() } else { &self.body };
        Sha256::new().chain_update(&self.producer).chain_update(" ").chain_update(content).finalize().to_vec()
    }
}

/// Few, since each may be as large as an event.
pub(super) const REFUSED_PAGE: usize = 64;

impl Store {
    /// The next few messages that were set aside after the one with the number `after`. Start from 0.
    ///
    /// # Errors
    ///
    /// If the database fails.
    pub async fn refused(&self, after: u64) -> Result<Vec<Refused>, StoreError> {
        on_backend!(Backend, &self.0.backend, backend => backend.refused(after).await)
    }
}
