//! [`Row`]: the figures of one strategy, and the order in which a [`Figure`] puts two rows.

use std::cmp::Ordering;

use num_bigint::BigInt;

use super::figures::Figures;
use super::measure::Runs;
use super::tally::Tally;
use super::unseen::Unseen;
use super::{
    Claims, Context, Estimate, Figure, Grounds, OnAverage, Score, rank, sketch, trusted_digits,
};
use crate::base::money::{Amount, Fraction, compare, ratio, whole};
use crate::sim::game::{End, Expected, Outcome, OwnFigure, OwnValues};

/// A run that is worth replaying.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NotableRun {
    pub run: u64,
    pub final_worth: Fraction,
}

/// A line of the summary. It reads as its [`Figures`] too, as in `row.win_rate`.
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub label: String,
    pub runs: u64,
    pub won: u64,
    pub lost: u64,
    pub tied: u64,
    pub ruined: u64,
    pub at_ceiling: u64,
    /// The most days of a run, if that is known, and the runs that it stopped.
    pub day_limit: Option<u32>,
    pub at_day_limit: u64,
    /// Those of them that were short of a target.
    pub unfinished: u64,
    /// False where nothing was left to chance and all runs are alike, or where the runs overlap.
    /// There are then no intervals.
    pub has_luck: bool,
    pub(super) figures: Figures,
    pub mean_reliable: bool,
    pub on_average: OnAverage,
    pub grounds: Grounds,
    /// What the rules say that its play gains.
    pub expected: Option<Expected>,
    /// Whether a run may end with a stake on the table.
    pub may_ride: bool,
    /// All gains over all stakes.
    pub yield_on_stakes: Option<Estimate>,
    pub(super) unseen: Unseen,
    pub total_days: BigInt,
    pub corrected: BigInt,
    pub best: NotableRun,
    /// The run that ended with the median.
    pub typical: NotableRun,
    /// The run that was ruined first, or else the one that ended lowest.
    pub worst: NotableRun,
    /// The day of that ruin.
    pub first_ruin: Option<u32>,
    /// If its figures are exact. It has then played no runs, and all its counts are 0.
    pub exact: Option<Box<Exact>>,
}

/// What an exact row has in place of counts.
#[derive(Clone, Debug, PartialEq)]
pub struct Exact {
    pub states: u64,
    /// The chances that the day limit stops a run, that the ceiling does, and that nothing ever does.
    pub at_day_limit: f64,
    pub at_ceiling: f64,
    pub endless: f64,
    /// The share of all days on which an order is changed.
    pub corrected: f64,
    /// Whether a run that the day limit stops is short of a target.
    pub has_goal: bool,
}

impl std::ops::Deref for Row {
    type Target = Figures;

    fn deref(&self) -> &Figures {
        &self.figures
    }
}

/// Below this, a few runs can outweigh the rest even where the tail is light.
const SMALL_SAMPLE: u64 = 1000;

impl Row {
    /// Whether one run tells all that there is to tell of the `tally` that it was made from.
    pub fn is_one_run(&self, tally: &Tally) -> bool {
        self.runs == 1 || !self.has_luck && self.exact.is_none() && tally.is_all_alike()
    }

    /// The share of its runs that the day limit stops.
    pub fn stopped(&self) -> Fraction {
        match &self.exact {
            Some(exact) => trusted_digits(exact.at_day_limit),
            None => ratio(self.at_day_limit.into(), self.runs),
        }
    }

    /// Whether any of those are short of a target.
    pub fn has_unfinished(&self) -> bool {
        self.unfinished > 0
            || self.exact.as_ref().is_some_and(|exact| exact.has_goal && exact.at_day_limit > 0.0)
    }

    pub fn meets_ceiling(&self) -> bool {
        self.at_ceiling > 0 || self.exact.as_ref().is_some_and(|exact| exact.at_ceiling > 0.0)
    }

    /// Whether it has staked anything. Play without end is taken to.
    pub fn stakes(&self) -> bool {
        self.mean_staked.as_ref().is_none_or(|staked| staked.value > whole(0))
    }

    /// Whether all its runs end with the same worth.
    pub fn ends_alike(&self) -> bool {
        self.min_final.value == self.max_final.value
    }

    /// The same row under another name.
    pub fn labelled(self, label: String) -> Self {
        Self { label, ..self }
    }

    /// All that `figure` may truly be, if a claim can rest on it.
    pub fn bounds(&self, figure: Figure) -> Option<[&Fraction; 2]> {
        self.get(figure)?.bounds()
    }

    /// Whether the mean is unreliable, and the size of the sample is to blame.
    pub fn has_too_few_runs(&self) -> bool {
        !self.mean_reliable && self.runs < SMALL_SAMPLE
    }

