//! The record of which events were retracted, and why.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{Store, StoreError};
use crate::data::{ForeignId, Timestamp, Uri};
use crate::state::Place;

/// Each retraction is a setting of its own, whose name starts with this.
pub(super) const SETTING_PREFIX: &str = "retraction ";

/// That an event was [taken out of the state](crate::Consumer::retract). Its serde form is stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Retraction {
    /// The event's tenant and property.
    #[serde(flatten)]
    pub place: Place,
    /// Its producer.
    pub source: Uri,
    /// Its `id`.
    pub id: ForeignId,
    /// Why it was retracted.
    pub reason: String,
    /// When, by the store's clock.
    pub retracted_at: Timestamp,
}

impl Retraction {
    /// The name and the JSON of its setting.
    pub(crate) fn to_setting(&self) -> (String, String) {
        (setting_name(&self.source, &self.id), serde_json::to_string(self).expect("it is all text"))
    }
}

/// An id may be longer than an index allows.
fn setting_name(source: &str, id: &str) -> String {
    let digest = Sha256::digest([source, id].join(" "));
    digest.iter().fold(SETTING_PREFIX.to_owned(), |name, byte| format!("{name}{byte:02x}"))
}

impl Store {
    /// Every retraction, oldest first.
    ///
    /// # Errors
    ///
    /// If the database fails.
    pub async fn retractions(&self) -> Result<Vec<Retraction>, StoreError> {
        let settings = self.settings().await?.into_iter().filter(|(name, _)| name.starts_with(SETTING_PREFIX));
        let parsed =
            settings.map(|(name, json)| serde_json::from_str(&json).map_err(|it| StoreError::record(name, it)));
        let mut retractions: Vec<Retraction> = parsed.collect::<Result<_, _>>()?;
        retractions.sort_by(|a, b| a.retracted_at.instant().cmp(&b.retracted_at.instant()));
        Ok(retractions)
    }

    pub(crate) async fn retraction(&self, source: &str, id: &str) -> Result<Option<Retraction>, StoreError> {
        self.setting(&setting_name(source, id)).await
    }
}
