//! [`ScalarGame`]: the rules of a game that is written in Rust, for one run.

use super::RunDay;
use crate::base::error::Result;
use crate::base::luck::Key;
use crate::base::money::Amount;
use crate::sim::game::{BatchConfig, BatchState, End};

/// The rules of one run. A day is `morning`, any number of `act`s, `evening` and `check`.
///
/// Its own columns of the trace are first any of its fields, then the flows of [`RunDay::record`].
pub trait ScalarGame {
    /// All that a run remembers.
    type State;
    /// What is the same for every run on one day, worked out once for them all.
    type DaySchedule: Default;

    /// The sources of luck that [`RunDay::word`] numbers.
    fn luck(&self, seed: u64) -> Vec<Key>;

    fn start(&self) -> Self::State;

    fn cash(&self, state: &Self::State) -> Amount;

    fn worth(&self, state: &Self::State) -> Amount;

    /// The value of one of the game's own columns.
    fn column(&self, state: &Self::State, column: usize) -> Amount;

    /// Whether the run is over. Asked before each day and after the last.
    fn check(&self, state: &Self::State) -> Option<End>;

    /// Makes `schedule` that of day `number`.
    fn schedule(&self, number: u32, schedule: &mut Self::DaySchedule);

    fn morning(
        &self,
        state: &mut Self::State,
        schedule: &Self::DaySchedule,
        day: &mut RunDay,
    ) -> Result<()>;

    /// The exact amount that a strategy means by `ordered`, which is above 0.
    fn amount(&self, state: &Self::State, action: usize, ordered: f64) -> Amount;

    /// Does an action with an amount above 0, or calls [`RunDay::refuse`].
    fn act(&self, state: &mut Self::State, action: usize, amount: &Amount, day: &mut RunDay);

    fn evening(
        &self,
        state: &mut Self::State,
        schedule: &Self::DaySchedule,
        day: &mut RunDay,
    ) -> Result<()>;
}

/// A [`ScalarGame`] as the engine knows it, whatever its state is.
pub trait MakeBatch: Sync {
    fn batch(&self, config: &BatchConfig) -> Box<dyn BatchState + '_>;

    /// One that may move to another thread, if the game's state may.
    fn movable_batch(&self, _config: &BatchConfig) -> Option<Box<dyn BatchState + Send + '_>> {
        None
    }
}
