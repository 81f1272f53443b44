//! Reading the problem that a peer sent.

use std::error::Error;
use std::fmt;
use std::str::FromStr;

use http::StatusCode;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{RESERVED_MEMBERS, TraceId};
use crate::Code;
use crate::registry::whole_number;

/// A problem as a client receives it, from a service whose catalogue may be newer, or another altogether.
///
/// Any JSON object is one. A standard member of the wrong type reads as absent (RFC 9457, 3.1), and unknown members
/// are kept as extensions. It does not convert into a [`Problem`](super::Problem): to pass a peer's code on would be
/// to send one that your registry lacks (heph-spec 1.3).
///
/// ```
/// use hephkit_core::problem::PeerProblem;
///
/// let problem = PeerProblem::from_json(br#"{"code":"ACME-PAY-402","status":"402","balance":30}"#)?;
/// assert_eq!(problem.code(), Some("ACME-PAY-402"));
/// assert_eq!(problem.status(), None);
/// assert_eq!(problem.extension("balance"), Some(&30.into()));
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct PeerProblem(#[serde(deserialize_with = "crate::any_json::object")] Map<String, Value>);

impl PeerProblem {
    /// Parses the body of a response.
    ///
    /// # Errors
    ///
    /// If the body is not a JSON object, as when a proxy answers with HTML.
    pub fn from_json(body: &[u8]) -> Result<Self, serde_json::Error> {
        serde_json::from_slice(body)
    }

    /// The `code` member, known or not, if it is text.
    pub fn code(&self) -> Option<&str> {
        self.text("code")
    }

    /// The `code` member, known or not, if it is a whole number.
    pub fn numeric_code(&self) -> Option<i64> {
        whole_number(self.0.get("code")?)
    }

    /// The code as a variant of the catalogue `C`, if that has it.
    pub fn known_code<C: Code + FromStr>(&self) -> Option<C> {
        match self.numeric_code() {
            Some(number) => number.to_string().parse().ok(),
            None => self.code()?.parse().ok(),
        }
    }

    /// The `type` member, which is `about:blank` when absent (RFC 9457, 3.1.1).
    pub fn type_url(&self) -> &str {
        self.text("type").unwrap_or("about:blank")
    }

    /// The `title` member.
    pub fn title(&self) -> Option<&str> {
        self.text("title")
    }

    /// The `status` member. It is advisory: the status line is what counts.
    pub fn status(&self) -> Option<StatusCode> {
        StatusCode::from_u16(whole_number(self.0.get("status")?)?.try_into().ok()?).ok()
    }

    /// The `detail` member.
    pub fn detail(&self) -> Option<&str> {
        self.text("detail")
    }

    /// The `instance` member.
    pub fn instance(&self) -> Option<&str> {
        self.text("instance")
    }

    /// The `trace_id` member, if it is a W3C trace id.
    pub fn trace_id(&self) -> Option<TraceId> {
        self.text("trace_id")?.parse().ok()
    }

    /// The extension member of this name.
    pub fn extension(&self, name: &str) -> Option<&Value> {
        self.0.get(name).filter(|_| !RESERVED_MEMBERS.contains(&name))
    }

    /// Every extension member.
    pub fn extensions(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value)).filter(|(name, _)| !RESERVED_MEMBERS.contains(name))
    }

    /// What the `errors` member says is wrong with the request, whatever the code.
    ///
    /// ```
    /// use hephkit_core::problem::{PeerFault, PeerProblem};
    ///
    /// let problem = PeerProblem::from_json(br##"{"errors":[{"pointer":"#/age","detail":"must be a number"}]}"##)?;
    /// assert_eq!(problem.errors().next(), Some(PeerFault { pointer: Some("#/age"), detail: "must be a number" }));
    /// # Ok::<(), serde_json::Error>(())
    /// ```
    pub fn errors(&self) -> impl Iterator<Item = PeerFault<'_>> {
        let items = self.0.get("errors").and_then(Value::as_array).into_iter().flatten();
        items.filter_map(|item| Some(PeerFault { pointer: item["pointer"].as_str(), detail: item["detail"].as_str()? }))
    }

    fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name)?.as_str()
    }
}

/// An item of a peer's `errors` (RFC 9457, 3).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PeerFault<'a> {
    /// Where in the request's body the fault is, as a JSON Pointer in a URI fragment.
    pub pointer: Option<&'a str>,
    /// What is wrong there.
    pub detail: &'a str,
}

/// The peer's text is escaped, so that it cannot forge a line of a log.
impl fmt::Display for PeerProblem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let number = self.numeric_code().map(|number| number.to_string());
        let name = self.code().or(number.as_deref()).unwrap_or(self.type_url());
        let text = self.detail().or(self.title()).into_iter().flat_map(|text| [": ", text]);
        [name].into_iter().chain(text).flat_map(str::chars).try_for_each(|c| match c.is_control() {
            true => write!(f, "{}", c.escape_default()),
            false => write!(f, "{c}"),
        })
    }
}

impl Error for PeerProblem {}
