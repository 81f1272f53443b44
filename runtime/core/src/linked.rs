//! The attribute registries that are linked into the program. Each generated catalogue enrols its own, so personal data
//! is redacted without a call that could be forgotten.

use crate::AttributeKey;

/// One enrolled registry.
pub struct LinkedRegistry(fn() -> Vec<&'static str>);

inventory::collect!(LinkedRegistry);

impl LinkedRegistry {
    /// What a generated catalogue submits.
    pub const fn of<A: AttributeKey>() -> Self {
        Self(personal_names::<A>)
    }

    /// The names of the `pii` attributes of every enrolled registry.
    pub fn personal_names() -> Vec<&'static str> {
        inventory::iter::<Self>().flat_map(|registry| registry.0()).collect()
    }
}

/// The names of the `pii` attributes of `A`.
pub fn personal_names<A: AttributeKey>() -> Vec<&'static str> {
    A::ALL.iter().filter(|attribute| attribute.is_pii()).map(|attribute| attribute.name()).collect()
}
