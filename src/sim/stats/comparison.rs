//! Whether a strategy differs from the baseline by more than luck explains.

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

    /// Whether all that `own` may truly be is better than all that `rival` may, or worse. Every
    /// claim of a lead or an edge is decided here. Each side runs from low to high.
    pub fn of<T: PartialOrd>(figure: Figure, own: Option<&[T; 2]>, rival: Option<&[T; 2]>) -> Self {
        let Some((own, rival)) = own.zip(rival) else { return Self::Undecided };
        match (own[0] > rival[1], own[1] < rival[0]) {
            (false, false) => Self::Undecided,
            (is_higher, _) if is_higher == figure.higher_is_better() => Self::Better,
            _ => Self::Worse,
        }
    }

    /// The same, told from the rival's side.
    pub(super) fn reversed(self) -> Self {
        [Self::Worse, Self::Better, Self::Undecided][self as usize]
    }
}

/// A strategy's figure less the baseline's.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    pub figure: Figure,
    pub estimate: Estimate,
    /// False where a few runs decide the figure, seen or not, which leaves the verdict undecided.
    pub reliable: bool,
    /// `None` where there is no luck to allow for.
    pub verdict: Option<Verdict>,
}

impl Difference {
    fn new(figure: Figure, estimate: Estimate, reliable: bool, has_luck: bool) -> Self {
        let bounds = estimate.interval.as_ref().filter(|_| reliable);
        let verdict = has_luck.then(|| Verdict::of(figure, bounds, Some(&[0, 0].map(whole))));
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
        // A lead that an unseen disaster would undo rests on too few runs.
        let unseen = |row: &Row| &row.disaster * interval::unseen(alpha);
        let is_fragile = gain.interval.as_ref().is_some_and(|[low, high]| {
            *low > whole(0) && *low <= unseen(own) || *high < whole(0) && -high <= unseen(baseline)
        });
        let reliable = own.mean_reliable
            && baseline.mean_reliable
            && paired.gains.is_reliable()
            && !is_fragile;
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
