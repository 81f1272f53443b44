//! `hos manifest`: keys, signatures and rotation.

mod history;
mod keys;
mod sign;
mod verify;

use crate::outcome::Outcome;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Make a signing key, and add its public part to a key set
    Keygen(keys::Keygen),
    /// Sign a manifest
    Sign(sign::Args),
    /// Verify a manifest and its signature, from files or over HTTPS
    Verify(verify::Args),
    /// Remove a key from a key set, once nothing that it signed is live
    Retire(keys::Retire),
}

pub fn run(command: Command) -> Outcome {
    match command {
        Command::Keygen(args) => keys::generate(args),
        Command::Sign(args) => sign::run(args),
        Command::Verify(args) => verify::run(args),
        Command::Retire(args) => keys::retire(args),
    }
}

/// Where a manifest's signature is, unless the user says.
fn signature_beside(manifest: &str) -> String {
    format!("{}.jws", manifest.strip_suffix(".json").unwrap_or(manifest))
}
