//! heph-spec section 2, through the layer, the plain API and each store.

mod faults;
mod leases;
mod plain;
mod requests;
mod responses;
mod statements;
mod steps;
mod stores;
mod support;
mod transactions;

use test_support::{relay, scratch};
