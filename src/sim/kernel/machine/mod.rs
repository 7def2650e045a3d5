//! A kernel at play: the columns of one batch of runs, and the stepping of a tile by a day.
//!
//! A [`Machine`] keeps its states in [`Columns`] and its past in [`WindowRows`]. [`Daily`] works out
//! what is the same in every lane, [`Inputs`] fetches the luck, and the [`Interpreter`] or machine
//! code does the rest. Where each lane is on a day of its own, [`Staggered`] keeps their luck ahead.

mod cache;
mod daily;
mod inputs;
mod interpreter;
mod packed;
mod rows;
mod staggered;
mod transpose;
mod window_rows;

use std::sync::Arc;

pub use cache::InputCache;
pub use rows::Request;

use super::columns::{Columns, STRETCH_DAYS};
use super::compile::{Kernel, Segment};
use super::flat::{FlatKernel, FlatRun};
use super::layout::Layout;
use crate::base::error::Result;
use crate::base::lanes::{Column, LANES, VectorPath, locate};
use crate::base::luck::{CHUNK_DAYS, Key, TileLuck};
use daily::Daily;
use inputs::Inputs;
use interpreter::Interpreter;
use staggered::Staggered;
use window_rows::WindowRows;

/// The day of the lanes that wait while new runs beside them warm up. It is before any warm-up.
const WAITING: f64 = i32::MIN as f64;

pub struct Machine {
    kernel: Arc<Kernel>,
    columns: Columns,
    /// The run of a flat kernel.
    flat: Option<FlatRun>,
    daily: Daily,
    inputs: Inputs,
    staggered: Option<Staggered>,
    luck: Option<TileLuck>,
    windows: WindowRows,
    /// The values of the rankings that the tile in play is making.
    ranked: Vec<[f64; LANES]>,
    /// The day that the scalars are of.
    day: i64,
}

impl Machine {
    /// One that holds no runs until it is reset.
    pub fn new(kernel: Arc<Kernel>, seed: u64) -> Self {
        let layout = &kernel.layout;
        let has_luck = layout.graph.randoms > 0;
        Self {
            columns: Columns::new(layout),
            flat: None,
            daily: Daily::new(layout),
            inputs: Inputs::new(layout, seed),
            staggered: None,
            luck: has_luck.then(|| TileLuck::new(Key::of_strategy(seed), layout.path)),
            windows: WindowRows::default(),
            ranked: vec![[0.0; LANES]; layout.ranked_rows],
            day: 0,
            kernel,
        }
    }

    pub fn path(&self) -> VectorPath {
        self.kernel.path()
    }

    /// Starts `runs`, one to a lane, with every state at its first value.
    pub fn reset(&mut self, runs: &[u64]) {
        let layout = &self.kernel.layout;
        self.columns.reset(runs.len().div_ceil(LANES), &layout.initial);
        self.windows.reset(layout.window_rows, runs.len());
        for (tile, runs) in runs.chunks(LANES).enumerate() {
            let Some(column) = layout.run_column else { break };
            let numbers = self.columns.own_mut(tile, column);
            numbers.iter_mut().zip(runs).for_each(|(number, &run)| *number = run as f64);
        }
        self.flat = self.kernel.flat.as_ref().map(|flat| {
            assert!(runs.len() == 1 && !layout.graph.is_staggered, "a flat kernel plays one run");
            FlatRun::new(flat, layout, runs[0])
        });
        self.daily.reset(layout);
        self.inputs.forget();
        self.staggered = layout.graph.is_staggered.then(|| Staggered::new(layout, runs.len()));
        self.luck.iter_mut().for_each(TileLuck::forget);
        self.day = i64::MIN;
        self.set_day(self.kernel.layout.first_day);
    }

    /// Plays the days before day 1, once the lanes have been set up.
    pub fn warm_up(&mut self, runs: &[u64]) {
        for day in self.kernel.layout.first_day..=0 {
            self.set_day(day);
            for (tile, runs) in runs.chunks(LANES).enumerate() {
                let layout = &self.kernel.layout;
                if day == 0 && layout.graph.has_day_zero {
                    self.inputs.fetch(layout, (tile, 1), runs, None, &mut self.columns);
                }
                self.play(tile, runs);
            }
        }
        // Runs that are over already will give their lanes to others.
        self.inputs.forget();
        self.set_day(1);
    }

    /// Makes ready `day` of the `runs` in `tile`. All tiles play a chunk before any starts the next.
    /// A staggered kernel ignores `day`, since its lanes have their own.
    #[inline]
    pub fn begin_day(
        &mut self,
        day: u32,
        tile: usize,
        runs: &[u64],
        cache: Option<&mut InputCache>,
    ) {
        if let Some(staggered) = &self.staggered {
            return staggered.feed(&self.kernel.layout, tile, &mut self.columns);
        }
        self.set_day(day.into());
        self.inputs.fetch(&self.kernel.layout, (tile, day), runs, cache, &mut self.columns);
    }

    /// Lets tiles take turns within a chunk, at no cost of making their luck anew.
    pub fn keep_inputs_of_all_tiles(&mut self) {
        self.inputs.tiles = Some(Vec::new());
    }

    /// Takes each lane of a staggered kernel to its next day. The `fresh` lanes, which are in order,
    /// start their run of `runs` instead.
    pub fn stagger(&mut self, runs: &[u64], fresh: &[usize]) {
        for &lane in fresh {
            self.restart_lane(lane, runs[lane]);
        }
        let staggered = self.staggered.as_mut().expect("only a staggered kernel restarts lanes");
        staggered.advance(&mut self.inputs, runs, fresh);
        for fresh in fresh.chunk_by(|one, next| one / LANES == next / LANES) {
            self.warm_up_lanes(runs, fresh);
        }
    }

