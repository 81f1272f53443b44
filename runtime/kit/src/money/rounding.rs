use std::cmp::Ordering;

/// What to do with a value that lies between two minor units (heph-spec 3.6).
///
/// ```
/// use hephkit::money::Rounding;
/// use hephkit::{Currency, Money};
///
/// let cents = |rounding| Money::parse_rounded("-0.125", Currency::Usd, rounding).map(Money::minor_units);
///
/// assert_eq!(cents(Rounding::HalfUp), Ok(-13));
/// assert_eq!(cents(Rounding::HalfEven), Ok(-12));
/// assert_eq!(cents(Rounding::Down), Ok(-12));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Rounding {
    /// To the nearest; a tie goes away from zero.
    HalfUp,
    /// To the nearest; a tie goes to the even minor unit.
    HalfEven,
    /// Toward zero.
    Down,
}

impl Rounding {
    /// Rounds a truncated magnitude, given how the part that was cut off compares with half a minor unit.
    pub(super) fn apply(self, truncated: u128, against_half: Ordering) -> u128 {
        let away_from_zero = match self {
            Self::HalfUp => against_half.is_ge(),
            Self::HalfEven => against_half.is_gt() || (against_half.is_eq() && truncated % 2 == 1),
            Self::Down => false,
        };
        truncated + u128::from(away_from_zero)
    }
}
