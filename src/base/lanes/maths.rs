//! `exp` and `ln` from plain arithmetic: they vectorise, and give the same bits everywhere.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use super::{max, min};

/// Adding it leaves a small whole number in the low bits of an `f64`.
const SHIFT: f64 = (3u64 << 51) as f64;

/// The polynomial with `coefficients`, lowest power first.
#[inline(always)]
pub fn polynomial<const N: usize>(x: f64, coefficients: [f64; N]) -> f64 {
    let mut sum = coefficients[N - 1];
    for index in (0..N - 1).rev() {
        sum = sum * x + coefficients[index];
    }
    sum
}

/// `e^x`, with `x` held within ±700.
#[inline(always)]
pub fn exp(x: f64) -> f64 {
    const LN_2_HIGH: f64 = 0.693_147_180_369_123_8;
    const LN_2_LOW: f64 = 1.908_214_929_270_587_7e-10;
    const TAYLOR: [f64; 14] = {
        let (mut terms, mut power) = ([1.0; 14], 1);
        while power < terms.len() {
            terms[power] = terms[power - 1] / power as f64;
            power += 1;
        }
        terms
    };
    let x = min(max(x, -700.0), 700.0);
    let shifted = x * LOG2_E + SHIFT;
    let doublings = shifted - SHIFT;
    let rest = polynomial(x - doublings * LN_2_HIGH - doublings * LN_2_LOW, TAYLOR);
    f64::from_bits(rest.to_bits().wrapping_add(shifted.to_bits() << 52))
}

/// The natural logarithm of a normal, positive `x`.
#[inline(always)]
pub fn ln(x: f64) -> f64 {
    const ATANH: [f64; 10] = [
        2.0,
        2.0 / 3.0,
        0.4,
        2.0 / 7.0,
        2.0 / 9.0,
        2.0 / 11.0,
        2.0 / 13.0,
        2.0 / 15.0,
        2.0 / 17.0,
        2.0 / 19.0,
    ];
    // x is 2^doublings times a `rest` between √½ and √2.
    let bits = x.to_bits().wrapping_add(1f64.to_bits() - FRAC_1_SQRT_2.to_bits());
    let doublings = f64::from_bits(SHIFT.to_bits() + (bits >> 52)) - (SHIFT + 1023.0);
    let rest = f64::from_bits((bits & ((1 << 52) - 1)) + FRAC_1_SQRT_2.to_bits());
    let s = (rest - 1.0) / (rest + 1.0);
    doublings * LN_2 + s * polynomial(s * s, ATANH)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(20_000))]
        #[test]
        fn they_agree_with_libm(x in prop_oneof![-700.0..700.0, -1.0..1.0]) {
            let y = libm::exp(x);
            prop_assert!((exp(x) - y).abs() <= 5e-16 * y);
            prop_assert!((ln(y) - libm::log(y)).abs() <= 1e-15 * x.abs());
        }
    }
}
