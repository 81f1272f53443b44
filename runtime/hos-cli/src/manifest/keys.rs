//! `hos manifest keygen` and `hos manifest retire`.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use hephkit_hos::signing::{Algorithm, KeySet, PrivateKey, RotationError};
use hephkit_hos::{MAX_DOCUMENT_BYTES, Rule};

use super::history;
use crate::outcome::{Failure, Outcome, Verdict};
use crate::output::{Output, mark, printable};
use crate::{files, input};

#[derive(clap::Args)]
pub struct Keygen {
    /// The private key to create, readable only by you
    #[arg(long, value_name = "FILE")]
    key: PathBuf,
    /// The key set to add to, or create
    #[arg(long, value_name = "FILE")]
    jwks: PathBuf,
    /// Ed25519 or ES256
    #[arg(long, default_value_t)]
    alg: Algorithm,
    /// The key's id [default: its thumbprint]
    #[arg(long, value_name = "ID", allow_hyphen_values = true)]
    kid: Option<String>,
}

#[derive(clap::Args)]
pub struct Retire {
    /// The key set to remove it from
    #[arg(long, value_name = "FILE")]
    jwks: PathBuf,
    /// The key's id
    #[arg(long, value_name = "ID", allow_hyphen_values = true)]
    kid: String,
    /// The signature of a manifest that you publish; give one for each manifest
    #[arg(long, value_name = "FILE", required_unless_present = "compromised")]
    jws: Vec<PathBuf>,
    /// Remove it even though no signature by it is on record
    #[arg(long)]
    unused: bool,
    /// Remove it at once; whatever it signed then fails verification
    #[arg(long, conflicts_with = "unused")]
    compromised: bool,
}

pub fn generate(args: Keygen) -> Outcome {
    let mut key = PrivateKey::generate(args.alg).map_err(Failure::new)?;
    if let Some(kid) = &args.kid {
        key = key.with_kid(kid).map_err(Failure::new)?;
    }
    files::create_private(&args.key, &key.to_jwk())?;
    // Reading the set only now catches `--key` and `--jwks` naming one file.
    let publish = || {
        let _turn = files::wait_for_other_runs(&args.jwks);
        let mut keys = if args.jwks.exists() { read(&args.jwks)? } else { KeySet::default() };
        keys.add(&key).map_err(|error| files::about(&args.jwks, error))?;
        let json = keys.to_json();
        if json.len() > MAX_DOCUMENT_BYTES {
            let message = format!("would pass the limit of {MAX_DOCUMENT_BYTES} bytes; retire keys first");
            return Err(files::about(&args.jwks, message));
        }
        files::replace(&args.jwks, &json)
    };
    // A key that no set lists can sign nothing, and would be in the way of the next try.
    publish().inspect_err(|_| drop(fs::remove_file(&args.key)))?;
    let private = args.key.display();
    let public = args.jwks.display();
    say(true, &format!("made the {} key {}: keep {private} secret, and publish {public}", args.alg, key.kid()))
}

pub fn retire(args: Retire) -> Outcome {
    let _turn = args.jwks.exists().then(|| files::wait_for_other_runs(&args.jwks));
    let mut keys = read(&args.jwks)?;
    let kid = &args.kid;
    let (outcome, is_accounted_for) = if args.compromised {
        (keys.remove_compromised(kid), true)
    } else {
        let signatures = args.jws.iter().map(|path| history::published(path)).collect::<Result<Vec<_>, _>>()?.concat();
        let is_on_record = signatures.iter().any(|header| header.kid == *kid);
        (keys.retire(kid, &signatures, SystemTime::now()), is_on_record || args.unused)
    };
    match outcome {
        Ok(()) if is_accounted_for => {
            files::replace(&args.jwks, &keys.to_json())?;
            say(true, &format!("removed the key {kid}: publish {}", args.jwks.display()))
        }
        Ok(()) => say(false, "no signature by this key is on record: name its last with --jws, or pass --unused"),
        Err(error @ RotationError::StillLive { .. }) => {
            say(false, &format!("{error}: retire it after that, or pass --compromised [{}]", Rule::SIGNED_MANIFESTS))
        }
        Err(error) => Err(files::about(&args.jwks, error)),
    }
}

fn read(path: &Path) -> Result<KeySet, Failure> {
    KeySet::from_json(&input::read(path)?).map_err(|error| files::about(path, error))
}

fn say(passed: bool, message: &str) -> Outcome {
    let mut out = Output::stdout();
    writeln!(out, "{} {}", mark(passed), printable(message))?;
    out.flush()?;
    Ok(Verdict::from(passed))
}
