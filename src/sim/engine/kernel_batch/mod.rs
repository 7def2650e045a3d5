//! A batch of runs of a game that has a graph.

mod turns;

use std::borrow::Cow;
use std::ops::Range;

use super::day_loop::Observer;
use super::model_kernel::ModelKernel;
use super::run_figures::CARRY;
use super::said::SaidByLane;
use super::tile_results::TileResults;
use crate::base::error::Result;
use crate::base::lanes::{Column, LANES, any_negative, locate, whole};
use crate::base::money::Amount;
use crate::sim::game::{
    BatchState, Cells, Choice, GameGraph, Ledgers, Orders, RunResult, Said, Schema, SmallResults,
    Trade, Turn, View,
};
use crate::sim::kernel::{InputCache, Machine, STRETCH_DAYS, WholeMachine};
use crate::sim::strategy::{Decision, Player};

pub struct KernelBatch<'a> {
    schema: &'a Schema,
    game: &'a GameGraph,
    compiled: &'a ModelKernel,
    machine: Machine,
    seed: u64,
    cache: Option<&'a mut InputCache>,
    /// Where the kernel stands for the points of a sweep, the one in lane 0, and the lanes of each.
    first_point: usize,
    lanes_per_point: usize,
    /// Whether other tiles may be opened between the opening of a tile and its play.
    is_in_step: bool,
    small: Option<Box<SmallResults>>,
    /// In a game with turns: whether a run may go on to later days than the one that is open, and
    /// for each tile the runs that an outside player is asked for.
    goes_ahead: bool,
    asked: Vec<Column>,
    said: SaidByLane,
}

impl<'a> KernelBatch<'a> {
    pub fn new(
        schema: &'a Schema,
        game: &'a GameGraph,
        compiled: &'a ModelKernel,
        seed: u64,
        cache: Option<&'a mut InputCache>,
    ) -> Self {
        let machine = Machine::new(compiled.kernel.clone(), seed);
        Self {
            schema,
            game,
            compiled,
            machine,
            seed,
            cache,
            first_point: 0,
            lanes_per_point: 1,
            is_in_step: false,
            small: None,
            goes_ahead: false,
            asked: Vec::new(),
            said: SaidByLane::default(),
        }
    }

    /// From now on, all tiles are opened before any of them plays.
    pub fn play_in_step(&mut self) {
        self.is_in_step = true;
        self.machine.keep_inputs_of_all_tiles();
    }

    /// From the next reset on, the points from `first` on each get `lanes` in a row.
    pub fn play_points(&mut self, first: usize, lanes: usize) {
        (self.first_point, self.lanes_per_point) = (first, lanes);
    }

