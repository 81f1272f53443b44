//! The configuration's `readers`: who may see what.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use hephkit_hos::data::Id;
use serde::Deserialize;
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use super::{Hidden, Properties, check_tenants};

const SHORTEST_TOKEN: usize = 16;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct ReaderSection {
    token: Hidden,
    tenants: BTreeSet<Id>,
}

/// All that is kept of a token.
#[derive(Clone, Copy)]
pub struct TokenDigest([u8; 32]);

impl TokenDigest {
    pub fn of(token: &str) -> Self {
        Self(Sha256::digest(token).into())
    }
}

pub struct Reader {
    name: Id,
    pub tenants: BTreeSet<Id>,
}

#[derive(Clone, Default)]
pub struct Readers(Vec<(TokenDigest, Arc<Reader>)>);

impl Readers {
    /// `secret_owners` has each producer's secrets. An error starts with its key, and quotes no token.
    pub(super) fn read(
        entries: BTreeMap<Id, ReaderSection>,
        properties: &Properties,
        secret_owners: &BTreeMap<String, Id>,
        folder: &Path,
    ) -> Result<Self, String> {
        let mut readers = Self::default();
        for (name, ReaderSection { token, tenants }) in entries {
            check_tenants(&tenants, properties).map_err(|error| format!("readers.{name}.tenants: {error}"))?;
            let at_token = |message: String| format!("readers.{name}.token: {message}");
            let tokens = token.reveal(folder).map_err(|error| at_token(error.to_string()))?;
            if tokens.trim().is_empty() {
                return Err(at_token("is empty".into()));
            }
            for token in tokens.lines().map(str::trim).filter(|line| !line.is_empty()) {
                if let Some(producer) = secret_owners.get(token) {
                    return Err(at_token(format!("is also the secret of {producer}, which must not read")));
                }
                readers.add(&name, token, &tenants).map_err(at_token)?;
            }
        }
        Ok(readers)
    }

    pub fn add(&mut self, name: &Id, token: &str, tenants: &BTreeSet<Id>) -> Result<(), String> {
        if token.len() < SHORTEST_TOKEN || !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(format!("must be at least {SHORTEST_TOKEN} characters of printable ASCII, without a space"));
        }
        let digest = TokenDigest::of(token);
        if let Some(other) = self.find(digest).filter(|other| other.name != *name) {
            return Err(format!("is also that of {}", other.name));
        }
        self.0.push((digest, Arc::new(Reader { name: name.clone(), tenants: tenants.clone() })));
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Compares with every token, each in constant time.
    pub fn find(&self, token: TokenDigest) -> Option<Arc<Reader>> {
        let mut found = None;
        for (known, reader) in &self.0 {
            if known.0.ct_eq(&token.0).into() {
                found = Some(reader);
            }
        }
        found.cloned()
    }
}