    fn restart_lane(&mut self, lane: usize, run: u64) {
        self.windows.clear_lane(lane);
        let (layout, (tile, lane)) = (&self.kernel.layout, locate(lane));
        for (column, &value) in layout.initial[..layout.state_columns].iter().enumerate() {
            let is_run = layout.run_column == Some(column);
            self.columns.own_mut(tile, column)[lane] = if is_run { run as f64 } else { value };
        }
    }

    /// Plays the days before day 1 in the `fresh` lanes of one tile.
    fn warm_up_lanes(&mut self, runs: &[u64], fresh: &[usize]) {
        let tile = fresh[0] / LANES;
        let Some(day_column) = self.kernel.layout.day_column else { return };
        for day in self.kernel.layout.first_day..=0 {
            self.begin_day(1, tile, runs, None);
            let days = self.columns.own_mut(tile, day_column);
            days.fill(WAITING);
            fresh.iter().for_each(|lane| days[lane % LANES] = day as f64);
            self.play(tile, &runs[tile * LANES..runs.len().min((tile + 1) * LANES)]);
        }
    }

    #[inline]
    fn set_day(&mut self, day: i64) {
        if std::mem::replace(&mut self.day, day) != day {
            if self.flat.is_some() {
                return self.run_flat(|run, kernel, _, _| run.advance_to(kernel, day));
            }
            let scalars = self.daily.scalars(&self.kernel.layout, day);
            scalars.for_each(|(scalar, value)| self.columns.set_scalar(scalar, value));
        }
    }

    /// Takes the states of `tile` through the day that has begun.
    #[inline(always)]
    pub fn play(&mut self, tile: usize, runs: &[u64]) {
        let is_quiet = self.daily.is_quiet;
        if self.flat.is_some() {
            return self.run_flat(FlatRun::play);
        }
        self.run(
            |kernel| kernel.quiet_day.as_ref().filter(|_| is_quiet).unwrap_or(&kernel.day),
            tile,
            runs,
        );
    }

    /// Does the same for [`STRETCH_DAYS`] within a chunk, and gives true, if the kernel can.
    #[inline]
    pub fn play_stretch(&mut self, tile: usize, runs: &[u64]) -> Result<bool> {
        let Some(stretch) = &self.kernel.stretch else { return Ok(false) };
        let day = (self.day - 1) as usize % CHUNK_DAYS;
        assert!(day + STRETCH_DAYS as usize <= CHUNK_DAYS);
        self.columns.select(tile, day);
        if !stretch.run_fused(&mut self.columns, runs.len())? {
            for day in day..day + STRETCH_DAYS as usize {
                self.run_on(day, |kernel| &kernel.day, tile, runs);
            }
        }
        Ok(true)
    }

    /// Brings up to date the outputs of `tile` that are worked out from its states.
    pub fn refresh(&mut self, tile: usize, runs: &[u64]) {
        match self.flat {
            Some(_) => self.run_flat(|run, kernel, columns, _| run.refresh(kernel, columns)),
            None => self.run(|kernel| &kernel.refresh, tile, runs),
        }
    }

    #[inline(never)]
    fn run_flat(
        &mut self,
        work: impl FnOnce(&mut FlatRun, (&FlatKernel, &Layout), &mut Columns, &mut Option<TileLuck>),
    ) {
        self.columns.select(0, (self.day - 1).max(0) as usize % CHUNK_DAYS);
        let Self { kernel, columns, flat, luck, .. } = self;
        let (run, flat) = flat.as_mut().zip(kernel.flat.as_ref()).expect("the run is flat");
        work(run, (flat, &kernel.layout), columns, luck);
    }

    #[inline(always)]
    fn run(&mut self, program: impl Fn(&Kernel) -> &[Segment], tile: usize, runs: &[u64]) {
        self.run_on((self.day - 1).max(0) as usize % CHUNK_DAYS, program, tile, runs);
    }

    /// The same with the inputs of this `day` of the chunk.
    #[inline(always)]
    fn run_on(
        &mut self,
        day: usize,
        program: impl Fn(&Kernel) -> &[Segment],
        tile: usize,
        runs: &[u64],
    ) {
        self.columns.select(tile, day);
        let Self { kernel, columns, daily, luck, windows, ranked, day, .. } = self;
        for segment in program(kernel) {
            match segment {
                #[cfg(machine_code)]
                Segment::Native(code) => code.run(columns, runs.len()),
                Segment::Interpreted(steps) => {
                    let layout = &kernel.layout;
                    Interpreter {
                        layout,
                        columns,
                        daily,
                        luck,
                        windows,
                        ranked,
                        day: *day,
                        tile,
                        runs,
                    }
                    .run(steps);
                }
            }
        }
    }

    /// A tile's own columns, which [`Kernel::column_of`] numbers.
    #[inline]
    pub fn tile(&self, tile: usize) -> &[Column] {
        self.columns.own(tile)
    }

    /// The output of this number among those that the kernel was compiled for.
    #[inline]
    pub fn output(&self, tile: usize, output: usize) -> &Column {
        &self.tile(tile)[self.kernel.column_of(output)]
    }

    /// For setting an output that is a state.
    #[inline]
    pub fn output_mut(&mut self, tile: usize, output: usize) -> &mut Column {
        self.flat.iter_mut().for_each(|flat| flat.is_set_outside = true);
        self.columns.own_mut(tile, self.kernel.column_of(output))
    }

    /// The run in lane `from` goes on in lane `to`. Only between chunks.
    #[inline]
    pub fn move_lane(&mut self, from: usize, to: usize) {
        self.columns.copy_lane(locate(from), locate(to), self.kernel.layout.state_columns);
        self.windows.copy_lane(from, to);
    }
}
