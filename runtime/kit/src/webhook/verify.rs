use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use http::header::{HeaderMap, HeaderName, WWW_AUTHENTICATE};

use super::clock::Clock;
use super::secret::Tag;
use super::{ID, SIGNATURE, Secret, SecretError, TIMESTAMP, VERSION};
use crate::{ErrorCode, Problem};

const TOLERANCE_SECONDS: u64 = 300;

/// A 401 must name a scheme (RFC 9110, 15.5.2). None is registered for webhooks, so this is the standard's own name.
const CHALLENGE: &str = "StandardWebhooks";

/// Verifies incoming messages (heph-spec 5.2 to 5.6).
///
/// ```
/// use hephkit::webhook::{Reason, Secret, Signer, Verifier};
///
/// let (old, new) = (Secret::generate()?, Secret::generate()?);
/// let headers = Signer::new(old.clone()).with_clock(|| 1_000).headers("msg_1", b"{}")?;
/// let verifier = Verifier::new(new).with_secret(old);
///
/// assert!(verifier.clone().with_clock(|| 1_300).verify(&headers, b"{}").is_ok());
///
/// let late = verifier.with_clock(|| 1_301).verify(&headers, b"{}").unwrap_err();
/// assert_eq!(late.reason(), Reason::OutsideTolerance);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Verifier {
    secrets: Vec<Secret>,
    clock: Clock,
}

impl Verifier {
    /// Accepts messages signed with `secret`, by the system clock.
    pub fn new(secret: Secret) -> Self {
        Self { secrets: vec![secret], clock: Clock::system() }
    }

    /// Also accepts messages signed with `secret`, for the time of a rotation.
    #[must_use]
    pub fn with_secret(mut self, secret: Secret) -> Self {
        self.secrets.push(secret);
        self
    }

    /// Takes the time, in seconds since the Unix epoch, from `now`.
    #[must_use]
    pub fn with_clock(self, now: impl Fn() -> i64 + Send + Sync + 'static) -> Self {
        Self { clock: Clock::new(now), ..self }
    }

    /// Verifies a message. `body` must be the bytes as received, not JSON that was parsed and written again.
    pub fn verify(&self, headers: &HeaderMap, body: &[u8]) -> Result<Delivery, VerifyError> {
        let id = sole_text(headers, &ID)?;
        let timestamp_text = sole_text(headers, &TIMESTAMP)?;
        let signatures = sole_value(headers, &SIGNATURE)?;

        let timestamp = match timestamp_text.parse::<i64>() {
            Ok(seconds) if !timestamp_text.starts_with('+') => seconds,
            _ => return Err(VerifyError(Reason::MalformedTimestamp)),
        };
        if self.clock.now().abs_diff(timestamp) > TOLERANCE_SECONDS {
            return Err(VerifyError(Reason::OutsideTolerance));
        }

        // The body is hashed once for each secret, however many signatures the sender lists.
        let mut expected = self.secrets.iter().map(|secret| secret.tag(id, timestamp_text, body));
        let offered = || signatures.split(|&byte| byte == b' ').filter_map(v1_tag);
        if expected.any(|expected| offered().any(|tag| tag == expected)) {
            Ok(Delivery { id: id.into(), timestamp })
        } else {
            Err(VerifyError(Reason::NoMatchingSignature))
        }
    }
}

fn sole_value<'a>(headers: &'a HeaderMap, name: &'static HeaderName) -> Result<&'a [u8], VerifyError> {
    let mut lines = headers.get_all(name).iter();
    match (lines.next(), lines.next()) {
        (Some(line), None) if !line.is_empty() => Ok(line.as_bytes()),
        _ => Err(VerifyError(Reason::Header(name.as_str()))),
    }
}

fn sole_text<'a>(headers: &'a HeaderMap, name: &'static HeaderName) -> Result<&'a str, VerifyError> {
    str::from_utf8(sole_value(headers, name)?).map_err(|_| VerifyError(Reason::Header(name.as_str())))
}

/// `None` for an entry that 5.3 says to skip: another version, or anything but the padded base64 of a whole tag.
fn v1_tag(entry: &[u8]) -> Option<Tag> {
    let mut tag = [0; 32];
    let length = STANDARD.decode_slice(entry.strip_prefix(VERSION.as_bytes())?, &mut tag).ok()?;
    (length == tag.len()).then(|| Tag::new(tag.into()))
}

/// A message that has been verified. [`VerifyLayer`](super::VerifyLayer) puts one in the request's extensions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Delivery {
    id: Box<str>,
    timestamp: i64,
}

impl Delivery {
    /// The `webhook-id`. It is the same on every retry of a message, so it serves as an idempotency key.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// When this attempt was signed, in seconds since the Unix epoch.
    pub fn timestamp(&self) -> i64 {
        self.timestamp
    }
}

/// A message that failed verification: `HEPH-WH-401`.
///
/// Its `Display` and its problem are the same whichever check failed (5.6). The [`Reason`] is for your own logs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the webhook could not be verified")]
pub struct VerifyError(#[source] Reason);

impl VerifyError {
    /// The check that failed. Do not tell the sender.
    pub fn reason(&self) -> Reason {
        self.0
    }
}

impl From<SecretError> for VerifyError {
    fn from(error: SecretError) -> Self {
        Self(Reason::Secret(error))
    }
}

impl From<VerifyError> for Problem {
    fn from(error: VerifyError) -> Self {
        Problem::new(ErrorCode::Wh401).with_header(WWW_AUTHENTICATE, CHALLENGE).with_cause(error)
    }
}

/// The check behind a [`VerifyError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Reason {
    /// The header of this name is missing, empty, repeated or not UTF-8.
    #[error("the {0} header is missing, empty, repeated or not UTF-8")]
    Header(&'static str),
    /// The timestamp is not an integer.
    #[error("the timestamp is not a whole number of seconds")]
    MalformedTimestamp,
    /// The timestamp is too old or too new.
    #[error("the timestamp is more than {TOLERANCE_SECONDS} seconds from this machine's clock")]
    OutsideTolerance,
    /// The secret is another one, or the message was changed.
    #[error("no v1 signature matches a secret")]
    NoMatchingSignature,
    /// The receiver's own secret is unusable.
    #[error(transparent)]
    Secret(SecretError),
}
