//! What a consumer says of a delivery.

use serde::Serialize;

/// What a consumer made of a delivery.
///
/// An event that reports several dimensions of a unit gets the first of these that any of them got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Disposition {
    /// It comes from the authority, and nothing later is known.
    Applied,
    /// It comes from another declared source. It is recorded, and changes no value.
    NonAuthoritative,
    /// Something later is already known.
    Superseded,
    /// No manifest declares it. It is kept, in case one does later.
    UndeclaredCapability,
    /// Its `source` and `id` were seen before.
    Duplicate,
}

display_as_serialized!(Disposition);

/// The committed result of one delivery.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Receipt {
    /// What became of it.
    pub disposition: Disposition,
    /// Whether it is a duplicate whose content differs from the first version, which stays. Its producer is at fault.
    pub clash: bool,
    /// What projections raised because of it, each as JSON.
    pub situations: Vec<String>,
}
