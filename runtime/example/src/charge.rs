//! What goes over the wire.

use std::fmt;
use std::num::ParseIntError;
use std::str::FromStr;

use hephkit::{CallerSafe, Closed, Money};

/// A charge to make.
#[derive(Debug, Closed)]
pub struct NewCharge {
    pub price: Money,
}

/// A charge that has been made.
#[derive(Clone, Copy, Debug, Closed)]
#[closed(utoipa)]
pub struct Charge {
    #[closed(from_str)]
    pub id: ChargeId,
    pub price: Money,
    pub settled: bool,
}

/// The body of a webhook from the bank.
#[derive(Debug, Closed)]
#[closed(tag = "type")]
pub enum BankEvent {
    #[closed(rename = "charge.settled")]
    Settled {
        #[closed(from_str)]
        charge: ChargeId,
    },
}

/// 32 random hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ChargeId(u128);

impl ChargeId {
    pub fn random() -> Result<Self, getrandom::Error> {
        Ok(Self(u128::from(getrandom::u64()?) << 64 | u128::from(getrandom::u64()?)))
    }
}

/// An id is only ever a number, so a problem's `detail` may quote it.
impl CallerSafe for ChargeId {}

impl fmt::Display for ChargeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:032x}", self.0)
    }
}

impl FromStr for ChargeId {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, ParseIntError> {
        u128::from_str_radix(text, 16).map(Self)
    }
}
