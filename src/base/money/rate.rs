//! Whole cents times an exact fraction, rounded down, in a form that vectorises.

use num_traits::ToPrimitive;

use super::Fraction;
use crate::base::lanes::Cpu;

#[derive(Clone, Copy, Debug)]
pub struct Rate {
    numerator: i64,
    denominator: i64,
    pub ratio: f64,
}

impl Rate {
    /// `None` if the fraction takes more than about 18 digits to write.
    pub fn new(fraction: &Fraction) -> Option<Self> {
        let (numerator, denominator) = (fraction.numer().to_i64()?, fraction.denom().to_i64()?);
        Some(Self { numerator, denominator, ratio: super::to_f64(fraction) })
    }

    pub fn fraction(self) -> Fraction {
        Fraction::new(self.numerator.into(), self.denominator.into())
    }

    pub fn is_whole(self) -> bool {
        self.denominator == 1
    }

    /// `floor(cents * self)` by integer arithmetic.
    pub fn of(self, cents: f64) -> f64 {
        (i128::from(cents as i64) * i128::from(self.numerator)).div_euclid(self.denominator.into())
            as f64
    }
}

/// Does [`Rate::of`] in `f64` for a set of rates, exactly while the cents are few enough.
///
/// A true product is a multiple of `1 / denominator`. Adding half of the smallest such step puts
/// it clear of every whole number by more than `f64` errs, so the floor comes out right.
#[derive(Clone, Copy, Debug)]
pub struct QuickRates {
    nudge: f64,
    pub exact_up_to: f64,
}

impl QuickRates {
    pub fn new(rates: impl IntoIterator<Item = Rate>) -> Self {
        let widen = |(steps, ratio): (f64, f64), rate: Rate| {
            (steps.max(rate.denominator as f64), ratio.max(rate.ratio.abs()))
        };
        let (steps, ratio) = rates.into_iter().fold((1.0, 1.0), widen);
        Self { nudge: 0.5 / steps, exact_up_to: ((1u64 << 50) as f64 / (steps * ratio)).floor() }
    }

    /// `ratio` is that of one of the rates, or -1.
    #[inline(always)]
    pub fn of(self, cpu: Cpu, cents: f64, ratio: f64) -> f64 {
        cpu.floor(cpu.loose_mul_add(cents, ratio, self.nudge))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::base::lanes::VectorPath;

    fn rate(numerator: i64, denominator: i64) -> Rate {
        Rate::new(&Fraction::new(numerator.into(), denominator.into())).unwrap()
    }

    #[test]
    fn products_round_as_integers_do() {
        assert_eq!(rate(35, 100).of(180.0), 63.0);
        assert_eq!(QuickRates::new([rate(35, 100)]).of(Cpu::PORTABLE, 180.0, 0.35), 63.0);
        assert_eq!(rate(-1, 2).of(5.0), -3.0);
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(20_000))]
        #[test]
        fn the_quick_product_is_exact_up_to_its_bound(
            numerator in -3000..3000i64, denominator in 1..3000i64, below in 0..6000u32, halvings in prop_oneof![Just(0), 0..40],
        ) {
            let rate = rate(numerator, denominator);
            let quick = QuickRates::new([rate]);
            let top = ((quick.exact_up_to as i64 >> halvings) - i64::from(below)).max(0);
            for cents in [top, top - top % denominator].map(|cents| cents as f64) {
                for path in VectorPath::available() {
                    prop_assert_eq!(path.run(|cpu| quick.of(cpu, cents, rate.ratio)), rate.of(cents));
                }
            }
        }
    }
}
