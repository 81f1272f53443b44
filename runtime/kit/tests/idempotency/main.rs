//! heph-spec section 2, through the layer, the plain API and each store.

mod faults;
mod leases;
mod plain;
#[path = "../database/relay.rs"]
mod relay;
mod requests;
mod responses;
#[path = "../database/scratch.rs"]
mod scratch;
mod statements;
mod steps;
mod stores;
mod support;
mod transactions;
