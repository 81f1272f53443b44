//! Events, manifests, situations and streams.

mod builder;
mod events;
mod fixtures;
mod manifests;
mod mutations;
mod producer;
mod reference_cases;
mod streams;
mod time;
