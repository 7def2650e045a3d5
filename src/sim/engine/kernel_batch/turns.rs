//! The turns of a batch whose days take several decisions.

use super::KernelBatch;
use crate::base::error::Result;
use crate::base::lanes::{Column, pick};
use crate::sim::game::Turn;
use crate::sim::model::TurnControls;

impl KernelBatch<'_> {
    /// Plays a turn with the orders that are in place, and then any that an outside player is not
    /// asked for.
    pub(super) fn play_turn(&mut self, turn: &Turn, controls: TurnControls<usize>) -> Result<()> {
        let (tile, lanes) = (turn.tile, turn.runs.len());
        let last_day = if self.goes_ahead { self.game.graph.day_limit } else { turn.day };
        let (path, last_days) =
            (self.machine.path(), self.machine.output_mut(tile, controls.last_day));
        path.run(
            #[inline(always)]
            |_| last_days.fill(last_day.into()),
        );
        if self.compiled.player.is_none() {
            return self.advance(turn);
        }
        self.machine.output_mut(tile, controls.has_orders).fill(1.0);
        self.advance(turn)?;
        self.machine.output_mut(tile, controls.has_orders).fill(0.0);
        while self.machine.output(tile, controls.goes_on_unasked)[..lanes]
            .iter()
            .any(|mask| mask.to_bits() != 0)
        {
            self.advance(turn)?;
        }
        self.note_asked(turn);
        Ok(())
    }

    /// For each lane of a tile, bits that are all 0 unless its run has yet to end the day of `turn`.
    #[inline(always)]
    pub(super) fn unfinished(&self, turn: &Turn) -> impl Iterator<Item = u64> {
        let [live, days] = [self.compiled.live, self.compiled.days]
            .map(|output| self.machine.output(turn.tile, output));
        let day = u64::from(turn.day);
        let lanes = live[..turn.runs.len()].iter().zip(days.iter());
        lanes.map(move |(live, days)| pick(days.to_bits() < day, live.to_bits(), 0))
    }

    pub(super) fn note_asked(&mut self, turn: &Turn) {
        let mut asked = Column::default();
        asked
            .iter_mut()
            .zip(self.unfinished(turn))
            .for_each(|(mask, bits)| *mask = f64::from_bits(bits));
        self.asked[turn.tile] = asked;
    }
}