    /// `None` without runs. What it does on average is one of `claims`.
    pub fn new(score: &Score, context: &Context, claims: Claims) -> Option<Self> {
        if let Some(chances) = &score.chances {
            return Self::exact(&score.label, chances, context);
        }
        let (tally, contender) = (&score.tally, context.contender(&score.label));
        let all = Runs::new(tally, context, contender)?;
        let (runs, at_day_limit) = (tally.runs(), tally.with_end(End::Days));
        // With inflation, the best, the worst and the typical run are so in the first day's money.
        let real =
            context.has_inflation.then(|| context.spread_of_plan(tally, OwnFigure::REAL_FINAL));
        let (finals, real) = (real.flatten().unwrap_or(&tally.finals), real.flatten());
        let real_buckets = real.map(|real| real.sketch.buckets());
        let buckets = real_buckets.as_ref().unwrap_or(&all.buckets);
        let typical = sketch::at_rank(buckets, rank(50, finals.sample.moments.count))?;
        let figures = Figures::new(&all)?;
        let (on_average, grounds) = claims.on_average(&all);
        let notable = |run: u64, worth: &Amount| NotableRun {
            run,
            final_worth: match real {
                Some(_) => ratio(worth.to_big(), OwnValues::SCALE),
                None => context.currency.dollars(worth),
            },
        };
        Some(Self {
            label: score.label.clone(),
            runs,
            won: all.won,
            lost: all.lost,
            tied: tally.with_outcome(Outcome::Tied),
            ruined: all.ruined,
            at_ceiling: tally.with_end(End::Ceiling),
            day_limit: contender.day_limit,
            at_day_limit,
            unfinished: if context.has_goal { at_day_limit } else { 0 },
            has_luck: all.has_luck,
            mean_reliable: figures.mean_final.is_trusted,
            on_average,
            grounds,
            expected: contender.prospects.expected,
            may_ride: contender.prospects.riding > 0.0,
            yield_on_stakes: all.yield_on_stakes(),
            unseen: all.unseen.clone(),
            figures,
            total_days: tally.days.total(),
            corrected: tally.corrected.total(),
            best: finals.sample.highest().map(|(run, worth)| notable(*run, worth))?,
            typical: notable(typical.run, &typical.value),
            worst: match tally.first_ruin() {
                Some((_, worth, run)) => {
                    NotableRun { run: *run, final_worth: context.currency.dollars(worth) }
                }
                None => finals.sample.lowest().map(|(run, worth)| notable(*run, worth))?,
            },
            first_ruin: tally.first_ruin().map(|ruin| ruin.0),
            exact: None,
        })
    }

    /// A bound in dollars below the mean final worth that holds whatever its tail, as one of
    /// `claims`. It is too slow to be a figure of every row.
    pub fn least_mean(score: &Score, context: &Context, claims: Claims) -> Option<Fraction> {
        let runs = Runs::new(&score.tally, context, context.contender(&score.label))?;
        Some(claims.least_mean(&runs) / whole(context.currency.per_dollar()))
    }
}

impl Figure {
    /// The figure of `row` with its interval, if it can be computed.
    pub fn of(self, row: &Row) -> Option<Estimate> {
        let measure = row.get(self)?;
        Some(Estimate { value: measure.value.clone(), interval: measure.interval().cloned() })
    }

    /// `Less` if `a` is the better. A row without the figure comes last. Quantiles whose buckets
    /// overlap are equal, so this is no order to sort by: see [`super::Summary::ranked`].
    pub fn best_first(self, a: &Row, b: &Row) -> Ordering {
        match (a.get(self), b.get(self)) {
            (Some(a), Some(b)) if a.is_level_with(b) => Ordering::Equal,
            (Some(a), Some(b)) if self.higher_is_better() => compare(&b.value, &a.value),
            (Some(a), Some(b)) => compare(&a.value, &b.value),
            (a, b) => a.is_none().cmp(&b.is_none()),
        }
    }

    /// Like [`Self::best_first`], with other figures to break ties. Where there is a target, they
    /// favour reaching it.
    pub fn ranking(self, a: &Row, b: &Row, has_target: bool) -> Ordering {
        use Figure::{MeanDaysToWin, MeanFinal, MedianFinal, RuinRate, WinRate};
        // A plan of spending is judged by what it pays, and not by what it leaves.
        let own = |name: &str| a.named(name).unwrap_or(self);
        let order: &[Self] = match has_target {
            _ if self == Self::SuccessRate => {
                &[self, own("p05_lowest_income"), own("median_lowest_income"), own("median_income")]
            }
            true => &[self, WinRate, MeanDaysToWin, MedianFinal, MeanFinal, RuinRate],
            false => &[self, MedianFinal, MeanFinal, WinRate, RuinRate],
        };
        let mut orderings = order.iter().map(|figure| figure.best_first(a, b));
        orderings.find(|ordering| ordering.is_ne()).unwrap_or(Ordering::Equal)
    }
}
