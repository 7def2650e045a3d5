//! A batch of runs of a game that has a graph.

use std::borrow::Cow;
use std::ops::Range;

use super::join::Joined;
use crate::base::error::Result;
use crate::base::lanes::{Column, LANES, any_negative, locate, whole};
use crate::base::money::Amount;
use crate::sim::game::{
    BatchState, Cells, Choice, End, GameGraph, Ledgers, Orders, Outcome, RunResult, Schema, Trade,
    Turn, View,
};
use crate::sim::kernel::{InputCache, Machine};
use crate::sim::strategy::{Decision, Player};

/// What has been staked is set aside in multiples of this, since the total can pass 2^53.
const CARRY: f64 = (1u64 << 40) as f64;

pub struct KernelBatch<'a> {
    schema: &'a Schema,
    game: &'a GameGraph,
    joined: &'a Joined,
    pub(super) machine: Machine,
    cache: Option<&'a mut InputCache>,
    /// Where the kernel stands for several strategies: the one in lane 0, and the lanes of each.
    variants: (usize, usize),
    is_in_step: bool,
}

impl<'a> KernelBatch<'a> {
    pub fn new(
        schema: &'a Schema,
        game: &'a GameGraph,
        joined: &'a Joined,
        seed: u64,
        cache: Option<&'a mut InputCache>,
    ) -> Self {
        let machine = Machine::new(joined.kernel.clone(), seed);
        Self { schema, game, joined, machine, cache, variants: (0, 1), is_in_step: false }
    }

    /// From now on, all tiles are opened before any of them plays.
    pub fn play_in_step(&mut self) {
        self.is_in_step = true;
        self.machine.keep_inputs_of_all_tiles();
    }

    /// From the next reset on, the variants from `first` on each get `lanes` in a row.
    pub fn play_variants(&mut self, first: usize, lanes: usize) {
        self.variants = (first, lanes);
    }

    #[inline]
    fn get(&self, lane: usize, output: usize) -> f64 {
        let (tile, lane) = locate(lane);
        self.machine.output(tile, output)[lane]
    }

    #[inline]
    fn set(&mut self, lane: usize, output: usize, value: f64) {
        let (tile, lane) = locate(lane);
        self.machine.output_mut(tile, output)[lane] = value;
    }

    fn carry_stakes(&mut self, tile: usize, carried: usize) {
        let staked = self.machine.output(tile, self.joined.staked);
        if any_negative(LANES, |lane| CARRY - staked[lane]) {
            for lane in tile * LANES..(tile + 1) * LANES {
                let staked = self.get(lane, self.joined.staked);
                let carry = (staked / CARRY).floor();
                self.set(lane, self.joined.staked, staked - carry * CARRY);
                self.set(lane, carried, self.get(lane, carried) + carry);
            }
        }
    }
}

impl View for KernelBatch<'_> {
    #[inline]
    fn live(&self, tile: usize) -> &Column {
        self.machine.output(tile, self.joined.live)
    }

    fn column(&self, tile: usize, column: usize) -> &Column {
        self.machine.output(tile, self.joined.fields[column])
    }

    fn days_played(&self, lane: usize) -> u32 {
        self.get(lane, self.joined.days).to_bits() as u32
    }

    fn worth(&self, lane: usize) -> Amount {
        Amount::new(whole(self.get(lane, self.joined.worth)))
    }

    fn ledger(&self, lane: usize, cells: &mut dyn Cells) {
        let numbers =
            Vec::from_iter(self.joined.trace.iter().map(|&output| self.get(lane, output)));
        self.write_row(self.schema, &numbers, cells);
    }

    fn trades(&self, lane: usize) -> Vec<Trade> {
        let made = self.joined.trades.iter().filter(|trade| self.get(lane, trade.units) != 0.0);
        made.map(|trade| trade.map(|output| self.get(lane, output))).collect()
    }

    fn ledgers(&self) -> Option<&dyn Ledgers> {
        Some(self)
    }
}

impl Ledgers for KernelBatch<'_> {
    fn fill(&self, tile: usize, lanes: usize, columns: &mut [Column]) {
        for (column, &output) in columns.iter_mut().zip(&self.joined.trace) {
            column[..lanes].copy_from_slice(&self.machine.output(tile, output)[..lanes]);
        }
    }

    fn text(&self, number: f64) -> Cow<'_, str> {
        (self.game.text)(number).into()
    }
}

