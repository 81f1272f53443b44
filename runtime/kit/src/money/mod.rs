//! Exact amounts of money (heph-spec 3).
//!
//! ```
//! use hephkit::money::Rounding;
//! use hephkit::{Closed, Currency, Money};
//!
//! let price = Money::from_json(br#"{"amount":"1999","currency":"USD"}"#)?;
//! let fee = price.checked_mul_ratio(29, 1000, Rounding::HalfEven)?.checked_add(Money::parse("0.30", Currency::Usd)?)?;
//!
//! assert_eq!(fee.to_string(), "USD 0.88");
//! assert!(price.checked_add(Money::new(1, Currency::Eur)).is_err());
//! # Ok::<(), hephkit::Problem>(())
//! ```

mod allocate;
mod arithmetic;
mod decimal;
mod error;
mod recorded;
mod rounding;
#[cfg(feature = "sqlx")]
mod row;
mod stored;
mod wire;

pub use error::MoneyError;
pub use recorded::RecordedAmount;
pub use rounding::Rounding;
pub use stored::StoredAmount;

use crate::__private::Amount;
use crate::__private::rules::{Shape, Shaped};
use crate::{CallerSafe, Currency, MemberType};

/// A whole number of a currency's minor units.
///
/// Any two amounts can be tested for equality. Everything else that takes two can fail, so there is no `+` and no `<`:
/// see [`checked_add`](Self::checked_add) and [`checked_cmp`](Self::checked_cmp). Nothing converts to or from a float.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Money {
    minor_units: i64,
    currency: Currency,
}

impl Money {
    /// An amount from its minor units: `Money::new(1999, Currency::Usd)` is 19.99 dollars.
    pub const fn new(minor_units: i64, currency: Currency) -> Self {
        Self { minor_units, currency }
    }

    /// Nothing, in `currency`.
    pub const fn zero(currency: Currency) -> Self {
        Self::new(0, currency)
    }

    /// The number of minor units, such as cents.
    pub const fn minor_units(self) -> i64 {
        self.minor_units
    }

    /// The currency.
    pub const fn currency(self) -> Currency {
        self.currency
    }
}

impl CallerSafe for Money {}

impl CallerSafe for StoredAmount {}

impl Shaped for Money {
    const SHAPE: Shape = Shape::of(MemberType::Money);
}

impl Amount for Money {
    fn to_wire(self) -> (String, String) {
        (self.minor_units.to_string(), self.currency.to_string())
    }
}
