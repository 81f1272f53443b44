//! A team starts a catalogue, releases it and keeps it.

mod import;
mod init;
mod lifecycle;
mod permanence;
mod team;
