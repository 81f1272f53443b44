use std::fmt;

use super::decimal::DigitBuffer;
use super::{Money, MoneyError};
use crate::{Currency, WithdrawnCurrency};

/// An amount read back from storage, whose currency may have been withdrawn from ISO 4217 since it was written.
///
/// It can be shown, and turned into [`Money`] while its currency is current. It has no arithmetic and no `Serialize`, so
/// a withdrawn code cannot reach the wire as money (heph-spec 3.3). For a response, convert it into a
/// [`RecordedAmount`](super::RecordedAmount).
///
/// ```
/// use hephkit::money::{MoneyError, StoredAmount};
/// use hephkit::{Currency, Money};
///
/// let leva = StoredAmount::new(1999, "BGN")?;
/// assert_eq!(leva.to_string(), "BGN 19.99");
/// assert_eq!(leva.to_money(), Err(MoneyError::WithdrawnCurrency));
///
/// assert_eq!(StoredAmount::new(1999, "EUR")?.to_money(), Ok(Money::new(1999, Currency::Eur)));
/// # Ok::<(), MoneyError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StoredAmount {
    minor_units: i64,
    currency: StoredCurrency,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum StoredCurrency {
    Current(Currency),
    Withdrawn(WithdrawnCurrency),
}

impl StoredAmount {
    /// Reads minor units and the code of a current or withdrawn currency.
    pub fn new(minor_units: i64, code: &str) -> Result<Self, MoneyError> {
        let currency = match code.parse() {
            Ok(current) => StoredCurrency::Current(current),
            Err(refused) => StoredCurrency::Withdrawn(code.parse().map_err(|_| MoneyError::from(refused))?),
        };
        Ok(Self { minor_units, currency })
    }

    /// The number of minor units.
    pub const fn minor_units(self) -> i64 {
        self.minor_units
    }

    /// The currency's three letters.
    pub const fn code(self) -> &'static str {
        match self.currency {
            StoredCurrency::Current(currency) => currency.as_str(),
            StoredCurrency::Withdrawn(currency) => currency.as_str(),
        }
    }

    /// The currency's exponent, or the last that it had.
    pub const fn exponent(self) -> u8 {
        match self.currency {
            StoredCurrency::Current(currency) => currency.exponent(),
            StoredCurrency::Withdrawn(currency) => currency.exponent(),
        }
    }

    /// The amount as [`Money::to_decimal`] writes it.
    pub fn to_decimal(self) -> String {
        DigitBuffer::decimal(self.minor_units, self.exponent()).as_str().to_owned()
    }

    /// The amount as money, unless its currency has been withdrawn.
    pub const fn to_money(self) -> Result<Money, MoneyError> {
        match self.currency {
            StoredCurrency::Current(currency) => Ok(Money::new(self.minor_units, currency)),
            StoredCurrency::Withdrawn(_) => Err(MoneyError::WithdrawnCurrency),
        }
    }
}

impl From<Money> for StoredAmount {
    fn from(money: Money) -> Self {
        Self { minor_units: money.minor_units, currency: StoredCurrency::Current(money.currency) }
    }
}

/// The code, a space and the decimal, as for [`Money`].
impl fmt::Display for StoredAmount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        DigitBuffer::decimal(self.minor_units, self.exponent()).fmt_after(self.code(), f)
    }
}
