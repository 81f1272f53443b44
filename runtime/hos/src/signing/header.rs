//! The compact form of a detached JWS, and its protected header.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use hephkit_core::any_json::AnyValue;
use serde_json::{Map, Value};

use super::{Algorithm, CLOCK_SKEW_SECONDS, Reason, Rejection};

/// The largest whole number that every JSON reader holds exactly.
pub(super) const MAX_TIME: i64 = (1 << 53) - 1;

/// What a signature says of itself.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Header {
    /// How it was made.
    pub alg: Algorithm,
    /// The id of its key in the producer's key set.
    pub kid: String,
    /// When it was made, in Unix seconds.
    pub iat: i64,
    /// When it expires, in Unix seconds.
    pub exp: i64,
}

impl Header {
    /// Reads the header of a signature without verifying anything.
    pub fn of(jws: &str) -> Result<Self, Rejection> {
        Self::from_members(&Compact::parse(jws)?.members)
    }

    /// When it expires, for people to read.
    pub fn expiry(&self) -> String {
        date(self.exp)
    }

    /// Whether every consumer refuses it as expired at `now`, in Unix seconds, whatever skew it allows.
    pub(super) fn has_expired(&self, now: i64) -> bool {
        self.exp + CLOCK_SKEW_SECONDS <= now
    }

    pub(super) fn from_members(members: &Map<String, Value>) -> Result<Self, Rejection> {
        let text = |name| members.get(name).and_then(Value::as_str);
        let alg = text("alg").and_then(|name| name.parse().ok());
        let alg = alg.ok_or_else(|| Reason::UnsupportedAlgorithm.because("`alg` must be `Ed25519` or `ES256`"))?;
        if let Some(name) = ["crit", "b64"].into_iter().find(|name| members.contains_key(*name)) {
            return Err(Reason::Malformed.because(format_args!("the header must not have `{name}`")));
        }
        let kid = text("kid").filter(|kid| !kid.is_empty());
        let kid = kid.ok_or_else(|| Reason::Malformed.because("`kid` must be text that is not empty"))?.to_owned();
        let seconds = |name: &str| {
            let number = members.get(name).and_then(Value::as_f64);
            let whole = number.filter(|number| number.fract() == 0.0 && number.abs() <= MAX_TIME as f64);
            whole
                .map(|number| number as i64)
                .ok_or_else(|| Reason::Malformed.because(format_args!("`{name}` must be whole seconds")))
        };
        let iat = seconds("iat")?;
        let exp = seconds("exp")?;
        if exp <= iat {
            return Err(Reason::Malformed.because("`exp` must be after `iat`"));
        }
        Ok(Self { alg, kid, iat, exp })
    }
}

/// `header..signature`, split.
pub(super) struct Compact<'a> {
    /// As received, since that is what was signed.
    pub encoded_header: &'a str,
    pub members: Map<String, Value>,
    pub encoded_signature: &'a str,
}

impl<'a> Compact<'a> {
    pub fn parse(jws: &'a str) -> Result<Self, Rejection> {
        let [encoded_header, "", encoded_signature] = Vec::from_iter(jws.trim().splitn(4, '.'))[..] else {
            return Err(Reason::Malformed.because("the signature must be a header, two dots and a signature"));
        };
        let header = URL_SAFE_NO_PAD.decode(encoded_header).ok().and_then(|json| serde_json::from_slice(&json).ok());
        let Some(AnyValue(Value::Object(members))) = header else {
            return Err(Reason::Malformed.because("the header must be a JSON object in unpadded base64url"));
        };
        Ok(Self { encoded_header, members, encoded_signature })
    }
}

/// The bytes that are signed (RFC 7515, section 5.1).
pub(super) fn signing_input(encoded_header: &str, canonical_manifest: &[u8]) -> Vec<u8> {
    format!("{encoded_header}.{}", URL_SAFE_NO_PAD.encode(canonical_manifest)).into_bytes()
}

pub(super) fn date(unix_seconds: i64) -> String {
    jiff::Timestamp::from_second(unix_seconds).map_or_else(|_| format!("Unix time {unix_seconds}"), |it| it.to_string())
}
