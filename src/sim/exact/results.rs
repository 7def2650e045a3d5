//! [`Results`]: what a run comes to if it stops in a state, and the [`Flow`] of chance into those.

use super::budget::Effort;
use super::function::Function;
use super::rows::RowSet;
use super::transition::Transition;
use crate::base::error::Result;
use crate::sim::game::{End, Outcome};

/// The columns of a result: whether the run is live, and then the transition's `results`.
const LIVE: usize = 0;
const END: usize = 1;
const WORTH: usize = 2;
const BREAK_EVEN: usize = 3;
const DRAWDOWN: usize = 4;
const FIGURES: usize = 5;

pub struct Results {
    distinct: RowSet,
    /// The number of each state's.
    pub of_state: Vec<u32>,
    has_target: bool,
}

impl Results {
    pub fn new(
        transition: &Transition,
        states: &RowSet,
        has_target: bool,
        effort: &Effort,
    ) -> Result<Self> {
        let values = transition.values();
        let results = [&values[..1], &transition.results].concat();
        let mut function = Function::new(&transition.graph, &values, &results, effort.path())?;
        let (distinct, of_state) =
            function.of_rows(states, &Vec::from_iter(0..states.len() as u32))?;
        Ok(Self { distinct, of_state, has_target })
    }

    /// How many differ.
    pub fn len(&self) -> usize {
        self.distinct.len()
    }

    /// A run that is still live has run out of days.
    pub fn end(&self, result: u32) -> End {
        let unless_met = if self.distinct.row(result)[LIVE] == 0 { End::Quit } else { End::Days };
        End::of_number_or(self.distinct.get(result, END), unless_met)
    }

    pub fn outcome(&self, result: u32) -> Outcome {
        let [worth, start] =
            [WORTH, BREAK_EVEN].map(|column| self.distinct.get(result, column) as i64);
        Outcome::of(self.end(result), &worth, &start, self.has_target)
    }

    pub fn worth(&self, result: u32) -> f64 {
        self.distinct.get(result, WORTH) + 0.0
    }

    pub fn drawdown(&self, result: u32) -> f64 {
        self.distinct.get(result, DRAWDOWN)
    }

    pub fn figures(&self) -> usize {
        self.distinct.width() - FIGURES
    }

    pub fn figure(&self, result: u32, figure: usize) -> f64 {
        self.distinct.get(result, FIGURES + figure) + 0.0
    }
}

/// Where all the chance of a chain has gone.
pub struct Flow {
    /// For each state, the chance that a run stops in it, and the mean number of days that it begins.
    pub stops: Vec<f64>,
    pub visits: Vec<f64>,
    /// The sum over the runs that are won of their chances times their days. One that quits is
    /// counted with the day on which it does.
    pub days_won: f64,
    /// The chance of play that never ends. It is counted as stopping where it can no longer end.
    pub endless: f64,
    /// For each day from 0, the chances of being ruined and of having reached the target by then.
    pub by_day: Vec<[f64; 2]>,
}
