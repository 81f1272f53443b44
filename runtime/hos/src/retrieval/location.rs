//! Where a producer's three files are.

use std::fmt::{self, Debug, Display};
use std::str::FromStr;

use url::Url;

use crate::data::Uri;
use crate::signing::{KEYS_PATH, MANIFEST_PATH, SIGNATURE_PATH};

/// A producer and the addresses of its files. Only a manifest of that producer is accepted from them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// The manifest's `producer`, which is its events' `source`.
    pub producer: Uri,
    /// The manifest.
    pub manifest: Address,
    /// Its signature.
    pub signature: Address,
    /// The producer's key set.
    pub keys: Address,
}

impl Location {
    /// The well-known files on the origin of `origin`.
    pub fn public(producer: Uri, origin: &Address) -> Self {
        let [manifest, signature, keys] = [MANIFEST_PATH, SIGNATURE_PATH, KEYS_PATH].map(|path| origin.with_path(path));
        Self { producer, manifest, signature, keys }
    }
}

/// An `https` URL. It shows without its user, password and query, where credentials may be.
#[derive(Clone, PartialEq, Eq)]
pub struct Address(pub(super) Url);

impl Address {
    /// The path.
    pub fn path(&self) -> &str {
        self.0.path()
    }

    /// Another path on the same origin, with the same credentials.
    #[must_use]
    pub fn with_path(&self, path: &str) -> Self {
        let mut url = self.0.clone();
        url.set_path(path);
        Self(url)
    }

    /// Where a redirect or a link leads, with the same credentials. The error says where else it leads.
    pub(crate) fn join_within_origin(&self, reference: &str) -> Result<Self, &'static str> {
        let target = self.0.join(reference).map_err(|_| "no valid URL")?;
        if target.origin() != self.0.origin() {
            return Err("another origin");
        }
        let mut next = self.with_path(target.path());
        next.0.set_query(target.query());
        Ok(next)
    }

    /// The whole URL but for its user and password.
    pub(crate) fn with_query(&self) -> String {
        self.0.query().map_or_else(|| self.to_string(), |query| format!("{self}?{query}"))
    }
}

impl FromStr for Address {
    type Err = ConfigError;

    fn from_str(text: &str) -> Result<Self, ConfigError> {
        let url = Url::parse(text).map_err(|error| ConfigError(format!("this is not a URL: {error}")))?;
        if url.scheme() != "https" {
            return Err(ConfigError(
                "the URL must start with https://, or anyone on the way could swap the keys or the events".into(),
            ));
        }
        Ok(Self(url))
    }
}

impl Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.0.origin().ascii_serialization(), self.path())
    }
}

impl Debug for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

/// A setting that cannot be used. It never quotes the setting, which may be a secret.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ConfigError(pub(super) String);
