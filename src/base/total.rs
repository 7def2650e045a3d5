//! [`Total`]: a sum in floating point that keeps its digits over any number of terms.

/// Neumaier's method: what each addition rounds away is added up apart.
#[derive(Clone, Copy, Debug, Default)]
pub struct Total {
    sum: f64,
    lost: f64,
}

impl Total {
    pub fn of(terms: impl IntoIterator<Item = f64>) -> f64 {
        let mut total = Self::default();
        terms.into_iter().for_each(|term| total.add(term));
        total.value()
    }

    #[inline]
    pub fn add(&mut self, term: f64) {
        let sum = self.sum + term;
        let (large, small) =
            if self.sum.abs() >= term.abs() { (self.sum, term) } else { (term, self.sum) };
        self.lost += (large - sum) + small;
        self.sum = sum;
    }

    pub fn value(&self) -> f64 {
        self.sum + self.lost
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn small_terms_are_not_lost_beside_large_ones() {
        assert_eq!(Total::of([1.0, 1e100, 1.0, -1e100]), 2.0);
        assert_eq!(Total::of(std::iter::repeat_n(0.1, 1_000_000)), 100_000.0);
    }
}
