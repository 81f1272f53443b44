//! The `payments` binary, as real processes on real sockets.

mod api;
#[cfg(unix)]
mod cluster;
mod proof;
mod replica;
#[path = "../../../kit/tests/database/scratch.rs"]
mod scratch;
mod walk_through;
