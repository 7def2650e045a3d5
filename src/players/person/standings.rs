//! How a player stood on a given day of a run, and how it ended.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::mpsc::{self, Sender};

use crate::base::error::Result;
use crate::base::money::Amount;
use crate::sim::engine::{self, BlockSink, Entrant, Job, Recorder};
use crate::sim::game::{End, RunResult, View};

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
        let (ended, seen) = mpsc::channel();
        let onlooker = StandingRecorder { day, worth: Amount::ZERO, ended };
        let entrants = std::slice::from_ref(entrant);
        engine::play(&Job { entrants, recorder: Some(&onlooker), ..job.clone() })?;
        let (worth_then, result) = seen.try_recv().expect("a run that was played has ended");
        let won_after = (result.end == End::Target && result.days <= day).then_some(result.days);
        Ok(Self { label: entrant.label.clone(), worth_then, won_after, result })
    }

    /// Greater is better: the sooner to the target, and then the richer.
    pub fn merit(&self) -> impl Ord {
        (self.won_after.map(Reverse), &self.worth_then)
    }
}

#[derive(Clone)]
struct StandingRecorder {
    day: u32,
    worth: Amount,
    ended: Sender<(Amount, RunResult)>,
}

impl Recorder for StandingRecorder {
    fn traced_runs(&self) -> u64 {
        u64::MAX
    }

    fn traced_block(&self) -> u64 {
        1
    }

    fn sink(&self) -> Box<dyn BlockSink + '_> {
        Box::new(self.clone())
    }
}

impl BlockSink for StandingRecorder {
    fn begin(&mut self, _: Range<u64>) {}

    fn day(&mut self, _: usize, _: u64, day: u32, view: &dyn View, lane: usize) -> Result<()> {
        if day <= self.day {
            self.worth = view.worth(lane);
        }
        Ok(())
    }

    fn end(&mut self, _: usize, _: u64, result: &RunResult) {
        let _ = self.ended.send((self.worth.clone(), result.clone()));
    }

    fn finish(&mut self) -> Result<()> {
        Ok(())
    }
}
