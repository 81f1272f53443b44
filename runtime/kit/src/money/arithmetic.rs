//! Arithmetic and ordering (heph-spec 3.5, 3.8). Each operation can fail, so none is an operator.

use std::cmp::Ordering;

use super::{Money, MoneyError, Rounding};
use crate::Currency;

impl Money {
    /// `self + other`. Fails on two currencies and on overflow.
    #[inline]
    pub fn checked_add(self, other: Self) -> Result<Self, MoneyError> {
        self.with_units(self.minor_units.checked_add(other.units_in(self.currency)?))
    }

    /// `self - other`. Fails on two currencies and on overflow.
    #[inline]
    pub fn checked_sub(self, other: Self) -> Result<Self, MoneyError> {
        self.with_units(self.minor_units.checked_sub(other.units_in(self.currency)?))
    }

    /// `-self`. Fails for `i64::MIN` minor units.
    #[inline]
    pub fn checked_neg(self) -> Result<Self, MoneyError> {
        self.with_units(self.minor_units.checked_neg())
    }

    /// `self * factor`, such as a price times a quantity. Fails on overflow.
    #[inline]
    pub fn checked_mul(self, factor: i64) -> Result<Self, MoneyError> {
        self.with_units(self.minor_units.checked_mul(factor))
    }

    /// `self * numerator / denominator`, computed exactly and rounded once. Fails on a zero denominator, and when the
    /// result overflows; the product alone may be larger than an `i64`.
    ///
    /// ```
    /// use hephkit::money::Rounding;
    /// use hephkit::{Currency, Money};
    ///
    /// let fee = Money::new(1999, Currency::Usd).checked_mul_ratio(29, 1000, Rounding::HalfUp)?; // 2.9%
    /// assert_eq!(fee.to_decimal(), "0.58");
    /// # Ok::<(), hephkit::money::MoneyError>(())
    /// ```
    pub fn checked_mul_ratio(self, numerator: i64, denominator: u64, rounding: Rounding) -> Result<Self, MoneyError> {
        if denominator == 0 {
            return Err(MoneyError::ZeroDenominator);
        }
        let product = i128::from(self.minor_units) * i128::from(numerator);
        let magnitude = product.unsigned_abs();
        let denominator = u128::from(denominator);
        let rounded = rounding.apply(magnitude / denominator, (magnitude % denominator * 2).cmp(&denominator));
        Self::from_magnitude(product < 0, rounded, self.currency)
    }

    /// The total of `amounts`, all of which must be in `currency`; zero if there are none.
    ///
    /// Only the total has to fit, so the order of the amounts never changes the outcome.
    ///
    /// ```
    /// use hephkit::{Currency, Money};
    ///
    /// let lines = [i64::MAX, 1, -2].map(|cents| Money::new(cents, Currency::Eur));
    /// assert_eq!(Money::checked_sum(Currency::Eur, lines)?.minor_units(), i64::MAX - 1);
    /// # Ok::<(), hephkit::money::MoneyError>(())
    /// ```
    pub fn checked_sum(currency: Currency, amounts: impl IntoIterator<Item = Self>) -> Result<Self, MoneyError> {
        let mut total = 0_i128;
        for amount in amounts {
            total += i128::from(amount.units_in(currency)?);
        }
        Self::from_magnitude(total < 0, total.unsigned_abs(), currency)
    }

    /// Orders two amounts of one currency. Fails on two currencies, even when both amounts are zero.
    ///
    /// ```
    /// use hephkit::{Currency, Money};
    ///
    /// assert!(Money::new(9, Currency::Jpy).checked_cmp(Money::new(10, Currency::Jpy))?.is_lt());
    /// assert!(Money::zero(Currency::Jpy).checked_cmp(Money::zero(Currency::Usd)).is_err());
    /// # Ok::<(), hephkit::money::MoneyError>(())
    /// ```
    #[inline]
    pub fn checked_cmp(self, other: Self) -> Result<Ordering, MoneyError> {
        Ok(self.minor_units.cmp(&other.units_in(self.currency)?))
    }

    #[inline]
    pub(super) fn from_magnitude(negative: bool, magnitude: u128, currency: Currency) -> Result<Self, MoneyError> {
        let magnitude = u64::try_from(magnitude).map_err(|_| MoneyError::Overflow)?;
        let units = if negative { 0_i64.checked_sub_unsigned(magnitude) } else { i64::try_from(magnitude).ok() };
        Self::zero(currency).with_units(units)
    }

    #[inline]
    fn with_units(self, minor_units: Option<i64>) -> Result<Self, MoneyError> {
        Ok(Self::new(minor_units.ok_or(MoneyError::Overflow)?, self.currency))
    }

    #[inline]
    fn units_in(self, expected: Currency) -> Result<i64, MoneyError> {
        if self.currency == expected {
            Ok(self.minor_units)
        } else {
            Err(MoneyError::Mismatch(expected, self.currency))
        }
    }
}
