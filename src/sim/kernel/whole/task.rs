//! [`Task`]: what a kernel in whole numbers is to play.

use crate::base::limits;
use crate::sim::kernel::graph::{Graph, Id, Mask};

#[derive(Clone, Copy)]
pub struct Task<'a> {
    pub graph: &'a Graph,
    /// What is read of a run that is over. These are made of states alone.
    pub results: &'a [Id],
    /// The state that holds while a run goes on. Afterwards its results stand still.
    pub live: Id,
    /// Holds on a day that only floating point may play, such as one with an error to report.
    pub stops: Mask,
    /// Only where a step is one turn of a day: the state that counts the days. `live` then also
    /// ends with the last of them.
    pub days_of_turns: Option<Id>,
}

impl Task<'_> {
    /// The most steps that a run can take, that of a day 0 included.
    pub(super) fn most_steps(&self) -> f64 {
        let a_day = self.days_of_turns.map_or(1, |_| limits::TURNS);
        f64::from(self.graph.day_limit) * f64::from(a_day) + 1.0
    }
}
