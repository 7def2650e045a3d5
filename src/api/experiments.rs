//! Sweeping, tuning and solving a scenario.

use super::commands;
use super::{Report, Scenario};
use crate::base::error::{Error, Result};
use crate::study::command::TuneOptions;
use crate::study::experiment::{Grid, Varied};

/// What [`Scenario::tune`] looks for, and how it checks that. Each setting is the flag of that name.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Search(TuneOptions);

impl Search {
    /// The figure to make best, such as `median_final`.
    pub fn objective(self, figure: &str) -> Self {
        Self(TuneOptions { objective: Some(figure.into()), ..self.0 })
    }

    /// In place of the best, the level of a figure to reach, such as `ruin_rate=1%`.
    pub fn goal(self, goal: &str) -> Self {
        Self(TuneOptions { goal: Some(goal.into()), ..self.0 })
    }

    /// Walks forward through so many spans of a record.
    pub fn folds(self, count: impl ToString) -> Self {
        Self(TuneOptions { folds: Some(count.to_string()), ..self.0 })
    }

    /// Repeats the whole search on so many shuffles of a history.
    pub fn shuffles(self, count: impl ToString) -> Self {
        Self(TuneOptions { shuffles: Some(count.to_string()), ..self.0 })
    }
}

impl Scenario {
    /// Plays a grid, as `wagerlab sweep` does. Each of `vary` is like `base=1,2,5`.
    pub fn sweep(&self, vary: &[impl AsRef<str> + Sync]) -> Result<Report> {
        let precision = self.read_precision()?.zip(self.precision.as_deref());
        Report::of(&self.execution, |destination, context| {
            commands::sweep(&self.grid(vary)?, precision, true, destination, context)
        })
    }

    /// Searches and re-tests, as `wagerlab tune` does. Each of `vary` is like `fraction=0..1`.
    pub fn tune(&self, vary: &[impl AsRef<str> + Sync], search: &Search) -> Result<Report> {
        if self.precision.is_some() {
            return Err(TuneOptions::no_precision());
        }
        Report::of(&self.execution, |destination, context| {
            commands::tune(&mut self.grid(vary)?, &search.0, destination, context)
        })
    }

    /// Works out the best possible play, as `wagerlab solve` does.
    pub fn solve(&self) -> Result<Report> {
        Report::of(&self.execution, |destination, context| {
            commands::solve(self.settled()?, destination, context)
        })
    }

    fn grid(&self, vary: &[impl AsRef<str>]) -> Result<Grid> {
        if vary.is_empty() {
            return Err(Error::input("nothing is varied").help("name a key and its values"));
        }
        let keys = vary.iter().map(|typed| Varied::parse(typed.as_ref())).collect::<Result<_>>()?;
        Grid::new(self.settled_with_strategies()?, keys)
    }
}
