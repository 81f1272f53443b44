//! The record of one research run (heph-spec 7). That section is a draft, so its members may change.
//!
//! ```
//! use hephkit::provenance::{Class, Inputs, Record};
//!
//! let commit = "3f786850e387550fdab836ed7e6dc881de23001b";
//! let inputs = Inputs::from_json(br#"{"seed": 7}"#, &b"x,y\n1,2\n"[..], commit)?;
//! let record = Record::new("run-1", Class::Deterministic, inputs);
//!
//! let rerun = Inputs::from_json(br#"{"seed": 8}"#, &b"x,y\n1,2\n"[..], commit)?;
//! assert_eq!(record.check(&rerun).unwrap_err().to_string(), "the inputs differ from the record in config_hash");
//! # Ok::<(), hephkit::provenance::ProvenanceError>(())
//! ```

use std::str::FromStr;
use std::{fmt, io};

use serde::Serialize;

use crate::canonical::{self, CanonicalError, ContentHash};
use crate::{Closed, ErrorCode, Problem};

/// How a result was produced (7.1). It is a closed object, read with [`Closed::from_json`].
#[derive(Clone, Debug, PartialEq, Eq, Closed)]
#[closed(crate = "crate")]
pub struct Record {
    /// Identifies the run.
    pub run_id: String,
    /// The hash of the canonical configuration.
    pub config_hash: ContentHash,
    /// The hash of the input data.
    pub data_hash: ContentHash,
    /// The commit of the code that ran.
    pub code_sha: CommitId,
    /// Whether the result can be reproduced.
    pub class: Class,
}

/// What running again promises (7.2).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Closed)]
#[closed(crate = "crate")]
pub enum Class {
    /// The same inputs give an identical result.
    #[closed(rename = "deterministic")]
    Deterministic,
    /// The record only says how the result came about.
    #[closed(rename = "provenance-only")]
    ProvenanceOnly,
}

impl Record {
    /// Records a run on `inputs`.
    pub fn new(run_id: impl Into<String>, class: Class, inputs: Inputs) -> Self {
        let Inputs { config_hash, data_hash, code_sha } = inputs;
        Self { run_id: run_id.into(), config_hash, data_hash, code_sha, class }
    }

    /// Checks that `inputs` are those of the recorded run, and otherwise names each member that differs.
    pub fn check(&self, inputs: &Inputs) -> Result<(), ProvenanceError> {
        let members = [
            ("config_hash", self.config_hash != inputs.config_hash),
            ("data_hash", self.data_hash != inputs.data_hash),
            ("code_sha", self.code_sha != inputs.code_sha),
        ];
        let differing: Vec<_> = members.into_iter().filter_map(|(name, differs)| differs.then_some(name)).collect();
        if differing.is_empty() { Ok(()) } else { Err(ProvenanceError::Mismatch(differing)) }
    }
}

/// What went into a run: its configuration and data, hashed, and its commit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inputs {
    config_hash: ContentHash,
    data_hash: ContentHash,
    code_sha: CommitId,
}

impl Inputs {
    /// Takes the configuration as a Rust value. `data` is read to its end, in constant memory.
    pub fn new(config: &impl Serialize, data: impl io::Read, commit: &str) -> Result<Self, ProvenanceError> {
        Self::with_config_hash(canonical::content_hash_of(config)?, data, commit)
    }

    /// Takes the configuration as JSON text, whose spacing and order of members do not matter.
    pub fn from_json(config: &[u8], data: impl io::Read, commit: &str) -> Result<Self, ProvenanceError> {
        Self::with_config_hash(canonical::content_hash(config)?, data, commit)
    }

    fn with_config_hash(config_hash: ContentHash, data: impl io::Read, commit: &str) -> Result<Self, ProvenanceError> {
        Ok(Self { config_hash, code_sha: commit.parse()?, data_hash: ContentHash::of_reader(data)? })
    }
}

/// The full id of a Git commit: 40 lowercase hex digits, or 64 in a SHA-256 repository.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Closed)]
#[closed(crate = "crate", check = check_commit_id, schema = commit_id_schema)]
pub struct CommitId(String);

const COMMIT_ID_RULE: &str = "a commit id is 40 or 64 lowercase hex digits, with no newline after them";

fn is_commit_id(text: &str) -> bool {
    matches!(text.len(), 40 | 64) && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

fn check_commit_id(id: &CommitId, check: &mut crate::closed::Check) {
    if !is_commit_id(&id.0) {
        check.refuse(COMMIT_ID_RULE);
    }
}

fn commit_id_schema(schema: &mut serde_json::Value) {
    schema["pattern"] = "^([0-9a-f]{40}|[0-9a-f]{64})$".into();
}

impl FromStr for CommitId {
    type Err = ProvenanceError;

    fn from_str(text: &str) -> Result<Self, ProvenanceError> {
        if is_commit_id(text) { Ok(Self(text.to_owned())) } else { Err(ProvenanceError::CommitId) }
    }
}

impl fmt::Display for CommitId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// Inputs that cannot be recorded, or do not match a record: `HEPH-VAL-422`, or `HEPH-GEN-500` for unreadable data.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ProvenanceError {
    /// The configuration has no canonical form.
    #[error("the configuration cannot be hashed")]
    Config(#[from] CanonicalError),
    /// Reading the data failed.
    #[error("the data cannot be read")]
    Data(#[from] io::Error),
    /// The commit id is abbreviated or malformed.
    #[error("{COMMIT_ID_RULE}")]
    CommitId,
    /// These members of the record differ from the inputs.
    #[error("the inputs differ from the record in {}", .0.join(", "))]
    Mismatch(Vec<&'static str>),
}

impl From<ProvenanceError> for Problem {
    fn from(error: ProvenanceError) -> Self {
        match error {
            ProvenanceError::Config(error) => error.into(),
            ProvenanceError::Data(_) => Problem::new(ErrorCode::Gen500).with_cause(error),
            _ => Problem::new(ErrorCode::Val422).with_detail(crate::detail::sentence(error)),
        }
    }
}
