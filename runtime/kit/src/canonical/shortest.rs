//! A short cut for decimals of 16 or 17 digits, which is how programs print doubles.
//!
//! Such a decimal is nearly always the shortest text of its double already, or one digit too long. Proving that costs
//! far less than reading the double and printing it again. Where the arithmetic here is too coarse to be sure, it gives
//! no answer, and the caller goes the long way. By the long way alone, such decimals take up to twice as long, and miss the
//! benchmark's target.
//!
//! ECMAScript takes the fewest digits that read back as the double, and of those the closest. The decimals that read back
//! form an interval, which holds the given one. So if it holds any with fewer digits, it holds one of the two multiples
//! of ten around the given digits, and if it holds any with fewer still, one of the two multiples of a hundred. Testing
//! those four settles the length. In the shorter answer the last digit is never 0, so rounding up cannot carry.

use std::ops::Range;

/// The powers of ten at which every decimal of up to 17 digits is a normal, finite double.
pub(super) const POWERS: Range<i32> = -307..291;

/// The leading 64 bits of each of the [`POWERS`], too low by less than two. The binary exponents are never needed,
/// because doubles are spaced alike in every binade.
static LEADING_BITS: [u64; (POWERS.end - POWERS.start) as usize] = {
    // Four spare bits leave room to multiply by ten.
    const fn normalise(bits: u128) -> u128 {
        bits << bits.leading_zeros() >> 4
    }
    let mut table = [0; _];
    let mut up = normalise(1);
    let mut down = normalise(1);
    let mut power = 0;
    while -power >= POWERS.start {
        if power < POWERS.end {
            table[(power - POWERS.start) as usize] = (up >> 60) as u64;
        }
        table[(-power - POWERS.start) as usize] = (down >> 60) as u64;
        (up, down, power) = (normalise(up * 10), normalise((down << 4) / 10), power + 1);
    }
    table
};

/// The digits that ECMAScript gives the double nearest to `digits` × 10^`power`, if they are surely `digits` themselves
/// or `digits` rounded to one place fewer.
#[inline]
pub(super) fn shortest(digits: u64, power: i32) -> Option<u64> {
    // On this scale the last digit is worth `unit`, and no quantity is wrong by as much as `doubt`.
    let unit = i128::from(*LEADING_BITS.get(usize::try_from(power - POWERS.start).ok()?)?);
    let doubt = 4 * i128::from(digits);
    let value = i128::from(digits) * unit;

    // Decimals within `reach` of the double read back as it. Below a power of two the reach is shorter.
    let spacing_bits = value.ilog2() + 1 - f64::MANTISSA_DIGITS;
    let reach = 1 << (spacing_bits - 1);
    let mantissa = (value + reach) >> spacing_bits;
    let above_double = value - (mantissa << spacing_bits);
    if mantissa & (mantissa - 1) == 0 || above_double.abs() + doubt >= reach {
        return None;
    }

    // How far from the double `digits` would be if rounded down, and up, to a multiple of `step`.
    let gaps = |step: u64| {
        let down = i128::from(digits % step) * unit - above_double;
        (down, i128::from(step) * unit - down)
    };
    let out_of_reach = |(down, up): (i128, i128)| down.min(up) > reach + doubt;
    let is_closest = |gap: i128, step: i128| gap.abs() + doubt < reach.min(step * unit / 2);

    let (down, up) = gaps(10);
    if out_of_reach((down, up)) {
        is_closest(above_double, 1).then_some(digits)
    } else {
        (is_closest(down.min(up), 10) && out_of_reach(gaps(100))).then_some(digits / 10 + u64::from(up < down))
    }
}
