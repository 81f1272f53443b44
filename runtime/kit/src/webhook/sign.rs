use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use http::{HeaderMap, HeaderValue};

use super::clock::Clock;
use super::{ID, SIGNATURE, Secret, TIMESTAMP, VERSION};
use crate::{ErrorCode, Problem};

/// Signs outgoing messages (heph-spec 5.1, 5.2).
///
/// ```
/// use hephkit::webhook::Signer;
///
/// let signer = Signer::new("whsec_c2hhcmVkIGtleQ==".parse()?).with_clock(|| 1_700_000_000);
/// let headers = signer.headers("msg_1", b"{}")?;
///
/// assert_eq!(headers["webhook-timestamp"], "1700000000");
/// assert_eq!(headers["webhook-signature"], signer.sign("msg_1", 1_700_000_000, b"{}")?);
/// # Ok::<(), hephkit::Problem>(())
/// ```
#[derive(Clone, Debug)]
pub struct Signer {
    secrets: Vec<Secret>,
    clock: Clock,
}

impl Signer {
    /// Signs with `secret`, by the system clock.
    pub fn new(secret: Secret) -> Self {
        Self { secrets: vec![secret], clock: Clock::system() }
    }

    /// Also signs with `secret`, so that a receiver that knows either one accepts the message during a rotation.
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

    /// The three headers for sending `body` now. Call it again, with the same `id`, for each retry.
    pub fn headers(&self, id: &str, body: &[u8]) -> Result<HeaderMap, SignError> {
        let timestamp = self.clock.now();
        let signature = self.sign(id, timestamp, body)?;
        let value = |text| HeaderValue::from_str(text).map_err(|_| SignError);
        Ok(HeaderMap::from_iter([
            (ID.clone(), value(id)?),
            (TIMESTAMP.clone(), timestamp.into()),
            (SIGNATURE.clone(), value(&signature)?),
        ]))
    }

    /// The value of `webhook-signature`: one `v1,` entry for each secret, separated by spaces.
    pub fn sign(&self, id: &str, timestamp: i64, body: &[u8]) -> Result<String, SignError> {
        if id.is_empty() || id.bytes().any(|byte| byte == b'.' || !byte.is_ascii_graphic()) {
            return Err(SignError);
        }
        let mut digits = itoa::Buffer::new();
        let timestamp = digits.format(timestamp);
        let mut signature = String::new();
        for secret in &self.secrets {
            if !signature.is_empty() {
                signature.push(' ');
            }
            signature.push_str(VERSION);
            STANDARD.encode_string(secret.tag(id, timestamp, body).as_bytes(), &mut signature);
        }
        Ok(signature)
    }
}

/// A message id that cannot be signed: `HEPH-VAL-422`.
///
/// A `.` would make the signed text ambiguous, and only visible ASCII is sure to survive in a header.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a webhook id must be printable ASCII, not empty, and hold no `.` or space")]
#[non_exhaustive]
pub struct SignError;

impl From<SignError> for Problem {
    fn from(error: SignError) -> Self {
        Problem::new(ErrorCode::Val422).with_detail("The webhook id cannot be signed.").with_cause(error)
    }
}
