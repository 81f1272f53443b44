//! The producer's journal, on both databases and over real sockets.

#[macro_use]
mod support;

mod delivery;
mod replay;

use test_support::scratch;
