//! [`ExactOffer`]: whether a sampled run could have been exact, found by trying with a small budget.

use super::leaders::MOST_DRAWN;
use crate::base::lanes::VectorPath;
use crate::base::money::Fraction;
use crate::sim::engine::Monitor;
use crate::sim::exact::Budget;
use crate::sim::stats::{Claims, Row, Score, Summary};
use crate::study::experiment::RunContext;
use crate::study::scenario::Scenario;

/// Runs that end with more different worths than this, or than a share of them, have too many states.
const MOST_FINALS: usize = 2500;
const FEWEST_RUNS_A_FINAL: u64 = 2;

#[derive(Default)]
pub struct ExactOffer {
    /// Whether every strategy has a quick exact answer.
    pub is_quick: bool,
    /// The labels of those whose sampled mean is unreliable, each with its exact mean in dollars.
    pub means: Vec<(String, Fraction)>,
}

impl ExactOffer {
    pub(super) fn new(scenario: &Scenario, summary: &Summary, scores: &[Score]) -> Self {
        let is_whole = scores.len() == scenario.entrants.len() && summary.runs == scenario.runs;
        if !is_whole
            || !summary.has_luck()
            || scores.len() > MOST_DRAWN
            || scenario.game.rows().is_some()
        {
            return Self::default();
        }
        let context = RunContext { path: VectorPath::fastest(), monitor: &Monitor::default() };
        let has_few_finals = |score: &Score| {
            let finals = score.tally.spread(None).map_or(0, |finals| finals.sketch.size());
            finals <= MOST_FINALS
                && (finals < 100 || finals as u64 * FEWEST_RUNS_A_FINAL <= summary.runs)
        };
        let mut offer = Self { is_quick: scores.iter().all(has_few_finals), means: Vec::new() };
        for ((entrant, row), score) in scenario.entrants.iter().zip(&summary.rows).zip(scores) {
            // A mean that may be far off is worth a second. A hint alone must cost next to nothing.
            let is_doubted = !row.mean_reliable && has_few_finals(score);
            if !(offer.is_quick || is_doubted) {
                continue;
            }
            if !is_doubted {
                offer.is_quick = context.is_quick(scenario, entrant);
                continue;
            }
            let chances = context.chances(scenario, entrant, false, Budget::QUICK).ok();
            offer.is_quick &= chances.is_some();
            let exact = Score { chances: chances.map(Into::into), ..Score::new(&row.label) };
            let exact = Row::new(&exact, &summary.context, Claims::among(1));
            offer
                .means
                .extend(exact.map(|exact| (exact.label.clone(), exact.mean_final.value.clone())));
        }
        offer
    }
}
