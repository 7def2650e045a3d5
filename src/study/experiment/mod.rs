//! Studies made of many jobs. They return plain data and print nothing.
//!
//! `--vary` gives each key its `values`, and together they make a `grid`. A `sweep` plays all of
//! it. A `tune` has a `search` pick the points, and puts the winner to a `retest`. A `goal`
//! looks along one key for the value at which a figure reaches a level.
//!
//! On a record of the past, a `record_split` keeps the re-test's rows from the search, and a
//! `walk_forward` does so span by span. A `luck_test` and a `search_test` tell a result from luck.

mod edge;
mod exact;
mod goal;
mod grid;
mod grid_strategy;
mod luck_test;
mod points;
mod precision;
mod ranking;
mod record_split;
mod retest;
mod search;
mod search_test;
mod sweep;
mod timing;
mod tune;
mod values;
mod walk_forward;

pub use goal::{Crossing, Goal, GoalAnswer, GoalSearch};
pub use grid::Grid;
pub use luck_test::LuckTests;
pub use precision::Precision;
pub use retest::Retest;
pub use search::spaced;
pub use sweep::{FigureEstimate, Mark, Sweep, Swept};
pub use tune::{Checks, Tune, Tuned};
pub use values::Varied;
pub use walk_forward::{Fold, WalkForward};

use crate::base::error::Result;
use crate::base::lanes::VectorPath;
use crate::sim::engine::{self, Job, Monitor};
use crate::sim::game::{RunResult, View};
use crate::sim::stats::{Claims, Row, Score};
use crate::study::scenario::Scenario;
use record_split::{RecordPart, Split};

/// What playing needs besides a scenario: the vector path, and the monitor of progress.
#[derive(Clone, Copy)]
pub struct RunContext<'a> {
    pub path: VectorPath,
    pub monitor: &'a Monitor,
}

impl<'a> RunContext<'a> {
    /// All the runs of `scenario`, with nothing recorded.
    pub fn job(self, scenario: &'a Scenario) -> Job<'a> {
        scenario.job(self.path, self.monitor)
    }

    /// Plays run 0 of the first strategy of `scenario`, and shows `onlooker` each of its days.
    fn watch(
        self,
        scenario: &Scenario,
        mut onlooker: impl FnMut(u32, &dyn View, usize) + Send,
    ) -> Result<RunResult> {
        engine::watch(&self.job(scenario), &scenario.entrants[0], &mut |day, view, lane| {
            onlooker(day, view, lane);
            Ok(())
        })
    }

    /// Plays `scenario`, or works it out if it asks for that.
    fn scores(self, scenario: &Scenario) -> Result<Vec<Score>> {
        match scenario.is_exact {
            true => self.exact_scores(scenario, false),
            false => engine::play(&self.job(scenario)),
        }
    }

    /// Plays a scenario of one strategy, whose row is one of `claims`.
    fn row(self, scenario: &Scenario, claims: Claims) -> Result<Row> {
        Ok(rows(scenario, &self.scores(scenario)?, claims).remove(0))
    }
}

fn rows(scenario: &Scenario, scores: &[Score], claims: Claims) -> Vec<Row> {
    let context = scenario.context_of_rows();
    // Collecting would leave room for four, and a point mostly has one.
    let mut rows = Vec::with_capacity(scores.len());
    rows.extend(scores.iter().filter_map(|score| Row::new(score, &context, claims)));
    rows
}

/// One strategy at one point of a grid.
#[derive(Clone)]
pub struct Trial {
    /// The number of each key's value.
    pub point: Vec<usize>,
    /// The number of the strategy among the grid's.
    pub strategy: usize,
    pub row: Row,
}

/// Takes trials in an order that the threads do not affect, a bounded number at a time.
pub type Sink<'a> = dyn FnMut(&[Trial]) -> Result<()> + 'a;

/// The most trials that are held at once.
const BATCH: usize = 1024;
