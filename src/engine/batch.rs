//! The one day loop.

use std::ops::Range;

use crate::error::Result;
use crate::game::{RunResult, Table, Turn, View};
use crate::lanes::{LANES, VectorPath};
use crate::luck::BLOCK_WORDS;
use crate::strategy::{Decision, Player};

/// Is told what happens in a batch.
pub trait Watcher {
    fn wants(&self, day: u32) -> bool;

    fn day(&mut self, run: u64, day: u32, view: &dyn View, lane: usize) -> Result<()>;

    fn end(&mut self, run: u64, result: RunResult);

    /// Called before each day of a tile; an error stops the batch.
    fn check(&self) -> Result<()>;

    /// All runs have played up to `day` or have ended, and `live` of them go on.
    fn progress(&mut self, day: u32, live: usize);
}

pub struct Batch<'a, W> {
    pub table: &'a mut dyn Table,
    pub player: &'a mut dyn Player,
    pub watcher: &'a mut W,
    pub path: VectorPath,
}

impl<W: Watcher> Batch<'_, W> {
    /// Plays `runs` to their ends. A tile plays a whole block of luck while it is in the cache.
    pub fn play(&mut self, runs: Range<u64>, day_limit: u32) -> Result<()> {
        let mut seated: Vec<u64> = runs.clone().collect();
        self.table.seat(seated.len());
        self.player.seat(runs)?;
        for (tile, runs) in seated.chunks(LANES).enumerate() {
            self.tell(&Turn { day: 0, tile, runs })?;
        }
        let mut played = 0;
        loop {
            self.retire(&mut seated, played == day_limit)?;
            self.watcher.progress(played, seated.len());
            if seated.is_empty() {
                return Ok(());
            }
            let last = day_limit.min(played + BLOCK_WORDS as u32);
            for (tile, runs) in seated.chunks(LANES).enumerate() {
                for day in played + 1..last + 1 {
                    if self.table.live(tile)[..runs.len()].iter().all(|&live| live == 0.0) {
                        break;
                    }
                    self.day(&Turn { day, tile, runs })?;
                }
            }
            played = last;
        }
    }

    fn day(&mut self, turn: &Turn) -> Result<()> {
        self.watcher.check()?;
        self.table.open(turn)?;
        loop {
            // By reference: moving the orders would wait for the strategy's last stores to land.
            match &self.player.decide(turn, self.table) {
                Ok(Decision::Orders(orders)) => break self.table.play(turn, orders)?,
                Ok(Decision::Step { action, count }) => self.table.step(turn, *action, count)?,
                Ok(Decision::Pending) => self.watcher.check()?,
                Err(error) => return Err(error.clone()),
            }
        }
        self.tell(turn)
    }

    fn tell(&mut self, turn: &Turn) -> Result<()> {
        if self.watcher.wants(turn.day) {
            for (lane, &run) in (turn.tile * LANES..).zip(turn.runs) {
                if self.table.days_played(lane) == turn.day {
                    self.watcher.day(run, turn.day, self.table, lane)?;
                }
            }
        }
        Ok(())
    }

    /// Reports the runs that are over, and fills their lanes from the back so that tiles stay full.
    fn retire(&mut self, seated: &mut Vec<u64>, out_of_days: bool) -> Result<()> {
        for tile in (0..seated.len().div_ceil(LANES)).rev() {
            let live = *self.table.live(tile);
            // From the last lane to the first, so that only live runs are moved.
            for lane in self.path.run(
                #[inline(always)]
                |cpu| cpu.lanes_where(|lane| out_of_days | (live[lane] == 0.0)),
            ) {
                let lane = tile * LANES + lane;
                if lane < seated.len() {
                    self.vacate(lane, seated)?;
                }
            }
        }
        Ok(())
    }

    fn vacate(&mut self, lane: usize, seated: &mut Vec<u64>) -> Result<()> {
        let result = self.table.result(lane);
        self.player.end(lane, self.table, &result)?;
        self.watcher.end(seated.swap_remove(lane), result);
        if lane < seated.len() {
            self.table.move_lane(seated.len(), lane);
            self.player.move_lane(seated.len(), lane);
        }
        Ok(())
    }
}
