//! How the players of one run stood on a given day, and how they ended.

use std::ops::Range;
use std::sync::mpsc::{self, Sender};

use crate::engine::{self, Job, Notebook, Recorder};
use crate::error::Result;
use crate::game::{RunResult, View};
use crate::money::Amount;

pub struct Standing {
    pub label: String,
    /// Worth on the given day, or at the end if that came sooner.
    pub worth_then: Amount,
    pub result: RunResult,
}

/// Plays `job`, which has one run and one entrant, and looks at it after `day`.
pub fn on_day(job: &Job, day: u32) -> Result<Option<Standing>> {
    let (ended, standings) = mpsc::channel();
    let onlooker = Onlooker { day, worth: Amount::ZERO, ended };
    engine::play(&Job { recorder: Some(&onlooker), ..job.clone() })?;
    let standing = |(entrant, worth_then, result): (usize, _, _)| Standing {
        label: job.entrants[entrant].label.clone(),
        worth_then,
        result,
    };
    Ok(standings.try_recv().ok().map(standing))
}

#[derive(Clone)]
struct Onlooker {
    day: u32,
    worth: Amount,
    ended: Sender<(usize, Amount, RunResult)>,
}

impl Recorder for Onlooker {
    fn traced_runs(&self) -> u64 {
        u64::MAX
    }

    fn traced_block(&self) -> u64 {
        1
    }

    fn notebook(&self) -> Box<dyn Notebook + '_> {
        Box::new(self.clone())
    }
}

impl Notebook for Onlooker {
    fn begin(&mut self, _: Range<u64>) {}

    fn day(&mut self, _: usize, _: u64, day: u32, view: &dyn View, lane: usize) -> Result<()> {
        if day <= self.day {
            self.worth = view.worth(lane);
        }
        Ok(())
    }

    fn end(&mut self, entrant: usize, _: u64, result: &RunResult) {
        let _ = self.ended.send((entrant, self.worth.clone(), result.clone()));
    }

    fn finish(&mut self) -> Result<()> {
        Ok(())
    }
}
