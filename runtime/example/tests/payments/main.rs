//! The `payments` binary, as real processes on real sockets.

mod api;
#[cfg(unix)]
mod databases;
mod openapi;
mod proof;
mod replica;
mod walk_through;

use test_support::scratch;
#[cfg(unix)]
use test_support::{address, cluster};
