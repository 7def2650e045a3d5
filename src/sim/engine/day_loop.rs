//! The one day loop.

use super::endings::Checker;
use crate::base::error::Result;
use crate::base::lanes::{LANES, VectorPath};
use crate::base::luck::CHUNK_DAYS;
use crate::sim::game::{BatchState, RunResult, Turn, View};
use crate::sim::strategy::{Decision, Player};

/// Is told what happens in a batch.
pub trait Observer {
    fn wants(&self, day: u32) -> bool;

    fn day(&mut self, run: u64, day: u32, view: &dyn View, lane: usize) -> Result<()>;

    /// The run that started in lane `place` is over.
    fn end(&mut self, place: usize, run: u64, result: RunResult);

    /// Called before each day of a tile; an error stops the batch.
    fn check(&self) -> Result<()>;

    /// All runs have played up to `day` or have ended, and `live` of them go on.
    fn progress(&mut self, day: u32, live: usize);
}

pub struct Batch<'a, W> {
    pub state: &'a mut dyn BatchState,
    pub player: &'a mut dyn Player,
    pub observer: &'a mut W,
    pub checker: Option<Checker<'a>>,
    pub path: VectorPath,
}

impl<W: Observer> Batch<'_, W> {
    /// Plays `runs` to their ends. The player has been reset for them. A tile plays a whole chunk of
    /// days while it is in the cache.
    pub fn play(&mut self, runs: Vec<u64>, day_limit: u32) -> Result<()> {
        self.state.reset(&runs);
        self.checker.iter_mut().for_each(|checker| checker.reset(&runs));
        let mut lanes = Lanes { places: (0..runs.len() as u32).collect(), runs };
        for (tile, runs) in lanes.runs.chunks(LANES).enumerate() {
            self.close(&Turn { day: 0, tile, runs })?;
        }
        let mut played = 0;
        loop {
            self.retire(&mut lanes, played == day_limit)?;
            self.observer.progress(played, lanes.runs.len());
            if lanes.runs.is_empty() {
                return Ok(());
            }
            let last = day_limit.min(played + CHUNK_DAYS as u32);
            for (tile, runs) in lanes.runs.chunks(LANES).enumerate() {
                for day in played + 1..last + 1 {
                    if self.state.live(tile)[..runs.len()].iter().all(|&live| live == 0.0) {
                        break;
                    }
                    self.day(&Turn { day, tile, runs })?;
                }
            }
            played = last;
        }
    }

    fn day(&mut self, turn: &Turn) -> Result<()> {
        self.observer.check()?;
        self.state.open(turn)?;
        loop {
            // By reference: moving the orders would wait for the strategy's last stores to land.
            match &self.player.decide(turn, self.state) {
                Ok(Decision::Orders(orders)) => break self.state.play(turn, orders)?,
                Ok(Decision::Step { action, count }) => self.state.step(turn, *action, count)?,
                Ok(Decision::Pending) => self.observer.check()?,
                Err(error) => return Err(error.clone()),
            }
        }
        self.close(turn)
    }

    /// Checks the user's endings, and tells whoever wants to know of the day.
    #[inline]
    fn close(&mut self, turn: &Turn) -> Result<()> {
        if let Some(checker) = &mut self.checker {
            checker.check(turn, self.state);
        }
        if self.observer.wants(turn.day) {
            self.state.refresh(turn.tile, turn.runs);
            for (lane, &run) in (turn.tile * LANES..).zip(turn.runs) {
                if self.state.days_played(lane) == turn.day {
                    self.observer.day(run, turn.day, self.state, lane)?;
                }
            }
        }
        Ok(())
    }

    /// Reports the runs that are over, and fills their lanes from the back so that tiles stay full.
    fn retire(&mut self, lanes: &mut Lanes, out_of_days: bool) -> Result<()> {
        for tile in (0..lanes.runs.len().div_ceil(LANES)).rev() {
            let (live, first) = (self.state.live(tile), tile * LANES);
            let count = (lanes.runs.len() - first).min(LANES);
            // From the last lane to the first, so that only live runs are moved.
            let over = self.path.run(
                #[inline(always)]
                |cpu| cpu.lanes_where(|lane| out_of_days | (live[lane] == 0.0)),
            );
            for (index, lane) in over.filter(|&lane| lane < count).enumerate() {
                if index == 0 {
                    self.state.refresh(tile, &lanes.runs[first..first + count]);
                }
                self.vacate(first + lane, lanes)?;
            }
        }
        Ok(())
    }

    fn vacate(&mut self, lane: usize, lanes: &mut Lanes) -> Result<()> {
        let mut result = self.state.result(lane);
        self.checker.iter().for_each(|checker| checker.amend(lane, &mut result));
        self.player.end(lane, self.state, &result)?;
        self.observer.end(
            lanes.places.swap_remove(lane) as usize,
            lanes.runs.swap_remove(lane),
            result,
        );
        let last = lanes.runs.len();
        if lane < last {
            self.state.move_lane(last, lane);
            self.player.move_lane(last, lane);
            self.checker.iter_mut().for_each(|checker| checker.move_lane(last, lane));
        }
        Ok(())
    }
}

/// For each lane that is in use, its run and the lane that this started in.
struct Lanes {
    runs: Vec<u64>,
    places: Vec<u32>,
}