    /// Plays `runs` in whole numbers, if the model can be and `observer` wants only their ends.
    /// Gives false if they are still to be played.
    pub fn play_whole(
        &mut self,
        runs: &Range<u64>,
        states: &mut Vec<Column<u32>>,
        observer: &mut impl Observer,
    ) -> Result<bool> {
        let whole = self.compiled.whole.as_ref().filter(|whole| whole.is_worth_trying());
        let Some(whole) = whole.filter(|_| !observer.wants(0)) else { return Ok(false) };
        let mut played = WholeMachine::new(&whole.kernel, self.seed, runs.clone(), states);
        let count = runs.clone().count();
        let has_finished = played.play(self.cache.as_deref_mut(), |day| {
            observer.progress(day, count);
            observer.check()
        })?;
        whole.count_try(!has_finished);
        if !has_finished {
            return Ok(false);
        }
        // The other kernel works out the results from the last states, a tile at a time.
        let path = self.compiled.kernel.path();
        let room = &mut Column::default();
        self.machine.reset(played.runs(0, room));
        // The runs that ended first are last. Once a tally has those, few later ones set a record.
        for tile in (0..count.div_ceil(LANES)).rev() {
            let tile_runs = played.runs(tile, room);
            path.run(
                #[inline(always)]
                |_| {
                    for (state, &output) in whole.kernel.finals.iter().zip(&whole.outputs) {
                        played.widen(tile, state, self.machine.output_mut(0, output));
                    }
                },
            );
            if self.small_results(0, tile_runs).is_some_and(|results| observer.end_small(results)) {
                continue;
            }
            self.machine.refresh(0, tile_runs);
            let results = TileResults::new(self.schema, self.compiled, self.machine.tile(0));
            for (lane, &run) in tile_runs.iter().enumerate() {
                observer.end((run - runs.start) as usize, run, results.of(lane));
            }
        }
        observer.progress(0, 0);
        Ok(true)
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

    /// Makes ready the luck of a tile. With turns, a run needs only its seed, which is luck of day 1.
    #[inline(always)]
    fn begin_day(&mut self, &Turn { day, tile, runs }: &Turn) {
        match self.compiled.turns {
            Some(_) => self.machine.begin_day(1, tile, runs, None),
            None => self.machine.begin_day(day, tile, runs, self.cache.as_deref_mut()),
        }
    }

    /// Plays one step of the kernel, which is a day or a turn.
    #[inline(always)]
    fn advance(&mut self, turn: &Turn) -> Result<()> {
        let (&Turn { day, tile, runs }, compiled) = (turn, self.compiled);
        self.machine.play(tile, runs);
        // Any turn may end a day.
        self.carry_stakes(tile, if compiled.turns.is_some() { 0 } else { day });
        let machine = &self.machine;
        let day_of = |lane: usize| match compiled.turns {
            Some(controls) => machine.output(tile, controls.day)[lane] as u32,
            None => machine.output(tile, compiled.days)[lane].to_bits() as u32,
        };
        if !compiled.sayings.is_empty() {
            self.said.listen(&compiled.sayings, machine, turn, day_of);
        }
        compiled.faults.as_ref().map_or(Ok(()), |faults| faults.check(machine, turn, day_of))
    }

    /// Sets aside what has been staked, if that is due at the end of `day`.
    #[inline]
    fn carry_stakes(&mut self, tile: usize, day: u32) {
        let is_due = day & self.compiled.carry_mask == 0;
        let Some(carried) = self.compiled.staked_carry.filter(|_| is_due) else { return };
        let staked = self.machine.output(tile, self.compiled.staked);
        let is_full = self.compiled.kernel.path().run(
            #[inline(always)]
            |_| any_negative(LANES, |lane| CARRY - staked[lane]),
        );
        if is_full {
            for lane in tile * LANES..(tile + 1) * LANES {
                let staked = self.get(lane, self.compiled.staked);
                let carry = (staked / CARRY).floor();
                self.set(lane, self.compiled.staked, staked - carry * CARRY);
                self.set(lane, carried, self.get(lane, carried) + carry);
            }
        }
    }
}

impl View for KernelBatch<'_> {
    #[inline]
    fn live(&self, tile: usize) -> &Column {
        self.machine.output(tile, self.compiled.live)
    }

    fn asked(&self, tile: usize) -> &Column {
        self.asked.get(tile).unwrap_or_else(|| self.live(tile))
    }

    fn said(&self, lane: usize) -> &[Said] {
        self.said.of(lane)
    }

    fn column(&self, tile: usize, column: usize) -> &Column {
        self.machine.output(tile, self.compiled.fields[column])
    }

    #[inline(always)]
    fn days_played(&self, lane: usize) -> u32 {
        self.get(lane, self.compiled.days).to_bits() as u32
    }

    fn worth(&self, lane: usize) -> Amount {
        Amount::new(whole(self.get(lane, self.compiled.worth)))
    }

    fn mornings(&self, tile: usize, days: &mut [u32], worths: &mut [f64]) {
        let played = self.machine.output(tile, self.compiled.days);
        days.iter_mut()
            .zip(played.iter())
            .for_each(|(day, played)| *day = played.to_bits() as u32 + 1);
        worths.copy_from_slice(&self.machine.output(tile, self.compiled.worth)[..worths.len()]);
    }

    fn ledger(&self, lane: usize, cells: &mut dyn Cells) {
        let numbers =
            Vec::from_iter(self.compiled.trace.iter().map(|&output| self.get(lane, output)));
        self.write_row(self.schema, &numbers, cells);
    }

    fn trades(&self, lane: usize) -> Vec<Trade> {
        let made = self.compiled.trades.iter().filter(|trade| self.get(lane, trade.units) != 0.0);
        made.map(|trade| trade.map(|output| self.get(lane, output))).collect()
    }

    fn ledgers(&self) -> Option<&dyn Ledgers> {
        Some(self)
    }
}

