//! [`ExactOffer`]: whether a sampled run could have been exact, found by trying with a small budget.

use std::cmp::Reverse;

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use rayon::prelude::*;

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
/// A hint must cost little beside the runs: it looks at a state for so many days played, within limits.
const DAYS_A_STATE: u64 = 200;
const STATES_LOOKED_AT: [u64; 2] = [8000, 500_000];
const STATES_OF_A_LOOK: usize = 100_000;
const MANY_RUNS: u64 = 10_000;

#[derive(Default)]
pub struct ExactOffer {
    /// Whether every strategy has a quick exact answer.
    pub is_quick: bool,
    /// The labels of those whose sampled mean is unreliable, each with its exact mean in dollars.
    pub means: Vec<(String, Fraction)>,
}

impl ExactOffer {
    pub(super) fn new(scenario: &Scenario, summary: &Summary, scores: &[Score]) -> Self {
        if scores.len() != scenario.entrants.len()
            || !summary.has_luck()
            || scores.len() > MOST_DRAWN
            || scenario.game.rows().is_some()
        {
            return Self::default();
        }
        let context = RunContext { path: VectorPath::fastest(), monitor: &Monitor::default() };
        let finals = |place: usize| {
            scores[place].tally.spread(None).map_or(0, |finals| finals.sketch.size())
        };
        let has_few_finals = |&place: &usize| {
            let finals = finals(place);
            finals <= MOST_FINALS
                && (finals < 100 || finals as u64 * FEWEST_RUNS_A_FINAL <= summary.runs)
        };
        let (doubted, mut others): (Vec<usize>, Vec<usize>) =
            (0..scores.len()).partition(|&place| !summary.rows[place].mean_reliable);

        // A mean that may be far off is worth a second, unless the runs were only a quick look.
        let budget = if summary.runs >= MANY_RUNS {
            Budget::QUICK
        } else {
            Budget::for_states(STATES_OF_A_LOOK)
        };
        let mean = |&place: &usize| {
            let entrant = Some(&scenario.entrants[place]).filter(|_| has_few_finals(&place))?;
            let chances = context.chances(scenario, entrant, false, budget).ok()?;
            let score = Score { chances: Some(chances.into()), ..Score::new(&entrant.label) };
            let row = Row::new(&score, &summary.context, Claims::among(1))?;
            Some((score.label, row.mean_final.value.clone()))
        };
        let means: Vec<_> = doubted.par_iter().filter_map(mean).collect();
        // The likeliest to have too many states comes first.
        others.sort_by_key(|&place| Reverse(finals(place)));
        let days = summary.rows.iter().map(|row| &row.total_days).sum::<BigInt>().to_u64();
        let [fewest, most] = STATES_LOOKED_AT;
        let states = days.map_or(most, |days| (days / DAYS_A_STATE).clamp(fewest, most)) as usize;
        let is_quick = means.len() == doubted.len()
            && others.iter().all(has_few_finals)
            && others
                .iter()
                .all(|&place| context.is_quick(scenario, &scenario.entrants[place], states));
        Self { is_quick, means }
    }
}
