//! The scores of a scenario whose figures are worked out exactly.

use rayon::prelude::*;

use super::RunContext;
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::sim::engine::Entrant;
use crate::sim::exact::{Budget, is_quick, work_out};
use crate::sim::stats::{Chances, Figure, Forfeit, Score, quoted};
use crate::sim::strategy::Progress;
use crate::study::scenario::Scenario;

impl RunContext<'_> {
    /// Those of a run, and not of a point of a grid, have the chances by day too. There, an entry of a
    /// tournament that has no exact answer forfeits. Any other strategy fails the whole.
    pub fn exact_scores(self, scenario: &Scenario, is_a_run: bool) -> Result<Vec<Score>> {
        self.job(scenario).prepare()?;
        let score = |(entrant, may_fail): (&Entrant, bool)| {
            let score = Score::new(&entrant.label);
            match self.chances(scenario, entrant, is_a_run, Budget::FULL) {
                Ok(chances) => Ok(Score { chances: Some(chances.into()), ..score }),
                Err(error) if may_fail && self.monitor.check().is_ok() => {
                    let forfeit = Forfeit { from_run: 0, reason: text::printable(&error.brief()) };
                    Ok(Score { forfeit: Some(forfeit), ..score })
                }
                Err(error) => Err(without_answer(error, entrant, self)),
            }
        };
        let may_fail = scenario.entries.par_iter().map(|entry| entry.spec.may_fail && is_a_run);
        let all = scenario.entrants.par_iter().zip(may_fail).with_max_len(1);
        let scores: Vec<Result<Score>> = all.map(score).collect();
        self.monitor.finish_runs(scenario.runs * scores.len() as u64);
        self.monitor.solve(0.0)?;
        scores.into_iter().collect()
    }

    /// Those of one `entrant` of `scenario`, whether or not that asks for them.
    pub fn chances(
        self,
        scenario: &Scenario,
        entrant: &Entrant,
        by_day: bool,
        budget: Budget,
    ) -> Result<Chances> {
        let progress = Progress { path: self.path, report: &|done| self.monitor.solve(done) };
        let drawdown = scenario.is_exact && scenario.rank_by == Some(Figure::MeanDrawdown);
        work_out(
            scenario.question(entrant),
            &*entrant.strategy,
            [drawdown, by_day],
            budget,
            progress,
        )
    }

    /// Whether a look at so many of its `states` shows that all take at most about a second.
    pub fn is_quick(self, scenario: &Scenario, entrant: &Entrant, states: usize) -> bool {
        let progress = Progress { path: self.path, report: &|_| Ok(()) };
        is_quick(scenario.question(entrant), &*entrant.strategy, states, progress)
    }
}

fn without_answer(error: Error, entrant: &Entrant, context: RunContext) -> Error {
    match context.monitor.check() {
        Ok(()) => error.within(format_args!("{} has no exact answer", quoted(&entrant.label))),
        Err(_) => error,
    }
}
