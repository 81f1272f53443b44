//! Keeps one producer's manifest as its server, its keys and the clock say it should be.

use std::time::{Duration, SystemTime};

use tokio::sync::watch;
use tokio::time::{Instant, sleep};

use super::{Client, FetchError, Location};
use crate::signing::{KeySet, Reason, SignedManifest, Untrusted, unix_seconds};
use crate::{TrustedManifest, document};

/// While there is no manifest the producer's events wait, so the next try comes sooner.
const RETRY: Duration = Duration::from_secs(15);
const LEAST_BETWEEN_REFETCHES: Duration = Duration::from_secs(60);

/// Follows one producer's manifest.
///
/// | A refresh finds | The manifest is then |
/// |---|---|
/// | files that verify | the new one |
/// | files that do not | none |
/// | a key set that no longer verifies the last one | none, unless a new one verifies |
/// | no answer, or one that is not the file | the last one, until its `exp` |
#[derive(Debug)]
pub struct Refresher {
    client: Client,
    location: Location,
    interval: Duration,
    held: Option<SignedManifest>,
    current: watch::Sender<Option<TrustedManifest>>,
    last_refetch: Option<Instant>,
}

/// Why a refresh brought no manifest.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RefreshError {
    /// A file could not be had.
    #[error(transparent)]
    Unreadable(#[from] FetchError),
    /// The files do not verify.
    #[error(transparent)]
    Untrusted(#[from] Untrusted),
}

impl Refresher {
    /// Has no manifest until the first refresh.
    pub fn new(client: Client, location: Location) -> Self {
        let current = watch::Sender::new(None);
        Self { client, location, interval: Duration::from_secs(300), held: None, current, last_refetch: None }
    }

    /// Sets the time between refreshes, which is how long a removed key can go unnoticed. The default is 5 minutes.
    #[must_use]
    pub fn with_interval(self, interval: Duration) -> Self {
        Self { interval, ..self }
    }

    /// The manifest to go by, or `None` while the producer declares nothing. It wakes only on a change.
    pub fn subscribe(&self) -> watch::Receiver<Option<TrustedManifest>> {
        self.current.subscribe()
    }

    /// Refreshes now and then at intervals, logging failures, and withdraws a manifest within a second of its `exp`.
    /// It ends when it is dropped.
    pub async fn run(mut self) {
        let expiry = withdraw_when_expired(self.current.clone());
        let refreshes = async {
            loop {
                if let Err(error) = self.refresh().await {
                    tracing::warn!(producer = %self.location.producer, "no manifest was retrieved: {error}");
                }
                // Looking more often as `exp` nears finds a late new signature before there is a gap.
                let left = self.current.borrow().as_ref().map(time_left);
                sleep(left.map_or(RETRY, |left| (left / 2).max(Duration::from_secs(1))).min(self.interval)).await;
            }
        };
        tokio::join!(expiry, refreshes);
    }

    /// Retrieves and verifies the three files once.
    pub async fn refresh(&mut self) -> Result<TrustedManifest, RefreshError> {
        let (keys, signed) = tokio::join!(self.keys(), self.signed_manifest());
        let unreadable = match (keys, signed) {
            (Ok(keys), Ok(signed)) => return self.adopt(signed, &keys).await,
            (Ok(keys), Err(unreadable)) => {
                if self.held.as_ref().is_some_and(|held| self.verify(held, &keys).is_err()) {
                    self.hold(None);
                }
                unreadable
            }
            (Err(unreadable), _) => unreadable,
        };
        if self.current.borrow().as_ref().is_none_or(|trusted| !trusted.is_live()) {
            self.hold(None);
        }
        Err(unreadable.into())
    }

    async fn adopt(&mut self, signed: SignedManifest, keys: &KeySet) -> Result<TrustedManifest, RefreshError> {
        let mut outcome = self.verify(&signed, keys);
        // The producer may have added the key between our two requests.
        let is_key_unknown = matches!(&outcome, Err(Untrusted::Signature(it)) if it.reason == Reason::UnknownKey);
        if is_key_unknown && self.last_refetch.is_none_or(|last| last.elapsed() >= LEAST_BETWEEN_REFETCHES) {
            self.last_refetch = Some(Instant::now());
            if let Ok(keys) = self.keys().await {
                outcome = self.verify(&signed, &keys);
            }
        }
        self.hold(outcome.as_ref().ok().map(|trusted| (signed, trusted.clone())));
        Ok(outcome?)
    }

    fn verify(&self, signed: &SignedManifest, keys: &KeySet) -> Result<TrustedManifest, Untrusted> {
        signed.verify(keys, &self.location.producer, SystemTime::now())
    }

    fn hold(&mut self, new: Option<(SignedManifest, TrustedManifest)>) {
        let (signed, trusted) = new.filter(|(_, trusted)| trusted.is_live()).unzip();
        if signed != self.held || trusted.is_some() != self.current.borrow().is_some() {
            self.held = signed;
            self.current.send_replace(trusted);
        }
    }

    async fn keys(&self) -> Result<KeySet, FetchError> {
        let address = &self.location.keys;
        KeySet::from_json(&self.client.get(address).await?).map_err(|error| FetchError::new(address, error))
    }

    async fn signed_manifest(&self) -> Result<SignedManifest, FetchError> {
        let Location { manifest: address, signature, .. } = &self.location;
        let (manifest, jws) = tokio::try_join!(self.client.get(address), self.client.get(signature))?;
        // A maintenance page with status 200 is the server being away, and no statement by the producer.
        document::parse(&manifest).map_err(|fault| FetchError::new(address, format_args!("it {fault}")))?;
        let is_of_a_jws = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_.=".contains(byte);
        if !jws.contains(&b'.') || !jws.trim_ascii().iter().all(is_of_a_jws) {
            return Err(FetchError::new(signature, "it is not a JWS"));
        }
        Ok(SignedManifest { manifest, jws: String::from_utf8_lossy(&jws).into_owned() })
    }
}

/// Runs beside the refreshes, so that a server that stalls cannot extend a manifest's life.
async fn withdraw_when_expired(current: watch::Sender<Option<TrustedManifest>>) {
    loop {
        // The wall clock can jump, as after a suspend, so it is read each second and never slept towards.
        sleep(Duration::from_secs(1)).await;
        current.send_if_modified(|manifest| manifest.take_if(|trusted| !trusted.is_live()).is_some());
    }
}

fn time_left(trusted: &TrustedManifest) -> Duration {
    let left = trusted.expires_at().unwrap_or(i64::MAX).saturating_sub(unix_seconds(SystemTime::now()));
    Duration::from_secs(left.try_into().unwrap_or(0))
}
