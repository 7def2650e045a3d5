//! [`Standing`]: how a player stood on a given day of a run, and how it ended.

use std::cmp::Reverse;

use crate::base::error::Result;
use crate::base::money::Amount;
use crate::sim::engine::{self, Entrant, Job};
use crate::sim::game::{End, RunResult};

pub struct Standing {
    pub label: String,
    /// Worth on the given day, or at the end if that came sooner.
    pub worth_then: Amount,
    /// The days that it took to reach the target, if it had by then.
    won_after: Option<u32>,
    pub result: RunResult,
}

impl Standing {
    /// Plays the one run of `job` with `entrant` alone, and looks at it after `day`.
    pub fn on_day(job: &Job, entrant: &Entrant, day: u32) -> Result<Self> {
        let mut worth_then = Amount::ZERO;
        let result = engine::watch(job, entrant, &mut |played, view, lane| {
            if played <= day {
                worth_then = view.worth(lane);
            }
            Ok(())
        })?;
        let won_after = (result.end == End::Target && result.days <= day).then_some(result.days);
        Ok(Self { label: entrant.label.clone(), worth_then, won_after, result })
    }

    /// Greater is better: the sooner to the target, and then the richer.
    pub fn merit(&self) -> impl Ord {
        (self.won_after.map(Reverse), &self.worth_then)
    }
}
