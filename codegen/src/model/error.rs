use serde::Serialize;

use super::{ValueType, Version};
use crate::diagnostic::Origin;

/// A registered error code (heph-spec section 1).
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ErrorEntry {
    /// Such as `ACME-PAY-402`.
    pub code: String,
    /// The HTTP status, 400 to 599. It need not equal the code's digits.
    pub status: u16,
    /// One line of plain text.
    pub title: String,
    /// The code's middle segment.
    pub area: String,
    /// The default `detail`, in plain text.
    pub detail_hint: String,
    /// Markdown for the implementer, which never goes on the wire (heph-spec 1.8).
    pub guidance: String,
    /// The version that retired it.
    pub retired: Option<Version>,
    /// The live code to use in place of a retired one.
    pub replaced_by: Option<String>,
    /// Whether the same request may succeed later.
    pub retryable: bool,
    /// Its extension members.
    pub members: Vec<Member>,
    /// The `type` member: its catalogue's type base, then the code.
    pub type_url: String,
    /// `Pay402`, or `HephNf404` when included from another prefix: unique in the catalogue.
    pub variant: String,
    /// `PAY_402` or `HEPH_NF_404`: unique in the catalogue.
    pub constant: String,
    /// Where it is written.
    #[serde(skip)]
    pub origin: Origin,
}

/// An extension member that a code declares.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Member {
    /// An ASCII letter, then letters, digits and `_`. It may be a keyword in a target language.
    pub name: String,
    /// The type of its value.
    #[serde(rename = "type")]
    pub value_type: ValueType,
    /// Whether every problem with the code has it.
    pub required: bool,
    /// What it holds, in Markdown.
    pub description: String,
    /// Where it is written.
    #[serde(skip)]
    pub origin: Origin,
}
