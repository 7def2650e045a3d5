//! The best strategies of a summary, each ready to be played again for what a score does not keep.

use crate::base::error::Result;
use crate::base::lanes::VectorPath;
use crate::sim::engine::{Entrant, Job, Monitor, play_keeping};
use crate::sim::game::RunResult;
use crate::sim::stats::{Figure, Row, Score, Summary};
use crate::study::scenario::Scenario;

/// More lines or panels than this can no longer be told apart.
pub const MOST_DRAWN: usize = 12;
/// The runs whose results are held at once.
const STAGE: u64 = 1 << 15;

/// A strategy of a summary, with what is needed to play it again.
pub(super) struct Replayable<'a> {
    /// As the summary has it, which may not be the entrant's own.
    pub label: &'a str,
    pub scenario: &'a Scenario,
    pub entrant: &'a Entrant,
}

impl<'a> Replayable<'a> {
    pub fn all(scenario: &'a Scenario) -> Vec<Self> {
        let entrants = scenario.entrants.iter();
        entrants.map(|entrant| Self { label: &entrant.label, scenario, entrant }).collect()
    }
}

pub(super) struct Leader<'a> {
    /// In the ranking.
    pub place: usize,
    pub row: &'a Row,
    pub score: &'a Score,
    /// With it as the only entrant.
    pub job: Job<'a>,
}

impl<'a> Leader<'a> {
    /// The best of `players` by `figure`.
    pub fn best(
        players: &[Replayable<'a>],
        (summary, scores): (&'a Summary, &'a [Score]),
        figure: Figure,
        monitor: &'a Monitor,
    ) -> Vec<Self> {
        let leader = |(place, row): (usize, &'a Row)| {
            let score = scores.iter().find(|score| score.label == row.label)?;
            let player = players.iter().find(|player| player.label == row.label)?;
            let entrants = std::slice::from_ref(player.entrant);
            let job = player.scenario.job(VectorPath::fastest(), monitor);
            Some(Self { place, row, score, job: Job { entrants, runs: 0..row.runs, ..job } })
        };
        summary.ranked(figure).into_iter().take(MOST_DRAWN).enumerate().filter_map(leader).collect()
    }

    /// A program is never started again.
    pub fn can_play(&self) -> bool {
        !self.job.entrants[0].strategy.needs().external
    }

    /// Its label, which says so if one run stands for others that differ.
    pub fn label_of_first_run(&self) -> String {
        self.row.label.clone() + if self.row.ends_alike() { "" } else { " (run 0)" }
    }

    /// Plays all its runs, and shows each result to `visit`, in order.
    pub fn each_result(&self, mut visit: impl FnMut(u64, &RunResult)) -> Result<()> {
        for first in self.job.runs.clone().step_by(STAGE as usize) {
            let runs = first..self.job.runs.end.min(first + STAGE);
            let (_, results) =
                play_keeping(Job { runs: runs.clone(), ..self.job.clone() })?.remove(0);
            runs.zip(&results).for_each(|(run, result)| visit(run, result));
        }
        Ok(())
    }
}
