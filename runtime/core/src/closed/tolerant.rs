//! Reading a closed type as a client, whose copy of the type may be older than the server's.

use serde::{Deserialize, Deserializer};

use super::{Closed, Reader, ValidationError, bridge, read_document};

/// A closed type that was read with its unknown members ignored, at every depth. Every other rule still holds.
///
/// It is for a client that shares a type with its server, as in reqwest's `response.json::<Tolerant<Booking>>()`.
///
/// ```
/// use hephkit::Closed;
/// use hephkit::closed::Tolerant;
///
/// #[derive(Debug, Closed)]
/// struct Booking {
///     nights: u8,
/// }
///
/// let newer = r#"{"nights": 2, "breakfast": true}"#;
/// assert!(Booking::from_json(newer).is_err());
/// assert_eq!(Tolerant::<Booking>::from_json(newer)?.nights, 2);
/// # Ok::<(), hephkit::closed::ValidationError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tolerant<T>(pub T);

impl<'a, T: Closed<'a>> Tolerant<T> {
    /// As [`Closed::from_json`], but for unknown members.
    pub fn from_json<J: AsRef<[u8]> + ?Sized>(json: &'a J) -> Result<T, ValidationError> {
        read_document(Reader::new(json.as_ref()).ignoring_unknown_members())
    }
}

impl<'de, T: Closed<'de>> Deserialize<'de> for Tolerant<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        bridge::read_through(bridge::reader(deserializer)?.ignoring_unknown_members()).map(Self)
    }
}
