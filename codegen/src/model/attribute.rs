use serde::Serialize;

use super::ValueType;
use crate::diagnostic::Origin;

/// A telemetry attribute (heph-spec 6.1).
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Attribute {
    /// Such as `tenant.id`.
    pub name: String,
    /// The type of its values.
    #[serde(rename = "type")]
    pub value_type: ValueType,
    /// What it records, in Markdown.
    pub description: String,
    /// Whether its values are personal data (heph-spec 6.2).
    pub pii: bool,
    /// `TenantId`: unique in the catalogue.
    pub variant: String,
    /// `TENANT_ID`: unique in the catalogue.
    pub constant: String,
    /// Where it is written.
    #[serde(skip)]
    pub origin: Origin,
}
