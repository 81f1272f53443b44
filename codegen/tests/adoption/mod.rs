//! A team starts a catalogue, releases it and keeps it.

mod history;
mod import;
mod init;
mod lifecycle;
mod openapi;
mod permanence;
mod reference;

const INIT: &str = "init --prefix ACME --type-base https://acme.example/errors/";
mod wire;