impl BatchState for KernelBatch<'_> {
    fn reset(&mut self, runs: &[u64]) {
        self.machine.reset(runs);
        for empty in runs.len()..runs.len().next_multiple_of(LANES) {
            self.set(empty, self.joined.live, 0.0);
        }
        if let Some(variant) = self.joined.variant {
            (0..runs.len()).for_each(|lane| {
                self.set(lane, variant, (self.variants.0 + lane / self.variants.1) as f64)
            });
        }
        self.machine.warm_up(runs);
    }

    #[inline(always)]
    fn open(&mut self, turn: &Turn) -> Result<()> {
        self.machine.begin_day(turn.day, turn.tile, turn.runs, self.cache.as_deref_mut());
        if self.joined.outside.is_some() {
            self.refresh(turn.tile, turn.runs);
        }
        Ok(())
    }

    fn stop(&mut self, lane: usize) {
        self.set(lane, self.joined.live, 0.0);
    }

    fn refresh(&mut self, tile: usize, runs: &[u64]) {
        self.machine.refresh(tile, runs);
    }

    #[inline(always)]
    fn play(&mut self, turn: &Turn, orders: &Orders) -> Result<()> {
        let (&Turn { day, tile, runs }, machine) = (turn, &mut self.machine);
        if let Some(outside) = &self.joined.outside {
            if self.is_in_step {
                machine.begin_day(day, tile, runs, self.cache.as_deref_mut());
            }
            let mut copy = |output, from: Option<&Column>, same: f64| {
                let to = &mut machine.output_mut(tile, output)[..runs.len()];
                match from {
                    Some(from) => to.copy_from_slice(&from[..runs.len()]),
                    None => to.fill(same),
                }
            };
            for (action, &output) in outside.orders.iter().enumerate() {
                copy(output, Some(orders.amounts(action)), 0.0);
            }
            match orders.choice {
                Choice::Same(choice) => copy(outside.choice, None, choice as f64),
                Choice::Each(choices) => copy(outside.choice, Some(choices), 0.0),
            }
            copy(outside.quit, orders.quit, 0.0);
        }
        machine.play(tile, runs);
        if let Some(carried) =
            self.joined.staked_carry.filter(|_| day & self.joined.carry_mask == 0)
        {
            self.carry_stakes(tile, carried);
        }
        self.joined.faults.as_ref().map_or(Ok(()), |faults| faults.check(&self.machine, turn))
    }

    #[cfg(target_arch = "x86_64")]
    #[inline]
    fn play_at_once(&mut self, &Turn { day, tile, runs }: &Turn, days: Range<u32>) -> bool {
        let Joined { outside: None, faults: None, live, .. } = self.joined else { return false };
        // Stakes that fit 32 bits need no carrying.
        self.machine.begin_day(day, tile, runs, self.cache.as_deref_mut());
        self.machine.play_packed(tile, runs.len(), days, Some(*live))
    }

    #[inline(always)]
    fn result(&self, lane: usize) -> RunResult {
        let (&Self { joined, schema, .. }, (tile, lane)) = (self, locate(lane));
        let columns = self.machine.tile(tile);
        let get = |output| columns[joined.kernel.column_of(output)][lane];
        let amount = |output| Amount::new(whole(get(output)));
        let end = match usize::try_from(whole(get(joined.end))) {
            Ok(end) => End::ALL[end],
            Err(_) if get(joined.live) == 0.0 => End::Quit,
            Err(_) => End::Days,
        };
        let (final_worth, break_even) = (amount(joined.worth), joined.break_even.map(amount));
        let mut staked = Amount::truncated(get(joined.staked));
        if let Some(carry) = joined.staked_carry.filter(|&carry| get(carry) != 0.0) {
            staked += &(&amount(carry) * &Amount::truncated(CARRY));
        }
        let start = break_even.as_ref().unwrap_or(&schema.start);
        RunResult {
            outcome: Outcome::of(end, &final_worth, start, schema.target.is_some()),
            end,
            days: get(joined.days).to_bits() as u32,
            final_worth,
            peak: amount(joined.peak),
            drawdown: amount(joined.drawdown),
            staked,
            corrected: get(joined.corrected).to_bits() as u32,
            figures: match &joined.figures[..] {
                [] => Default::default(),
                outputs => outputs.iter().map(|&output| get(output)).collect(),
            },
        }
    }

    #[inline]
    fn move_lane(&mut self, from: usize, to: usize) {
        self.machine.move_lane(from, to);
        self.set(from, self.joined.live, 0.0);
    }
}

/// The player of a strategy that is part of the kernel, and so has nothing to say.
pub struct InKernel;

impl Player for InKernel {
    fn reset(&mut self, _runs: Range<u64>) -> Result<()> {
        Ok(())
    }

    #[inline]
    fn decide(&mut self, _turn: &Turn, _view: &dyn View) -> Result<Decision<'_>> {
        Ok(Decision::Orders(Orders {
            columns: &[],
            actions: &[],
            choice: Choice::Same(0),
            quit: None,
        }))
    }

    fn move_lane(&mut self, _from: usize, _to: usize) {}
}
