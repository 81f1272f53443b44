//! The types generated from the registries.
