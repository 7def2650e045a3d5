//! The standard normal quantile of a word, by Wichura's algorithm AS 241.

use super::WORDS;
use crate::base::lanes::maths::{ln, polynomial};
use crate::base::lanes::{Column, Cpu, LANES, pick};

/// The quantile of `(word + 0.5) / 2^32`.
#[inline(always)]
pub fn quantile(word: u32) -> f64 {
    let centred = centred(word);
    if is_tail(centred) { tail(centred) } else { middle(centred) }
}

/// [`quantile`] of each word: the cheap middle for all lanes, then the few tails side by side.
#[inline(always)]
pub fn quantiles(cpu: Cpu, words: &Column<u32>, out: &mut Column) {
    const GROUP: usize = 32;
    for lane in 0..LANES {
        out[lane] = middle(centred(words[lane]));
    }
    let (mut lanes, mut count) = ([0u8; LANES], 0);
    for lane in cpu.lanes_where(|lane| is_tail(centred(words[lane]))) {
        lanes[count % LANES] = lane as u8;
        count += 1;
    }
    for group in lanes[..count].chunks(GROUP) {
        let mut values = [0.45; GROUP];
        for (value, &lane) in values.iter_mut().zip(group) {
            *value = centred(words[usize::from(lane) % LANES]);
        }
        for value in &mut values {
            *value = tail(*value);
        }
        for (&value, &lane) in values.iter().zip(group) {
            out[usize::from(lane) % LANES] = value;
        }
    }
}

#[inline(always)]
fn signed(word: u32) -> i32 {
    (word ^ 1 << 31) as i32
}

#[inline(always)]
fn centred(word: u32) -> f64 {
    (f64::from(signed(word)) + 0.5) / WORDS
}

#[inline(always)]
fn is_tail(centred: f64) -> bool {
    centred.abs() > 0.425
}

#[inline(always)]
fn middle(centred: f64) -> f64 {
    const ABOVE: [f64; 8] = [
        3.3871328727963665,
        133.14166789178438,
        1971.5909503065513,
        13731.69376550946,
        45921.95393154987,
        67265.7709270087,
        33430.57558358813,
        2509.0809287301227,
    ];
    const BELOW: [f64; 8] = [
        1.0,
        42.31333070160091,
        687.1870074920579,
        5394.196021424751,
        21213.794301586597,
        39307.89580009271,
        28729.085735721943,
        5226.495278852854,
    ];
    let r = 0.180625 - centred * centred;
    centred * polynomial(r, ABOVE) / polynomial(r, BELOW)
}

/// A 32-bit word never reaches the algorithm's far tail.
#[inline(always)]
fn tail(centred: f64) -> f64 {
    const ABOVE: [f64; 8] = [
        1.4234371107496835,
        4.630337846156546,
        5.769497221460691,
        3.6478483247632045,
        1.2704582524523684,
        0.2417807251774506,
        0.022723844989269184,
        7.745450142783414e-4,
    ];
    const BELOW: [f64; 8] = [
        1.0,
        2.053191626637759,
        1.6763848301838038,
        0.6897673349851,
        0.14810397642748008,
        0.015198666563616457,
        5.475938084995345e-4,
        1.0507500716444169e-9,
    ];
    let r = (-ln(0.5 - centred.abs())).sqrt() - 1.6;
    (polynomial(r, ABOVE) / polynomial(r, BELOW)).copysign(centred)
}

/// How far [`rough_quantiles`] may be from the true ones, with room to spare.
pub const ROUGH_ERROR: f64 = 2e-6;

