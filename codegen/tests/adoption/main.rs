//! A team starts a catalogue, releases it and keeps it.

mod import;
mod init;
mod lifecycle;
mod permanence;
#[path = "../project.rs"]
mod project;

const INIT: &str = "init --prefix ACME --type-base https://acme.example/errors/";
