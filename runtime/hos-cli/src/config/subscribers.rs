//! The configuration's `subscribers`: who gets situations as webhooks.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;
use std::path::{Path, PathBuf};

use hephkit::webhook::{Secret, Signer};
use hephkit_hos::data::Id;
use hephkit_hos::journal::{Destination, Tenants};
use serde::Deserialize;

use super::{Hidden, Properties, check_tenants};
use crate::input::{self, MAX_FILE_MIB};
use crate::journal::SUBSCRIBER_PREFIX;
use crate::outcome::Failure;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Subscriber {
    url: String,
    secret: Hidden,
    tenants: BTreeSet<Id>,
    ca: Option<PathBuf>,
}

impl Subscriber {
    pub fn prepare(
        self,
        name: &Id,
        properties: &Properties,
        secret_owners: &BTreeMap<String, Id>,
        folder: &Path,
    ) -> Result<Destination, Box<dyn Error>> {
        check_tenants(&self.tenants, properties).map_err(|error| format!("`tenants`: {error}"))?;
        let at_secret = |error| format!("`secret`: {error}");
        let secrets = self.secret.reveal(folder).map_err(at_secret)?;
        if let Some(producer) = secrets.split_whitespace().find_map(|secret| secret_owners.get(secret)) {
            return Err(format!("`secret`: is also that of {producer}, so it could pose as that producer").into());
        }
        let signer = signer_of(&secrets).map_err(at_secret)?;
        let destination = Destination::new(&self.url, signer, Tenants::Only(self.tenants))?
            .with_name([SUBSCRIBER_PREFIX, name].concat());
        match self.ca {
            Some(path) => Ok(destination.with_authorities(&input::read_whole(&folder.join(path), MAX_FILE_MIB)?)?),
            None => Ok(destination),
        }
    }
}

/// Signs with one secret, or with several during a rotation.
pub fn signer_of(secrets: &str) -> Result<Signer, Failure> {
    let mut secrets = secrets.split_whitespace().map(|text| text.parse::<Secret>().map_err(Failure::new));
    let first = secrets.next().ok_or_else(|| Failure::new("is empty"))??;
    secrets.try_fold(Signer::new(first), |signer, secret| Ok(signer.with_secret(secret?)))
}
