//! A kernel at play: the columns of one batch of runs, and the stepping of a tile by a day.
//!
//! A [`Machine`] keeps all its columns in one [`Columns`]. [`Daily`] works out what is the same in
//! every lane, [`Inputs`] fetches the luck, and the `interpreter` or machine code does the rest.

mod columns;
mod daily;
mod inputs;
mod interpreter;
#[cfg(target_arch = "x86_64")]
mod pairs;
mod staggered;
mod transpose;

pub(super) use columns::Columns;
#[cfg(target_arch = "x86_64")]
pub(super) use columns::GROUP;
pub use inputs::InputCache;
pub(super) use interpreter::paired;
pub use staggered::StaggeredInputs;

use std::sync::Arc;

use super::compile::{Kernel, Segment};
use crate::base::lanes::{Column, LANES, locate};
use crate::base::luck::{CHUNK_DAYS, Key, TileLuck};
use daily::Daily;
use inputs::Inputs;
use interpreter::Interpreter;

pub struct Machine {
    kernel: Arc<Kernel>,
    columns: Columns,
    daily: Daily,
    inputs: Inputs,
    luck: Option<TileLuck>,
    /// For each tile, the rows of all its windows.
    windows: Vec<Vec<f64>>,
    /// The length of those rows: a small batch keeps short ones.
    stride: usize,
    /// The day that the scalars are of.
    day: i64,
    /// Of the packed kernel, once that has played.
    #[cfg(target_arch = "x86_64")]
    twin: Option<Box<Self>>,
}

impl Machine {
    pub fn new(kernel: Arc<Kernel>, seed: u64) -> Self {
        let has_luck = kernel.graph.randoms > 0;
        Self {
            columns: Columns::new(&kernel),
            daily: Daily::new(&kernel),
            inputs: Inputs::new(&kernel, seed),
            luck: has_luck.then(|| TileLuck::new(Key::of_strategy(seed), kernel.path)),
            windows: Vec::new(),
            stride: 0,
            day: 0,
            #[cfg(target_arch = "x86_64")]
            twin: None,
            kernel,
        }
    }

    /// Starts `runs`, one to a lane, with every state at its first value and the windows warm.
    pub fn reset(&mut self, runs: &[u64]) {
        let kernel = &*self.kernel;
        let tiles = runs.len().div_ceil(LANES);
        self.columns.reset(tiles, &kernel.initial);
        self.stride = runs.len().next_multiple_of(columns::VECTOR).min(LANES);
        self.windows.resize_with(tiles, Vec::new);
        for rows in &mut self.windows {
            rows.clear();
            rows.resize(kernel.window_rows * self.stride + columns::VECTOR, f64::NAN);
        }
        for (tile, runs) in runs.chunks(LANES).enumerate() {
            let Some(column) = kernel.run_column else { break };
            let numbers = self.columns.own_mut(tile, column);
            numbers.iter_mut().zip(runs).for_each(|(number, &run)| *number = run as f64);
        }
        self.daily.reset(kernel);
        self.inputs.forget();
        self.luck.iter_mut().for_each(TileLuck::forget);
        self.day = i64::MIN;
        self.set_day(1 - i64::from(self.kernel.graph.warm_up));
    }

    /// Plays the days before day 1, once the lanes have been set up.
    pub fn warm_up(&mut self, runs: &[u64]) {
        for day in 1 - i64::from(self.kernel.graph.warm_up)..=0 {
            self.set_day(day);
            if self.kernel.window_rows > 0 {
                runs.chunks(LANES).enumerate().for_each(|(tile, runs)| self.play(tile, runs));
            }
        }
        self.set_day(1);
    }

    /// Makes ready `day` of the `runs` in `tile`. All tiles play a chunk before any starts the next.
    #[inline]
    pub fn begin_day(
        &mut self,
        day: u32,
        tile: usize,
        runs: &[u64],
        cache: Option<&mut InputCache>,
    ) {
        self.set_day(day.into());
        self.inputs.fetch(&self.kernel, (tile, day), runs, cache, &mut self.columns);
    }

