//! The figures of one strategy.

use num_bigint::BigInt;

use super::figure::Figures;
use super::measure::Runs;
use super::{Context, Figure, Score, rank, sketch};
use crate::base::money::{Amount, Fraction};
use crate::sim::game::{End, Outcome};

/// A run that is worth replaying.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NotableRun {
    pub run: u64,
    pub final_worth: Fraction,
}

/// A line of the summary. It reads as its [`Figures`] too, as in `row.win_rate`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Row {
    pub label: String,
    pub runs: u64,
    pub won: u64,
    pub lost: u64,
    pub tied: u64,
    pub ruined: u64,
    pub at_ceiling: u64,
    /// False where nothing was left to chance and all runs are alike, or where the runs overlap.
    /// There are then no intervals.
    pub has_luck: bool,
    figures: Figures,
    pub mean_reliable: bool,
    /// See [`Runs::disaster`].
    pub(super) disaster: Fraction,
    pub total_days: BigInt,
    pub corrected: BigInt,
    pub best: NotableRun,
    /// The run that ended with the median.
    pub typical: NotableRun,
    pub worst: NotableRun,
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
    /// All that `figure` may truly be, if a claim can rest on it.
    pub fn bounds(&self, figure: Figure) -> Option<&[Fraction; 2]> {
        self.get(figure)?.bounds.as_ref()
    }

    /// Whether the mean is unreliable, and the size of the sample is to blame.
    pub fn has_too_few_runs(&self) -> bool {
        !self.mean_reliable && self.runs < SMALL_SAMPLE
    }

    pub fn has_heavy_tail(&self) -> bool {
        !self.mean_reliable && self.runs >= SMALL_SAMPLE
    }

    /// `None` without runs.
    pub fn new(score: &Score, context: &Context) -> Option<Self> {
        let luck = context.game_has_luck || context.strategies_have_luck;
        let tally = Some(&score.tally).filter(|tally| tally.runs() > 0)?;
        let has_luck = (luck || !tally.is_all_alike()) && !context.runs_overlap();
        let buckets = tally.finals.sketch.buckets();
        let [won, lost, tied] = Outcome::ALL.map(|outcome| tally.with_outcome(outcome));
        let (runs, ruined) = (tally.runs(), tally.with_end(End::Ruin));
        let typical = sketch::at_rank(&buckets, rank(50, runs))?;
        let all = Runs { tally, context, buckets, has_luck, won, lost, ruined };
        let figures = Figures::new(&all)?;
        let notable = |run: u64, worth: &Amount| NotableRun {
            run,
            final_worth: context.currency.dollars(worth),
        };
        Some(Self {
            label: score.label.clone(),
            runs,
            won,
            lost,
            tied,
            ruined,
            at_ceiling: tally.with_end(End::Ceiling),
            has_luck,
            mean_reliable: figures.mean_final.is_trusted,
            disaster: all.disaster(),
            figures,
            total_days: tally.days.total(),
            corrected: tally.corrected.total(),
            best: tally.finals.sample.highest().map(|(run, worth)| notable(*run, worth))?,
            typical: notable(typical.run, &typical.value),
            worst: tally.finals.sample.lowest().map(|(run, worth)| notable(*run, worth))?,
        })
    }
}
