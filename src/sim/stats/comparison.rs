//! Whether a strategy differs from the baseline by more than luck explains.

use num_traits::Signed;

use super::interval::{self, Estimate};
use super::{Figure, Paired, Row};
use crate::base::money::{Currency, whole};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Better,
    Worse,
    Undecided,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        ["better", "worse", "undecided"][self as usize]
    }
}

/// A strategy's figure less the baseline's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    pub figure: Figure,
    pub estimate: Estimate,
    /// False where a few runs decide the figure, which leaves the verdict undecided.
    pub reliable: bool,
    /// `None` where there is no luck to allow for.
    pub verdict: Option<Verdict>,
}

impl Difference {
    fn new(figure: Figure, estimate: Estimate, reliable: bool, has_luck: bool) -> Self {
        let verdict = has_luck.then(|| match &estimate.interval {
            Some([low, _]) if reliable && low.is_positive() => Verdict::Better,
            Some([_, high]) if reliable && high.is_negative() => Verdict::Worse,
            _ => Verdict::Undecided,
        });
        let reliable = reliable || !has_luck;
        Self { figure, estimate: estimate.given_luck(has_luck), reliable, verdict }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Comparison {
    pub strategy: String,
    pub baseline: String,
    pub win_rate: Difference,
    pub mean_final: Difference,
}

impl Comparison {
    /// `None` if the two never met the same luck. Each interval misses with the chance `alpha`.
    pub(super) fn new(
        own: &Row,
        baseline: &Row,
        paired: &Paired,
        currency: Currency,
        alpha: f64,
    ) -> Option<Self> {
        let gain = paired.gains.moments.mean(alpha)?.over(currency.per_dollar());
        let (gained, lost) = (paired.only_own_won, paired.only_baseline_won);
        let runs = paired.gains.moments.count;
        let wins = Estimate {
            value: (whole(gained) - whole(lost)) / whole(runs),
            interval: Some(interval::tango(gained, lost, runs, alpha).map(interval::exactly)),
        };
        let has_luck = own.has_luck || baseline.has_luck;
        let reliable = own.mean_reliable && baseline.mean_reliable && paired.gains.is_reliable();
        Some(Self {
            strategy: own.label.clone(),
            baseline: baseline.label.clone(),
            win_rate: Difference::new(Figure::WinRate, wins, true, has_luck),
            mean_final: Difference::new(Figure::MeanFinal, gain, reliable, has_luck),
        })
    }

    pub fn differences(&self) -> [&Difference; 2] {
        [&self.win_rate, &self.mean_final]
    }
}
