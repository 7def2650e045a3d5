//! [`Staggered`]: a lane for each slot, in a kernel that lets each lane be on a day of its own.

use std::sync::Arc;

use super::{Compiled, Seating, Seen};
use crate::base::error::Result;
use crate::base::lanes::LANES;
use crate::sim::engine::join::Joined;
use crate::sim::engine::kernel_batch::KernelBatch;
use crate::sim::game::{BatchState, GameGraph, Turn, View};
use crate::sim::kernel::StaggeredInputs;
use crate::sim::strategy::{Moves, OrderColumns};

pub struct Staggered<'a> {
    compiled: &'a Compiled,
    joined: &'a Joined,
    batch: KernelBatch<'a>,
    inputs: StaggeredInputs,
    orders: OrderColumns,
    steps: u32,
}

impl<'a> Staggered<'a> {
    pub(super) fn new(
        compiled: &'a Compiled,
        (game, joined): &'a (Box<GameGraph>, Joined),
        slots: usize,
        seed: u64,
    ) -> Self {
        let schema = compiled.game.schema();
        let mut batch = KernelBatch::new(schema, game, joined, seed, None);
        batch.reset(&vec![0; slots]);
        (0..slots).for_each(|lane| batch.stop(lane));
        let inputs = StaggeredInputs::new(&batch.machine, slots, compiled.day_limit);
        Self { compiled, joined, batch, inputs, orders: OrderColumns::new(schema, slots), steps: 0 }
    }

    fn play(&mut self, turn: &Turn) -> Result<()> {
        self.inputs.feed(&mut self.batch.machine, turn.tile);
        self.batch.play(turn, &self.orders.of_tile(turn.tile)).or_else(|error| {
            // The error has the number of the step, where it should have the run's own day.
            let day = |lane| self.batch.days_played(turn.tile * LANES + lane);
            let faults = self.joined.faults.as_ref();
            faults.map_or(Err(error), |faults| faults.check_on(&self.batch.machine, turn, day))
        })
    }
}

impl Seating for Staggered<'_> {
    fn step(&mut self, moves: &Moves, starts: &[(usize, u64)], seen: &mut Seen) -> Result<()> {
        let morning = Arc::make_mut(&mut seen.morning);
        let slots = morning.runs.len();
        self.orders.take(self.compiled.game.schema(), moves, morning.numbered_spans());
        self.steps = self.steps.wrapping_add(1);
        for (tile, runs) in morning.runs.chunks(LANES).enumerate() {
            self.play(&Turn { day: self.steps, tile, runs })?;
        }
        starts.iter().for_each(|&(slot, run)| self.batch.machine.restart_lane(slot, run));
        self.inputs.advance(&mut self.batch.machine, starts);

        let mut over = Vec::new();
        for tile in 0..slots.div_ceil(LANES) {
            let lanes = tile * LANES..slots.min((tile + 1) * LANES);
            self.inputs.feed(&mut self.batch.machine, tile);
            self.batch.refresh(tile, &morning.runs[lanes.clone()]);
            morning.copy_tile(&self.batch, tile);
            let [live, days, worths] = [self.joined.live, self.joined.days, self.joined.worth]
                .map(|output| &self.batch.machine.output(tile, output)[..lanes.len()]);
            seen.worths[lanes.clone()].copy_from_slice(worths);
            for ((slot, &live), days) in lanes.zip(live).zip(days) {
                morning.days[slot] = days.to_bits() as u32 + 1;
                if live == 0.0 || morning.days[slot] > self.compiled.day_limit {
                    over.push(slot);
                }
            }
        }
        // A run that is over before its first day is told of after the caller's first move.
        over.retain(|slot| starts.binary_search_by_key(slot, |start| start.0).is_err());
        for slot in over {
            seen.results[slot] = Some(self.batch.result(slot));
            self.batch.stop(slot);
        }
        Ok(())
    }
}
