//! `hos manifest verify`.

use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use hephkit_hos::data::Timestamp;
use hephkit_hos::retrieval::{Access, Address, Client};
use hephkit_hos::signing::{KEYS_PATH, KeySet, Rejection, SignedManifest, Verified};
use hephkit_hos::{Fault, Invalid, MAX_DOCUMENT_BYTES, Manifest, Rule};
use serde_json::json;
use serde_json::value::RawValue;

use super::signature_beside;
use crate::outcome::{Failure, Outcome, Verdict};
use crate::output::{Output, mark, printable};
use crate::{files, input, report};

// URLs are taken as text and parsed later, because clap quotes a value that it refuses, credentials and all.
#[derive(clap::Args)]
pub struct Args {
    /// The manifest
    #[arg(value_name = "FILE|URL")]
    manifest: String,
    /// The signature [default: the manifest, with .jws for .json]
    #[arg(long, value_name = "FILE|URL")]
    jws: Option<String>,
    /// The producer's key set
    #[arg(long, value_name = "FILE", conflicts_with = "jwks_url")]
    jwks: Option<PathBuf>,
    /// The producer's key set [default for a URL: /.well-known/hos/jwks.json on its origin]
    #[arg(long, value_name = "URL")]
    jwks_url: Option<String>,
    /// Verify as of this RFC 3339 time [default: now]
    #[arg(long, value_name = "TIME", value_parser = time)]
    at: Option<SystemTime>,
    /// Trust the certificate authorities in this PEM file, in place of the system's
    #[arg(long, value_name = "FILE")]
    ca: Option<PathBuf>,
    /// Send what this file holds as the Authorization header, to each of the URLs
    #[arg(long, value_name = "FILE")]
    authorization_file: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

enum FileOrigin {
    File(PathBuf),
    Web(Address),
}

pub fn run(args: Args) -> Outcome {
    let [manifest_at, jws_at, keys_at] = args.places()?;
    let access = args.access()?;
    let manifest = input::require_json(manifest_at.read(&access)?, &manifest_at)?;
    let producer = producer_of(&manifest);
    let jws = String::from_utf8_lossy(&jws_at.read(&access)?).into_owned();
    let keys =
        KeySet::from_json(&keys_at.read(&access)?).map_err(|error| Failure::new(format_args!("{keys_at}: {error}")))?;

    let errors = Manifest::from_json(&manifest).map_or_else(Invalid::into_faults, |_| Vec::new());
    let signature = SignedManifest { manifest, jws }.verify_signature(&keys, args.at.unwrap_or_else(SystemTime::now));
    let valid = errors.is_empty() && signature.is_ok();

    let mut out = Output::stdout();
    if args.json {
        let mut result = signature.as_ref().map_or_else(|rejection| json!(rejection), |verified| json!(verified));
        result["valid"] = signature.is_ok().into();
        let manifest = json!({"valid": errors.is_empty(), "errors": errors});
        out.json(&json!({"valid": valid, "producer": producer, "manifest": manifest, "signature": result}))?;
    } else {
        writeln!(out, "{} {}", mark(valid), printable(&manifest_at.to_string()))?;
        describe(&mut out, &errors, &signature)?;
    }
    Ok(Verdict::from(valid))
}

/// The producer that a manifest names, whatever is wrong with its other members.
fn producer_of(manifest: &[u8]) -> Option<String> {
    let members: BTreeMap<String, &RawValue> = serde_json::from_slice(manifest).ok()?;
    serde_json::from_str(members.get("producer")?.get()).ok()
}

fn describe(out: &mut Output, errors: &[Fault], signature: &Result<Verified, Rejection>) -> io::Result<()> {
    report::faults(out, errors, &[])?;
    match signature {
        Ok(Verified { terms, .. }) => {
            writeln!(out, "  signed by the {} key {} until {}", terms.alg, printable(&terms.kid), terms.expiry())?;
        }
        Err(rejection) => report::faults(out, &[Fault::new("", rejection, Rule::SIGNED_MANIFESTS)], &[])?,
    }
    out.flush()
}

fn time(text: &str) -> Result<SystemTime, &'static str> {
    let seconds = text.parse::<Timestamp>().ok().and_then(|time| time.instant().unix_seconds().try_into().ok());
    seconds.map(|seconds| UNIX_EPOCH + Duration::from_secs(seconds)).ok_or("write a time such as 2027-01-31T12:00:00Z")
}

impl Args {
    /// Where the manifest, the signature and the keys are.
    fn places(&self) -> Result<[FileOrigin; 3], Failure> {
        let manifest = FileOrigin::new(&self.manifest)?;
        let jws = match (&self.jws, &manifest) {
            (Some(jws), _) => FileOrigin::new(jws)?,
            (None, FileOrigin::Web(address)) => FileOrigin::Web(address.with_path(&signature_beside(address.path()))),
            (None, FileOrigin::File(_)) => FileOrigin::File(signature_beside(&self.manifest).into()),
        };
        let keys = match (&self.jwks, &self.jwks_url, &manifest) {
            (Some(path), ..) => FileOrigin::File(path.clone()),
            (_, Some(url), _) => FileOrigin::Web(url.parse().map_err(Failure::new)?),
            (.., FileOrigin::Web(address)) => FileOrigin::Web(address.with_path(KEYS_PATH)),
            _ => return Err(Failure::new("a manifest file needs its key set: give --jwks or --jwks-url")),
        };
        Ok([manifest, jws, keys])
    }

    fn access(&self) -> Result<Access, Failure> {
        let mut access = Access::default();
        if let Some(path) = &self.ca {
            access = access
                .with_authorities(&input::read_whole(path, input::MAX_FILE_MIB)?)
                .map_err(|error| files::about(path, error))?;
        }
        if let Some(path) = &self.authorization_file {
            let value = input::read_whole(path, input::MAX_FILE_MIB)?;
            access = access
                .with_authorization(&String::from_utf8_lossy(&value))
                .map_err(|error| files::about(path, error))?;
        }
        Ok(access)
    }
}

impl FileOrigin {
    fn new(text: &str) -> Result<Self, Failure> {
        if text.contains("://") {
            text.parse().map(Self::Web).map_err(Failure::new)
        } else {
            Ok(Self::File(text.into()))
        }
    }

    fn read(&self, access: &Access) -> Result<Vec<u8>, Failure> {
        match self {
            Self::File(path) => input::read_whole(path, MAX_DOCUMENT_BYTES as u64 >> 20),
            Self::Web(address) => {
                let client = Client::new(access.clone()).map_err(Failure::new)?;
                tokio::runtime::Runtime::new()?.block_on(client.get(address)).map_err(Failure::new)
            }
        }
    }
}

impl Display for FileOrigin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => input::label(path).fmt(f),
            Self::Web(address) => address.fmt(f),
        }
    }
}
