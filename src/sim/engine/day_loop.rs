//! The one day loop.

use std::ops::Range;

use crate::base::error::Result;
use crate::base::lanes::{LANES, VectorPath};
use crate::base::luck::CHUNK_DAYS;
use crate::sim::game::{BatchState, RunResult, SmallResults, Turn, View};
use crate::sim::kernel::STRETCH_DAYS;
use crate::sim::strategy::{Decision, Player};

/// Is told what happens in a batch.
pub trait Observer {
    /// Whether it is to be told of `day`. One that wants any day wants day 0.
    fn wants(&self, _day: u32) -> bool {
        false
    }

    fn day(&mut self, _run: u64, _day: u32, _view: &dyn View, _lane: usize) -> Result<()> {
        Ok(())
    }

    /// The run that started in lane `place` is over.
    fn end(&mut self, place: usize, run: u64, result: RunResult);

    /// The same for a tile of runs whose results are small. Gives false if it wants them one by one.
    fn end_small(&mut self, _results: &SmallResults) -> bool {
        false
    }

    /// Called before each day of a tile; an error stops the batch.
    fn check(&self) -> Result<()>;

    /// All runs have played up to `day` or have ended, and `live` of them go on.
    fn progress(&mut self, _day: u32, _live: usize) {}
}

/// A batch as a trait object, which it may be already.
pub trait AsBatch {
    fn as_batch(&mut self) -> &mut dyn BatchState;
}

impl<S: BatchState> AsBatch for S {
    fn as_batch(&mut self) -> &mut dyn BatchState {
        self
    }
}

impl AsBatch for dyn BatchState + '_ {
    fn as_batch(&mut self) -> &mut dyn BatchState {
        self
    }
}

/// Generic, so that the day of a strategy that is part of the kernel has no dynamic call.
pub struct Batch<'a, S: ?Sized, P: ?Sized, W> {
    pub state: &'a mut S,
    pub player: &'a mut P,
    pub observer: &'a mut W,
    pub path: VectorPath,
    /// Whether all tiles play each day together, for a player that surveys them.
    pub is_in_step: bool,
}

impl<S: BatchState + AsBatch + ?Sized, P: Player + ?Sized, W: Observer> Batch<'_, S, P, W> {
    /// Plays `runs` to their ends. The player has been reset for them. A tile plays a whole chunk of
    /// days while it is in the cache.
    pub fn play(&mut self, runs: Vec<u64>, day_limit: u32) -> Result<()> {
        self.state.reset(&runs);
        if !self.observer.wants(0) {
            self.state.let_runs_go_ahead();
        }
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
            match self.is_in_step {
                true => self.play_in_step(played + 1..last + 1, &lanes.runs)?,
                false => self.play_by_tiles(played + 1..last + 1, &lanes.runs)?,
            }
            played = last;
        }
    }

    #[inline(always)]
    fn play_by_tiles(&mut self, days: Range<u32>, runs: &[u64]) -> Result<()> {
        for (tile, runs) in runs.chunks(LANES).enumerate() {
            let mut turn = Turn { day: days.start, tile, runs };
            while turn.day < days.end && !self.is_over(&turn) {
                self.observer.check()?;
                self.state.open(&turn)?;
                let mut stretch = turn.day..turn.day + STRETCH_DAYS;
                let is_unseen = turn.day % STRETCH_DAYS == 1
                    && stretch.end <= days.end
                    && !stretch.any(|day| self.observer.wants(day));
                if is_unseen && self.state.play_stretch(&turn)? {
                    turn.day += STRETCH_DAYS;
                } else {
                    self.act(&turn)?;
                    while self.state.has_turns_left(&turn) {
                        self.state.open(&turn)?;
                        self.act(&turn)?;
                    }
                    self.close(&turn)?;
                    turn.day += 1;
                }
            }
        }
        Ok(())
    }

    #[cold]
    fn play_in_step(&mut self, days: Range<u32>, runs: &[u64]) -> Result<()> {
        for day in days {
            let turns = runs.chunks(LANES).enumerate().map(|(tile, runs)| Turn { day, tile, runs });
            let turns = Vec::from_iter(turns.filter(|turn| !self.is_over(turn)));
            if turns.is_empty() {
                break;
            }
            let mut unfinished = turns.clone();
            while !unfinished.is_empty() {
                self.observer.check()?;
                unfinished.iter().try_for_each(|turn| self.state.open(turn))?;
                self.player.survey(day, runs, self.state.as_batch())?;
                unfinished.iter().try_for_each(|turn| self.act(turn))?;
                unfinished.retain(|turn| self.state.has_turns_left(turn));
            }
            turns.iter().try_for_each(|turn| self.close(turn))?;
        }
        Ok(())
    }

    #[inline(always)]
    fn is_over(&self, turn: &Turn) -> bool {
        self.state.live(turn.tile)[..turn.runs.len()].iter().all(|&live| live == 0.0)
    }

    /// Asks for the orders of a tile that has been opened, and plays them.
    #[inline(always)]
    fn act(&mut self, turn: &Turn) -> Result<()> {
        loop {
            // By reference: moving the orders would wait for the strategy's last stores to land.
            match &self.player.decide(turn, self.state.as_batch()) {
                Ok(Decision::Orders(orders)) => return self.state.play(turn, orders),
                Ok(Decision::Step { action, count }) => self.state.step(turn, *action, count)?,
                Ok(Decision::Pending) => self.observer.check()?,
                Err(error) => return Err(error.clone()),
            }
        }
    }

    /// Tells whoever wants to know of the day.
    #[inline(always)]
    fn close(&mut self, turn: &Turn) -> Result<()> {
        if self.observer.wants(turn.day) {
            self.state.refresh(turn.tile, turn.runs);
            for (lane, &run) in (turn.tile * LANES..).zip(turn.runs) {
                if self.state.days_played(lane) == turn.day {
                    self.observer.day(run, turn.day, self.state.as_batch(), lane)?;
                }
            }
        }
        Ok(())
    }

    /// Reports the runs that are over, and fills their lanes from the back so that tiles stay full.
    fn retire(&mut self, lanes: &mut Lanes, out_of_days: bool) -> Result<()> {
        for tile in (0..lanes.runs.len().div_ceil(LANES)).rev() {
            let first = tile * LANES;
            if out_of_days && self.end_tile(tile, &lanes.runs[first..]) {
                lanes.runs.truncate(first);
                lanes.places.truncate(first);
                continue;
            }
            let (live, count) = (self.state.live(tile), (lanes.runs.len() - first).min(LANES));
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

    /// Reports all the `runs` of `tile` at once, and gives true, if nobody wants them one by one.
    #[inline(never)]
    fn end_tile(&mut self, tile: usize, runs: &[u64]) -> bool {
        self.state.small_results(tile, runs).is_some_and(|results| self.observer.end_small(results))
    }

    #[inline(always)]
    fn vacate(&mut self, lane: usize, lanes: &mut Lanes) -> Result<()> {
        let result = self.state.result(lane);
        self.player.end(lane, self.state.as_batch(), &result)?;
        self.observer.end(
            lanes.places.swap_remove(lane) as usize,
            lanes.runs.swap_remove(lane),
            result,
        );
        let last = lanes.runs.len();
        if lane < last {
            self.state.move_lane(last, lane);
            self.player.move_lane(last, lane);
        }
        Ok(())
    }
}

/// For each lane that is in use, its run and the lane that this started in.
struct Lanes {
    runs: Vec<u64>,
    places: Vec<u32>,
}
