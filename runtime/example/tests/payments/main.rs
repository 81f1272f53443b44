//! The `payments` binary, as real processes on real sockets.

#[cfg(unix)]
#[path = "../../../kit/tests/database/address.rs"]
mod address;
mod api;
#[cfg(unix)]
#[path = "../../../kit/tests/database/cluster.rs"]
mod cluster;
#[cfg(unix)]
mod databases;
mod openapi;
mod proof;
mod replica;
#[path = "../../../kit/tests/database/scratch.rs"]
mod scratch;
mod walk_through;
