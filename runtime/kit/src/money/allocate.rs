//! Largest-remainder allocation (heph-spec 3.7).

use super::{Money, MoneyError};

/// Up to this many parts are ranked without a second heap allocation.
const FEW_PARTS: usize = 8;

impl Money {
    /// Splits the amount in proportion to `ratios`. The parts always add up to the amount.
    ///
    /// Each part gets its exact share, rounded toward zero. The minor units left over go to the parts that lost most by
    /// that, and to the earlier part on a tie. Fails unless some ratio is above zero.
    ///
    /// ```
    /// use hephkit::{Currency, Money};
    ///
    /// let parts = Money::new(100, Currency::Kes).allocate(&[3, 1, 2])?;
    /// assert_eq!(parts, [50, 17, 33].map(|cents| Money::new(cents, Currency::Kes)));
    /// # Ok::<(), hephkit::money::MoneyError>(())
    /// ```
    pub fn allocate(self, ratios: &[u64]) -> Result<Vec<Self>, MoneyError> {
        let total: u128 = ratios.iter().copied().map(u128::from).sum();
        if total == 0 {
            return Err(MoneyError::NoRatio);
        }

        // A rank is one integer, with the shortfall from a whole unit above the index. Both fit for up to 2^32 parts.
        u32::try_from(ratios.len()).map_err(|_| MoneyError::Overflow)?;
        let ranking = match ratios.len() {
            parts @ ..=FEW_PARTS => &mut [0; FEW_PARTS][..parts],
            parts => &mut vec![0; parts][..],
        };

        let magnitude = self.minor_units.unsigned_abs();
        let sign = self.minor_units.signum();
        let mut leftover = magnitude;
        let mut parts = Vec::with_capacity(ratios.len());
        for (index, &ratio) in ratios.iter().enumerate() {
            let (share, remainder) = share_of(magnitude, ratio, total);
            leftover -= share;
            ranking[index] = (total - remainder) << u32::BITS | index as u128;
            // Wrapping is exact here: the only share beyond `i64::MAX` is the whole of `i64::MIN`.
            parts.push(Self::new(share.cast_signed().wrapping_mul(sign), self.currency));
        }

        // Each part lost less than one unit, so `leftover` is less than their number.
        if let Some(last) = (leftover as usize).checked_sub(1) {
            ranking.select_nth_unstable(last);
            for &rank in &ranking[..=last] {
                parts[rank as u32 as usize].minor_units += sign;
            }
        }
        Ok(parts)
    }
}

/// The quotient and remainder of `magnitude * ratio / total`, where `ratio <= total`.
#[inline]
fn share_of(magnitude: u64, ratio: u64, total: u128) -> (u64, u128) {
    let product = u128::from(magnitude) * u128::from(ratio);
    match (u64::try_from(product), u64::try_from(total)) {
        // One instruction, where 128-bit division is a library call.
        (Ok(product), Ok(total)) => (product / total, (product % total).into()),
        _ => ((product / total) as u64, product % total),
    }
}
