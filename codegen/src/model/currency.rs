use serde::Serialize;

use crate::diagnostic::Origin;

/// A code of ISO 4217 List One.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Currency {
    /// Such as `USD`.
    pub code: String,
    /// Three digits, such as `036`.
    pub numeric: String,
    /// Such as `US Dollar`.
    pub name: String,
    /// The digits of its minor unit, or `None` where List One says `N.A.`.
    pub exponent: Option<u8>,
    /// `Usd`.
    pub variant: String,
    /// Where it is written.
    #[serde(skip)]
    pub origin: Origin,
}

/// A currency that an earlier edition of List One accepted, as that edition gave it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct WithdrawnCurrency {
    /// Such as `BGN`.
    pub code: String,
    /// Three digits.
    pub numeric: String,
    /// Such as `Bulgarian Lev`.
    pub name: String,
    /// Its last exponent.
    pub exponent: u8,
    /// The date of the last transcribed edition that accepted it, if that was recorded.
    pub last_listed: Option<String>,
    /// `Bgn`.
    pub variant: String,
    /// Where it is written.
    #[serde(skip)]
    pub origin: Origin,
}

/// The publication that the currency registry was transcribed from (heph-spec 3.3).
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Pin {
    /// The name of the standard.
    pub standard: String,
    /// Who publishes it.
    pub publisher: String,
    /// Where the newest edition is.
    pub url: String,
    /// The date of this edition.
    pub published: String,
    /// The SHA-256 of its bytes, in lowercase hex.
    pub sha256: String,
    /// Its length.
    pub bytes: u64,
    /// When it was downloaded.
    pub retrieved: Option<String>,
    /// The last amendment that it takes in.
    pub amendment: Option<String>,
    /// The date of that amendment.
    pub amendment_date: Option<String>,
    /// A lasting address of this edition.
    pub archive_url: Option<String>,
    /// A Python package that holds the same bytes, as `name==version`.
    pub mirror: Option<String>,
    /// The SHA-256 of the transcribed entries.
    pub registry_sha256: Option<String>,
    /// Where it is written.
    #[serde(skip)]
    pub origin: Origin,
}
