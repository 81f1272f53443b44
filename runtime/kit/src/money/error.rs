use hephkit_generated::ParseCurrencyError;

use crate::{Currency, ErrorCode, Problem};

/// An amount that cannot be read or computed. [`Mismatch`](Self::Mismatch) is `HEPH-MONEY-409`, and every other case
/// `HEPH-MONEY-422`. No message quotes the input.
///
/// ```
/// use hephkit::{Currency, Money, Problem};
///
/// let error = Money::zero(Currency::Usd).checked_add(Money::zero(Currency::Eur)).unwrap_err();
/// assert_eq!(error.to_string(), "one amount is in USD and the other in EUR");
/// assert_eq!(Problem::from(error).code(), "HEPH-MONEY-409");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MoneyError {
    /// An operation met two currencies.
    #[error("one amount is in {0} and the other in {1}")]
    Mismatch(Currency, Currency),
    /// The minor units do not fit an `i64`.
    #[error("the amount does not fit in 64 bits of minor units")]
    Overflow,
    /// The `amount` of the wire form breaks 3.2.
    #[error("the amount must be a string of minor units, such as \"1999\", with no plus sign, point or leading zero")]
    MalformedAmount,
    /// Decimal text breaks the grammar of 3.6.
    #[error("the amount must be digits with an optional minus sign and decimal point, such as -19.99")]
    MalformedDecimal,
    /// Decimal text is finer than the minor unit, and no rounding was asked for.
    #[error("the amount has more than the {places} decimal places of {0}", places = .0.exponent())]
    TooPrecise(Currency),
    /// The code is not in ISO 4217 List One.
    #[error("the currency must be a current ISO 4217 code in capitals, such as USD")]
    UnknownCurrency,
    /// The code is in List One but, like gold, has no minor unit.
    #[error("the currency has no minor unit")]
    NoMinorUnit,
    /// A [`StoredAmount`](super::StoredAmount) is in a currency that has left List One.
    #[error("the currency has been withdrawn from ISO 4217")]
    WithdrawnCurrency,
    /// An allocation has no ratios, or only zeros.
    #[error("an allocation needs a ratio above zero")]
    NoRatio,
    /// A ratio's denominator is zero.
    #[error("the denominator of a ratio is zero")]
    ZeroDenominator,
}

impl MoneyError {
    /// The code that heph-spec 3 gives this failure.
    pub const fn code(self) -> ErrorCode {
        match self {
            Self::Mismatch(..) => ErrorCode::Money409,
            _ => ErrorCode::Money422,
        }
    }
}

impl From<ParseCurrencyError> for MoneyError {
    fn from(error: ParseCurrencyError) -> Self {
        match error {
            ParseCurrencyError::NoMinorUnit => Self::NoMinorUnit,
            ParseCurrencyError::Unknown => Self::UnknownCurrency,
        }
    }
}

impl From<MoneyError> for Problem {
    fn from(error: MoneyError) -> Self {
        Problem::new(error.code()).with_detail(crate::detail::sentence(error))
    }
}