/// The quantiles in `f32`, by Giles's approximation of the inverse error function; NaN for the
/// outermost 0.3% of words. They may differ between paths, so they only serve to skip exact work.
#[inline(always)]
pub fn rough_quantiles(cpu: Cpu, words: &Column<u32>, out: &mut Column<f32>) {
    use std::f32::consts::{FRAC_1_SQRT_2, LN_2, SQRT_2};
    const LN_NEAR_1: [f32; 8] = [
        0.9999999,
        -0.5000066,
        0.3333558,
        -0.24958965,
        0.19887671,
        -0.17353973,
        0.16322209,
        -0.09919712,
    ];
    const GILES: [f32; 9] = [
        1.501_409_4,
        0.246_640_73,
        -0.004_177_681_6,
        -0.001_253_725,
        2.185_808_7e-4,
        -4.391_506_5e-6,
        -3.523_387_7e-6,
        3.432_739_4e-7,
        2.810_226_4e-8,
    ];
    for (w, &word) in out.iter_mut().zip(words.iter()) {
        // With u for the word's share of 2^32, this is 4u(1 - u), and w is -2.5 less its logarithm.
        let product =
            ((word >> 1) as i32 as f32) * ((!word >> 1) as i32 as f32) / (1u64 << 60) as f32;
        let bits = product.to_bits() + (1f32.to_bits() - FRAC_1_SQRT_2.to_bits());
        let doublings = ((bits >> 23) as i32 - 127) as f32;
        let rest = f32::from_bits((bits & ((1 << 23) - 1)) + FRAC_1_SQRT_2.to_bits()) - 1.0;
        *w = cpu.loose_polynomial(doublings, [-2.5, -LN_2])
            - rest * cpu.loose_polynomial(rest, LN_NEAR_1);
    }
    for (w, &word) in out.iter_mut().zip(words.iter()) {
        let scale = pick(*w < 2.5, signed(word) as f32 * (SQRT_2 / (1u64 << 31) as f32), f32::NAN);
        *w = cpu.loose_polynomial(*w, GILES) * scale;
    }
}

#[cfg(test)]
mod tests {
    use statrs::distribution::{ContinuousCDF, Normal};

    use super::*;
    use crate::base::lanes::VectorPath;

    fn some_words() -> impl Iterator<Item = u32> {
        (0..=u32::MAX).step_by(40_009).chain(0..300).chain(u32::MAX - 300..=u32::MAX)
    }

    #[test]
    fn quantiles_agree_with_an_independent_library() {
        for word in some_words() {
            let expected = Normal::standard().inverse_cdf((f64::from(word) + 0.5) / WORDS);
            assert!((quantile(word) - expected).abs() < 1e-12, "{word}");
        }
    }

    #[test]
    fn a_column_has_the_same_bits_on_every_path() {
        for words in some_words().collect::<Vec<_>>().as_chunks().0 {
            for path in VectorPath::available() {
                let mut out = Column::default();
                path.run(
                    #[inline(always)]
                    |cpu| quantiles(cpu, &Column(*words), &mut out),
                );
                assert_eq!(out.0, words.map(quantile));
            }
        }
    }

    /// The largest error among every `step`th word, with and without fused multiplication.
    fn worst_rough_error(step: u32) -> f64 {
        let (mut worst, mut rough, mut exact) = (0f64, Column::default(), Column::default());
        for first in (0..=u32::MAX).step_by(step as usize * LANES) {
            let words = Column(std::array::from_fn(|lane| first.wrapping_add(lane as u32 * step)));
            VectorPath::fastest().run(
                #[inline(always)]
                |cpu| quantiles(cpu, &words, &mut exact),
            );
            for path in [VectorPath::fastest(), VectorPath::PORTABLE] {
                path.run(
                    #[inline(always)]
                    |cpu| rough_quantiles(cpu, &words, &mut rough),
                );
                let errors = rough
                    .iter()
                    .zip(exact.iter())
                    .map(|(&rough, exact)| (f64::from(rough) - exact).abs());
                worst = errors.fold(worst, f64::max);
            }
        }
        worst
    }

    #[test]
    fn the_rough_quantile_keeps_its_bound() {
        let worst = worst_rough_error(4001);
        assert!(worst > 0.0 && worst < ROUGH_ERROR, "{worst}");
    }

    #[test]
    #[ignore = "tries all 2^32 words, which takes minutes; run it after changing the approximation"]
    fn the_rough_quantile_keeps_its_bound_for_every_word() {
        let worst = worst_rough_error(1);
        assert!(worst < ROUGH_ERROR, "{worst}");
    }
}
