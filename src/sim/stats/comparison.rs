//! How a strategy differs from the baseline on the same luck.

use num_traits::Signed;

use super::interval::{self, Estimate};
use super::paired::Discordant;
use super::sum::Moments;
use super::{Claims, Figure, Paired, Row, Verdict};
use crate::base::money::{Currency, Fraction, minus, plus, whole};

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

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Comparison {
    pub strategy: String,
    pub baseline: String,
    pub win_rate: Difference,
    pub mean_final: Difference,
    /// Those of ruin and drawdown, which are told where the strategies are ranked by them.
    others: Vec<Difference>,
}

impl Comparison {
    /// `None` if the two never met the same luck. `rivals` are all that meet the baseline.
    pub(super) fn new(
        own: &Row,
        baseline: &Row,
        paired: &Paired,
        currency: Currency,
        rivals: Claims,
    ) -> Option<Self> {
        if own.exact.is_some() {
            return Self::exact(own, baseline);
        }
        let runs = paired.gains.moments.count;
        let pair = Pair { own, baseline, runs, currency, rivals };
        let gain_allowance = |alpha| {
            let [[own_fall, own_rise], [fall, rise]] =
                [own, baseline].map(|row| row.unseen.allowance(alpha));
            [plus(&own_fall, &rise), plus(&own_rise, &fall)]
        };
        // A loss that no run met would be a drawdown too.
        let drawdown_allowance =
            |alpha| [baseline, own].map(|row| row.unseen.allowance(alpha)[0].clone());
        let is_light = paired.gains.is_reliable();
        let mean_final =
            pair.amount(Figure::MeanFinal, &paired.gains.moments, is_light, gain_allowance)?;
        let mut others = Vec::new();
        if paired.is_complete() {
            others.push(pair.rate(Figure::RuinRate, paired.ruin()));
            let Discordant { own: failed, baseline: lasted } = paired.ruin();
            let success =
                || pair.rate(Figure::SuccessRate, Discordant { own: lasted, baseline: failed });
            others.extend(
                (own.success_rate.is_some() && baseline.success_rate.is_some()).then(success),
            );
            others.extend(pair.amount(
                Figure::MeanDrawdown,
                &paired.drawdowns,
                true,
                drawdown_allowance,
            ));
        }
        Some(Self {
            strategy: own.label.clone(),
            baseline: baseline.label.clone(),
            win_rate: pair.rate(Figure::WinRate, paired.wins()),
            mean_final,
            others,
        })
    }

    fn exact(own: &Row, baseline: &Row) -> Option<Self> {
        let difference = |figure: Figure| {
            let estimate = Estimate::bare(&own.get(figure)?.value - &baseline.get(figure)?.value);
            Some(Difference { figure, estimate, reliable: true, verdict: None })
        };
        Some(Self {
            strategy: own.label.clone(),
            baseline: baseline.label.clone(),
            win_rate: difference(Figure::WinRate)?,
            mean_final: difference(Figure::MeanFinal)?,
            others: [Figure::RuinRate, Figure::MeanDrawdown]
                .into_iter()
                .filter_map(difference)
                .collect(),
        })
    }

    /// The difference in `figure`, if that is paired.
    pub fn of(&self, figure: Figure) -> Option<&Difference> {
        let mut all = [&self.win_rate, &self.mean_final].into_iter().chain(&self.others);
        all.find(|difference| difference.figure == figure)
    }

    /// Those in the win rate and in the mean, and then any other in the figure that is `ranked_by`.
    pub fn differences(&self, ranked_by: Option<Figure>) -> Vec<&Difference> {
        let ranked = self
            .others
            .iter()
            .filter(|other| other.figure == ranked_by.unwrap_or(Figure::SuccessRate));
        [&self.win_rate, &self.mean_final].into_iter().chain(ranked).collect()
    }
}

/// Two strategies on the same luck.
struct Pair<'a> {
    own: &'a Row,
    baseline: &'a Row,
    runs: u64,
    currency: Currency,
    rivals: Claims,
}

impl Pair<'_> {
    fn rate(&self, figure: Figure, Discordant { own, baseline }: Discordant) -> Difference {
        let interval =
            |alpha| Some(interval::tango(own, baseline, self.runs, alpha).map(interval::exactly));
        let value = (whole(own) - whole(baseline)) / whole(self.runs);
        let estimate = Estimate { value, interval: interval(self.rivals.alpha()) };
        self.difference(figure, estimate, true, interval)
    }

    /// `allowance` gives how far runs that were missed may lower and raise the difference.
    fn amount(
        &self,
        figure: Figure,
        differences: &Moments,
        has_light_tail: bool,
        allowance: impl Fn(f64) -> [Fraction; 2],
    ) -> Option<Difference> {
        let mean = |alpha| Some(differences.mean(alpha)?.over(self.currency.per_dollar()));
        let (alpha, estimate) = (self.rivals.alpha(), mean(self.rivals.alpha())?);
        let is_undone_by_one_run = estimate.interval.as_ref().is_some_and(|[low, high]| {
            let [below, above] = allowance(alpha);
            low.is_positive() && estimate.value <= below
                || high.is_negative() && -&estimate.value <= above
        });
        let reliable = self.own.mean_reliable
            && self.baseline.mean_reliable
            && has_light_tail
            && !is_undone_by_one_run;
        let bounds = |alpha| {
            let ([low, high], [below, above]) = (mean(alpha)?.interval?, allowance(alpha));
            reliable.then(|| [minus(&low, &below), plus(&high, &above)])
        };
        Some(self.difference(figure, estimate, reliable, bounds))
    }

    fn difference(
        &self,
        figure: Figure,
        estimate: Estimate,
        reliable: bool,
        bounds: impl Fn(f64) -> Option<[Fraction; 2]>,
    ) -> Difference {
        let has_luck = self.own.has_luck || self.baseline.has_luck;
        Difference {
            figure,
            estimate: estimate.given_luck(has_luck),
            reliable: reliable || !has_luck,
            verdict: has_luck.then(|| self.rivals.on_difference(figure, bounds)),
        }
    }
}
