//! `hos manifest sign`.

use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use hephkit_hos::signing::{Header, PrivateKey, SignError};
use hephkit_hos::{Fault, Rule};

use super::{history, signature_beside};
use crate::outcome::{Failure, Outcome, Verdict};
use crate::output::{Output, mark, printable};
use crate::{files, input, report};

#[derive(clap::Args)]
pub struct Args {
    /// The manifest
    file: String,
    /// The private key
    #[arg(long, value_name = "FILE")]
    key: PathBuf,
    /// How long the signature lasts
    #[arg(long, value_name = "N", default_value = "90", value_parser = days)]
    days: Duration,
    /// Where to write it [default: FILE, with .jws for .json]
    #[arg(long, value_name = "FILE", required_if_eq("file", "-"))]
    out: Option<PathBuf>,
}

pub fn run(args: Args) -> Outcome {
    let manifest = input::read_json(args.file.as_ref())?;
    let key = PrivateKey::from_jwk(&input::read(&args.key)?).map_err(|error| files::about(&args.key, error))?;
    let path = args.out.unwrap_or_else(|| signature_beside(&args.file).into());
    // Keys, key sets and manifests are JSON objects, and no signature starts like one.
    if files::read_if_present(&path)?.is_some_and(|old| old.trim_ascii_start().starts_with(b"{")) {
        return Err(files::about(
            &path,
            "holds JSON, such as a key or a manifest, which a signature must not overwrite",
        ));
    }

    let mut out = Output::stdout();
    let faults = match key.sign(&manifest, SystemTime::now(), args.days) {
        Ok(signed) => {
            let header = Header::of(&signed.jws).map_err(Failure::new)?;
            history::remember(&path, &header)?;
            files::replace(&path, &format!("{}\n", signed.jws))?;
            let done = format!("{}: signed by {}; sign again before {}", path.display(), header.kid, header.expiry());
            writeln!(out, "{} {}", mark(true), printable(&done))?;
            Vec::new()
        }
        Err(SignError::Invalid(invalid)) => invalid.into_faults(),
        Err(error @ SignError::NotCanonical(_)) => vec![Fault::new("", error, Rule::SIGNED_MANIFESTS)],
        Err(error) => return Err(Failure::new(error)),
    };
    if !faults.is_empty() {
        writeln!(out, "{} {}: not signed", mark(false), printable(&args.file))?;
        report::faults(&mut out, &faults, &[])?;
    }
    out.flush()?;
    Ok(Verdict::from(faults.is_empty()))
}

fn days(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse::<f64>().ok().filter(|days| *days > 0.0).map(|days| (days * 86_400.0).ceil());
    seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).ok_or("write a positive number of days")
}
