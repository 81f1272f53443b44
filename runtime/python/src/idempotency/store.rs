//! A store that is opened when it is first needed.

use std::sync::Arc;

use hephkit::idempotency::store::{Claim, Insertion, Outcome, Store, StoreFuture, Token};
use hephkit::idempotency::{AnyStore, OpenError};
use tokio::sync::OnceCell;

/// A Python service is set up while its module is imported, where nothing can be awaited. So the engine is built at
/// once, and a store that cannot be opened is to it like one that is down.
#[derive(Clone)]
pub struct LazyStore {
    url: Arc<str>,
    opened: Arc<OnceCell<Box<dyn Store>>>,
}

impl LazyStore {
    pub fn new(url: &str) -> Self {
        Self { url: url.into(), opened: Arc::default() }
    }

    pub async fn open(&self) -> Result<&dyn Store, OpenError> {
        let opened =
            self.opened.get_or_try_init(|| async { Box::pin(AnyStore::open(&self.url)).await.map(Into::into) });
        opened.await.map(AsRef::as_ref)
    }
}

impl Store for LazyStore {
    fn insert<'a>(&'a self, claim: &'a Claim) -> StoreFuture<'a, Insertion> {
        Box::pin(async move { self.open().await?.insert(claim).await })
    }

    fn take_over<'a>(&'a self, claim: &'a Claim, previous: Token) -> StoreFuture<'a, bool> {
        Box::pin(async move { self.open().await?.take_over(claim, previous).await })
    }

    fn renew<'a>(&'a self, claim: &'a Claim) -> StoreFuture<'a, bool> {
        Box::pin(async move { self.open().await?.renew(claim).await })
    }

    fn complete<'a>(&'a self, claim: &'a Claim, outcome: &'a Outcome) -> StoreFuture<'a, bool> {
        Box::pin(async move { self.open().await?.complete(claim, outcome).await })
    }

    fn release<'a>(&'a self, claim: &'a Claim) -> StoreFuture<'a, bool> {
        Box::pin(async move { self.open().await?.release(claim).await })
    }

    fn evict<'a>(&'a self, claim: &'a Claim) -> StoreFuture<'a, bool> {
        Box::pin(async move { self.open().await?.evict(claim).await })
    }

    fn purge(&self, limit: u32) -> StoreFuture<'_, u64> {
        Box::pin(async move { self.open().await?.purge(limit).await })
    }
}