impl Ledgers for KernelBatch<'_> {
    fn fill(&self, tile: usize, lanes: usize, columns: &mut [Column]) {
        for (column, &output) in columns.iter_mut().zip(&self.compiled.trace) {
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
            self.set(empty, self.compiled.live, 0.0);
        }
        if let Some(point) = self.compiled.point {
            for lane in 0..runs.len() {
                self.set(lane, point, (self.first_point + lane / self.lanes_per_point) as f64);
            }
        }
        self.machine.warm_up(runs);
        self.said = SaidByLane::default();
        if self.compiled.turns.is_some() {
            self.asked = vec![Column::default(); runs.len().div_ceil(LANES)];
        }
    }

    fn restart(&mut self, runs: &[u64], fresh: &[usize]) {
        self.goes_ahead = true;
        self.machine.stagger(runs, fresh);
    }

    #[inline(always)]
    fn open(&mut self, turn: &Turn) -> Result<()> {
        self.begin_day(turn);
        if self.compiled.player.is_some() {
            self.refresh(turn.tile, turn.runs);
            self.compiled.turns.inspect(|_| self.note_asked(turn));
        }
        Ok(())
    }

    fn stop(&mut self, lane: usize) {
        self.set(lane, self.compiled.live, 0.0);
    }

    fn refresh(&mut self, tile: usize, runs: &[u64]) {
        self.machine.refresh(tile, runs);
    }

    #[inline(always)]
    fn play(&mut self, turn: &Turn, orders: &Orders) -> Result<()> {
        let &Turn { tile, runs, .. } = turn;
        if let Some(player) = &self.compiled.player {
            if self.is_in_step {
                self.begin_day(turn);
            }
            let mut copy = |output, from: Option<&Column>, same: f64| {
                let to = &mut self.machine.output_mut(tile, output)[..runs.len()];
                match from {
                    Some(from) => to.copy_from_slice(&from[..runs.len()]),
                    None => to.fill(same),
                }
            };
            for (action, &output) in player.orders.iter().enumerate() {
                copy(output, Some(orders.amounts(action)), 0.0);
            }
            match orders.choice {
                Choice::Same(choice) => copy(player.choice, None, choice as f64),
                Choice::Each(choices) => copy(player.choice, Some(choices), 0.0),
            }
            copy(player.quit, orders.quit, 0.0);
        }
        match self.compiled.turns {
            Some(controls) => self.play_turn(turn, controls),
            None => self.advance(turn),
        }
    }

    #[inline(always)]
    fn has_turns_left(&self, turn: &Turn) -> bool {
        self.compiled.turns.is_some()
            && self.compiled.kernel.path().run(
                #[inline(always)]
                |_| self.unfinished(turn).fold(0, |any, bits| any | bits) != 0,
            )
    }

    fn let_runs_go_ahead(&mut self) {
        self.goes_ahead = self.compiled.player.is_none();
    }

    #[inline]
    fn play_stretch(&mut self, &Turn { day, tile, runs }: &Turn) -> Result<bool> {
        let ModelKernel { player, faults, turns, carry_mask, .. } = self.compiled;
        let is_unattended = player.is_none()
            && faults.is_none()
            && turns.is_none()
            && *carry_mask >= STRETCH_DAYS - 1;
        let has_played = is_unattended && self.machine.play_stretch(tile, runs)?;
        if has_played {
            self.carry_stakes(tile, day + STRETCH_DAYS - 1);
        }
        Ok(has_played)
    }

    #[inline(always)]
    fn result(&self, lane: usize) -> RunResult {
        let (tile, lane) = locate(lane);
        TileResults::new(self.schema, self.compiled, self.machine.tile(tile)).of(lane)
    }

    fn small_results(&mut self, tile: usize, runs: &[u64]) -> Option<&SmallResults> {
        if self.compiled.player.is_some() || !self.compiled.figures.is_empty() {
            return None;
        }
        self.machine.refresh(tile, runs);
        let results = TileResults::new(self.schema, self.compiled, self.machine.tile(tile));
        let small = self.small.get_or_insert_with(|| SmallResults::NONE.into());
        results.write_small(runs, small).then_some(small)
    }

    #[inline]
    fn move_lane(&mut self, from: usize, to: usize) {
        self.machine.move_lane(from, to);
        self.said.move_lane(from, to);
        self.set(from, self.compiled.live, 0.0);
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
