//! How far a figure can be trusted. `alpha` is the chance that an interval misses the truth.

use std::cell::Cell;
use std::f64::consts::{FRAC_PI_2, SQRT_2};

use num_bigint::BigInt;
use num_traits::Float;

use crate::base::money::{Fraction, over, whole};

pub const ALPHA: f64 = 0.05;

/// The normal quantile for [`ALPHA`].
const Z: f64 = 1.959_963_984_540_054;

/// A figure, with its interval from low to high if it has one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Estimate {
    pub value: Fraction,
    pub interval: Option<[Fraction; 2]>,
}

impl Estimate {
    pub fn bare(value: Fraction) -> Self {
        Self { value, interval: None }
    }

    /// The value, and the ends of its interval.
    pub fn numbers(&self) -> impl Iterator<Item = &Fraction> {
        [&self.value].into_iter().chain(self.interval.iter().flatten())
    }

    pub(super) fn over(self, divisor: i64) -> Self {
        let divide = |value| over(value, divisor);
        Self { value: divide(self.value), interval: self.interval.map(|ends| ends.map(divide)) }
    }

    /// Without luck, an interval would claim a doubt that is not there.
    pub(super) fn given_luck(self, has_luck: bool) -> Self {
        if has_luck { self } else { Self::bare(self.value) }
    }
}

/// The fraction that `finite` is, to the last bit.
pub fn exactly(finite: f64) -> Fraction {
    if finite == 0.0 || !finite.is_finite() {
        return Fraction::default();
    }
    // An odd number and a power of two have no common factor, which the library would search for.
    let (mantissa, exponent, sign) = finite.integer_decode();
    let zeros = mantissa.trailing_zeros();
    let odd = BigInt::from((mantissa >> zeros) as i64 * i64::from(sign));
    match i32::from(exponent) + zeros as i32 {
        doublings @ 0.. => whole(odd << doublings),
        doublings => Fraction::new_raw(odd, BigInt::from(1) << -doublings),
    }
}

/// Where `is_below` stops holding between `low` and `high`.
pub fn bisect(mut low: f64, mut high: f64, is_below: impl Fn(f64) -> bool) -> f64 {
    loop {
        let middle = (low + high) / 2.0;
        if middle <= low || middle >= high {
            return middle;
        }
        *(if is_below(middle) { &mut low } else { &mut high }) = middle;
    }
}

/// The rule of three: an event that a sample never met may yet be due this many times in one of
/// that size. Like one end of an interval, it errs with half the chance `alpha`.
pub fn unseen(alpha: f64) -> Fraction {
    exactly(libm::log(2.0 / alpha))
}

/// The size that a standard normal exceeds with the chance `alpha`.
pub fn normal(alpha: f64) -> f64 {
    thread_local! {
        /// The last `alpha` with its answer. A summary asks the same for figure after figure.
        static LAST: Cell<(f64, f64)> = const { Cell::new((f64::NAN, f64::NAN)) };
    }
    if LAST.get().0 != alpha {
        LAST.set((alpha, bisect(0.0, 40.0, |z| libm::erfc(z / SQRT_2) > alpha)));
    }
    LAST.get().1
}

/// The size that Student's t with `freedom` degrees exceeds with the chance `alpha`.
pub fn student(alpha: f64, degrees_of_freedom: u64) -> f64 {
    let degrees = degrees_of_freedom as f64;
    if degrees_of_freedom < 500 {
        let angle =
            bisect(0.0, FRAC_PI_2, |angle| student_within(angle, degrees_of_freedom) < 1.0 - alpha);
        return degrees.sqrt() * libm::tan(angle);
    }
    // The Cornish-Fisher expansion in 1 / freedom.
    let z = normal(alpha);
    let s = z * z;
    let terms = [
        1.0,
        (s + 1.0) / 4.0,
        ((5.0 * s + 16.0) * s + 3.0) / 96.0,
        (((3.0 * s + 19.0) * s + 17.0) * s - 15.0) / 384.0,
        ((((79.0 * s + 776.0) * s + 1482.0) * s - 1920.0) * s - 945.0) / 92160.0,
    ];
    z * terms.iter().rev().fold(0.0, |sum, term| sum / degrees + term)
}

/// The chance that `|t| < sqrt(freedom) * tan(angle)`: a finite series for whole degrees.
fn student_within(angle: f64, degrees_of_freedom: u64) -> f64 {
    let (sin, cos) = libm::sincos(angle);
    let is_odd = degrees_of_freedom % 2 == 1;
    let (mut sum, mut term) = (0.0, if is_odd { cos } else { 1.0 });
    for power in (2 + degrees_of_freedom % 2..=degrees_of_freedom).step_by(2) {
        sum += term;
        term *= cos * cos * (power - 1) as f64 / power as f64;
    }
    if is_odd { (angle + sin * sum) / FRAC_PI_2 } else { sin * sum }
}

/// Wilson's 95% interval for a rate.
pub fn wilson(hits: u64, runs: u64) -> [f64; 2] {
    let (k, n) = (hits as f64, runs as f64);
    let centre = k + Z * Z / 2.0;
    let half_width = Z * (k * (n - k).max(0.0) / n + Z * Z / 4.0).sqrt();
    let end = |side: f64| (centre + side * half_width) / (n + Z * Z);
    [if hits == 0 { 0.0 } else { end(-1.0) }, if hits == runs { 1.0 } else { end(1.0) }]
}

/// Tango's score interval for a difference of paired rates, from the runs where only one side won.
pub fn tango(gained: u64, lost: u64, runs: u64, alpha: f64) -> [f64; 2] {
    let (z, n) = (normal(alpha), runs as f64);
    let upper_end = |gained: f64, lost: f64| {
        bisect((gained - lost) / n, 1.0, |difference| {
            // The likeliest rate of `lost`, were `difference` the truth, solves a quadratic.
            let b = (2.0 * n - gained + lost) * difference - gained - lost;
            let shift = difference * (1.0 - difference);
            let rate = ((b * b + 8.0 * n * lost * shift).max(0.0).sqrt() - b) / (4.0 * n);
            n * difference - (gained - lost) < z * (n * (2.0 * rate + shift)).max(0.0).sqrt()
        })
    };
    [-upper_end(lost as f64, gained as f64), upper_end(gained as f64, lost as f64)]
}

/// The ranks whose values hold the true median between them at least 95% of the time, whatever
/// the distribution. Very few runs have none.
pub fn median_ranks(runs: u64) -> Option<[u64; 2]> {
    let n = runs as f64;
    let low = ((n + 1.0 - Z * n.sqrt()) / 2.0 - 0.05) as u64;
    (low > 0).then(|| [low, runs + 1 - low])
}