    /// Lets tiles take turns within a chunk, at no cost of making their luck anew.
    pub fn keep_inputs_of_all_tiles(&mut self) {
        self.inputs.tiles = Some(Vec::new());
    }

    /// Starts `run` in one lane of a kernel without windows.
    pub fn restart_lane(&mut self, lane: usize, run: u64) {
        let (kernel, (tile, lane)) = (&*self.kernel, locate(lane));
        for (column, &value) in kernel.initial[..kernel.state_columns].iter().enumerate() {
            let is_run = kernel.run_column == Some(column);
            self.columns.own_mut(tile, column)[lane] = if is_run { run as f64 } else { value };
        }
    }

    #[inline]
    fn set_day(&mut self, day: i64) {
        if std::mem::replace(&mut self.day, day) != day {
            self.daily.spread(&self.kernel, day, &mut self.columns);
        }
    }

    /// Takes the states of `tile` through the day that has begun.
    #[inline(always)]
    pub fn play(&mut self, tile: usize, runs: &[u64]) {
        self.run(|kernel| &kernel.day, tile, runs);
    }

    /// Brings up to date the outputs of `tile` that are worked out from its states.
    pub fn refresh(&mut self, tile: usize, runs: &[u64]) {
        self.run(|kernel| &kernel.refresh, tile, runs);
    }

    #[inline(always)]
    fn run(&mut self, program: impl Fn(&Kernel) -> &[Segment], tile: usize, runs: &[u64]) {
        self.columns.select(tile, (self.day - 1).rem_euclid(CHUNK_DAYS as i64) as usize);
        let Self { kernel, columns, daily, luck, windows, stride, day, .. } = self;
        for segment in program(kernel) {
            #[cfg(target_arch = "x86_64")]
            if let Some(code) = &segment.code {
                code.run(columns, runs.len());
                continue;
            }
            let windows = (aligned(&mut windows[tile]), *stride);
            Interpreter { kernel, columns, daily, luck, windows, day: *day, tile, runs }
                .run(&segment.steps);
        }
    }

    /// A tile's own columns, which [`Kernel::column_of`] numbers.
    #[inline]
    pub fn tile(&self, tile: usize) -> &[Column] {
        self.columns.own(tile)
    }

    #[inline]
    pub fn output(&self, tile: usize, output: usize) -> &Column {
        &self.tile(tile)[self.kernel.column_of(output)]
    }

    /// For setting an output that is a state.
    #[inline]
    pub fn output_mut(&mut self, tile: usize, output: usize) -> &mut Column {
        self.columns.own_mut(tile, self.kernel.column_of(output))
    }

    /// The run in lane `from` goes on in lane `to`. Only between chunks.
    #[inline]
    pub fn move_lane(&mut self, from: usize, to: usize) {
        self.columns.copy_lane(locate(from), locate(to), self.kernel.state_columns);
        let ((from_tile, from), (to_tile, to)) = (locate(from), locate(to));
        let length = self.kernel.window_rows * self.stride;
        match self.windows.get_disjoint_mut([from_tile, to_tile]) {
            _ if length == 0 => {}
            Ok([source, target]) => {
                let (source, target) = (aligned(source), aligned(target));
                (0..length)
                    .step_by(self.stride)
                    .for_each(|row| target[row + to] = source[row + from]);
            }
            Err(_) => {
                let rows = aligned(&mut self.windows[to_tile]);
                (0..length).step_by(self.stride).for_each(|row| rows[row + to] = rows[row + from]);
            }
        }
    }
}

/// From the first number that starts a line of the cache.
#[inline(always)]
fn aligned(numbers: &mut [f64]) -> &mut [f64] {
    let skipped = numbers.as_ptr().addr().wrapping_neg() % 64 / size_of::<f64>();
    &mut numbers[skipped..]
}
