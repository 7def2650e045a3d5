//! Whether the luck in a ledger fits the stated chances: an exact binomial test of each count.

use crate::base::text;
use crate::games::referee::LuckCount;

/// How often honest luck is called into question. A class of 30 then meets it once in 33 years.
const FALSE_ALARMS: f64 = 0.001;
/// With fewer tries, or fewer hits or misses to expect, passing the test says next to nothing.
const FEWEST_TRIES: u64 = 100;
const FEWEST_EXPECTED: f64 = 5.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fit {
    Fits,
    Misfit,
    Untested,
}

pub struct LuckVerdict {
    pub fit: Fit,
    pub reason: String,
}

impl LuckVerdict {
    /// `None` if nothing was left to chance, or nothing whose chance is stated.
    pub fn of(counts: &[LuckCount]) -> Option<Self> {
        let is_telling = |count: &&LuckCount| {
            let rarer = count.expected.min(count.tries as f64 - count.expected);
            count.tries >= FEWEST_TRIES && rarer >= FEWEST_EXPECTED
        };
        let p = |count: &&LuckCount| {
            p_value(count.hits, count.tries, count.expected / count.tries as f64)
        };
        let oddest = counts.iter().min_by(|a, b| p(a).total_cmp(&p(b)))?;
        let (fit, shown) = match counts.iter().filter(is_telling).max_by_key(|count| count.tries) {
            _ if p(&oddest) * (counts.len() as f64) < FALSE_ALARMS => (Fit::Misfit, oddest),
            Some(largest) => (Fit::Fits, largest),
            None => (Fit::Untested, counts.iter().max_by_key(|count| count.tries)?),
        };
        let percent = |times: f64| format!("{:.1}%", 100.0 * times / shown.tries as f64);
        let reason = format!(
            "{} {} of {} ({}), at a chance of {}",
            shown.what,
            text::grouped(shown.hits),
            text::counted(shown.tries, "time"),
            percent(shown.hits as f64),
            percent(shown.expected)
        );
        Some(Self { fit, reason })
    }
}

/// Twice the chance of `hits`, or of a count still farther from the mean on that side.
fn p_value(hits: u64, tries: u64, chance: f64) -> f64 {
    let (n, is_high) = (tries as f64, hits as f64 > chance * tries as f64);
    let (k, p) = if is_high { (n - hits as f64, 1.0 - chance) } else { (hits as f64, chance) };
    let ways = libm::lgamma(n + 1.0) - libm::lgamma(k + 1.0) - libm::lgamma(n - k + 1.0);
    let mut term = libm::exp(ways + k * libm::log(p) + (n - k) * libm::log1p(-p));
    let (mut tail, mut k) = (term, k);
    while k > 0.0 && term > tail * 1e-12 {
        term *= k * (1.0 - p) / ((n - k + 1.0) * p);
        (tail, k) = (tail + term, k - 1.0);
    }
    (2.0 * tail).min(1.0)
}

#[cfg(test)]
mod tests {
    use statrs::distribution::{Binomial, DiscreteCDF};

    use super::*;

    #[test]
    fn the_tails_are_those_of_the_binomial() {
        for (hits, tries, chance) in
            [(750, 1000, 0.66), (0, 20, 0.3), (20, 20, 0.9), (4890, 100_000, 0.05)]
        {
            let binomial = Binomial::new(chance, tries).unwrap();
            let above = if hits == 0 { 1.0 } else { binomial.sf(hits - 1) };
            let expected = 2.0 * binomial.cdf(hits).min(above);
            assert!((p_value(hits, tries, chance) / expected - 1.0).abs() < 1e-6, "{hits}");
        }
    }
}
