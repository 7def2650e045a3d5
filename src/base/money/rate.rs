//! Whole cents times an exact fraction, rounded down.

use num_traits::ToPrimitive;

use super::Fraction;

/// A fraction in machine integers, with the nearest float as its `ratio`.
#[derive(Clone, Copy, Debug)]
pub struct Rate {
    pub numerator: i64,
    pub denominator: i64,
    pub ratio: f64,
}

impl Rate {
    /// `None` if the fraction takes more than about 18 digits to write.
    pub fn new(fraction: &Fraction) -> Option<Self> {
        let (numerator, denominator) = (fraction.numer().to_i64()?, fraction.denom().to_i64()?);
        Some(Self { numerator, denominator, ratio: super::to_f64(fraction) })
    }

    pub fn fraction(self) -> Fraction {
        super::ratio(self.numerator.into(), self.denominator)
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

#[cfg(test)]
mod tests {
    use super::*;

    fn rate(numerator: i64, denominator: i64) -> Rate {
        Rate::new(&Fraction::new(numerator.into(), denominator.into())).unwrap()
    }

    #[test]
    fn products_round_as_integers_do() {
        assert_eq!(rate(35, 100).of(180.0), 63.0);
        assert_eq!(rate(-1, 2).of(5.0), -3.0);
    }
}
