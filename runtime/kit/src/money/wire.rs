//! The wire form, `{"amount": "1999", "currency": "USD"}` (heph-spec 3.1 to 3.4).

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{MoneyError, StoredAmount};
use crate::closed::{self, ClosedValue, Definitions, Reader, Refused, Value, json};
use crate::{Closed, Currency, Entry, ErrorCode};

/// An amount of money, as a whole number of the currency's minor units.
#[derive(Closed)]
#[closed(crate = "crate", code = ErrorCode::Money422, schema_name = "Money")]
struct Wire {
    amount: Amount,
    currency: CurrentCode,
}

/// The same, in a currency that may have been withdrawn.
#[derive(Closed)]
#[closed(crate = "crate", code = ErrorCode::Money422)]
struct StoredWire {
    amount: Amount,
    currency: String,
}

impl<'a> ClosedValue<'a> for super::Money {
    const IS_OBJECT: bool = true;

    #[inline]
    fn read(reader: &mut Reader<'a>) -> Result<Self, Refused> {
        Wire::read(reader).map(|wire| Self::new(wire.amount.0, wire.currency.0))
    }

    fn schema(definitions: &mut Definitions) -> Value {
        Wire::schema(definitions)
    }
}

crate::__private::impl_schemas!(super::Money);

impl Closed<'_> for super::Money {
    fn code() -> &'static Entry {
        Wire::code()
    }
}

impl Serialize for super::Money {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Wire { amount: Amount(self.minor_units), currency: CurrentCode(self.currency) }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for super::Money {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        closed::deserialize(deserializer)
    }
}

/// Reads the wire form, for amounts that were stored as JSON.
impl<'de> Deserialize<'de> for StoredAmount {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let wire = StoredWire::deserialize(deserializer)?;
        Self::new(wire.amount.0, &wire.currency).map_err(de::Error::custom)
    }
}

struct Amount(i64);

impl ClosedValue<'_> for Amount {
    #[inline]
    fn read(reader: &mut Reader<'_>) -> Result<Self, Refused> {
        reader.parse_text(|text| match text.as_bytes() {
            b"0" => Ok(Self(0)),
            [b'1'..=b'9', rest @ ..] | [b'-', b'1'..=b'9', rest @ ..] if rest.iter().all(u8::is_ascii_digit) => {
                text.parse().map(Self).map_err(|_| MoneyError::Overflow)
            }
            _ => Err(MoneyError::MalformedAmount),
        })
    }

    fn schema(_: &mut Definitions) -> Value {
        json!({ "type": "string", "pattern": format!("^(0|-?({})|{})$", positive_i64_pattern(), i64::MIN) })
    }
}

/// JSON Schema has no range for strings, so the pattern has to spell it out: a number with fewer digits than the
/// largest, or one that first differs from it by a lower digit, or the largest itself.
fn positive_i64_pattern() -> String {
    let largest = i64::MAX.to_string();
    let mut pattern = format!("[1-9][0-9]{{0,{}}}", largest.len() - 2);
    for (place, digit) in largest.bytes().enumerate().filter(|&(_, digit)| digit > b'0') {
        let lowest = u8::from(place == 0);
        let highest = digit - b'1';
        pattern += &format!("|{}[{lowest}-{highest}][0-9]{{{}}}", &largest[..place], largest.len() - place - 1);
    }
    format!("{pattern}|{largest}")
}

impl Serialize for Amount {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(itoa::Buffer::new().format(self.0))
    }
}

#[derive(Serialize)]
#[serde(transparent)]
struct CurrentCode(Currency);

impl ClosedValue<'_> for CurrentCode {
    #[inline]
    fn read(reader: &mut Reader<'_>) -> Result<Self, Refused> {
        reader.parse_text(|code| code.parse().map(Self).map_err(MoneyError::from))
    }

    fn schema(_: &mut Definitions) -> Value {
        json!({ "type": "string", "enum": Currency::ALL.iter().map(|currency| currency.as_str()).collect::<Value>() })
    }
}
