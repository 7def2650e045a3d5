//! [`WholeMachine`]: a batch of runs in whole numbers, played from their start to their end.

use super::kernel::WholeKernel;
use super::placed::Placed;
use crate::base::error::Result;
use crate::base::lanes::{Column, Cpu, LANES, locate};
use crate::base::luck::CHUNK_DAYS;
use crate::sim::kernel::columns::GROUP;
use crate::sim::kernel::machine::{InputCache, Machine, Request};
use crate::sim::kernel::source::{Chunk, Fill};
use crate::sim::kernel::whole_code::WholeColumns;

/// The turns that a tile plays before its runs that are over leave it.
const TURNS_IN_A_ROW: usize = 128;
/// A batch that cannot go on is found out within so many chunks.
const CHUNKS_UNCHECKED: u32 = 32;

/// The live runs are in the first lanes. One that ends changes places with the last of them.
pub struct WholeMachine<'a> {
    kernel: &'a WholeKernel,
    /// The run in each lane.
    pub runs: Vec<u64>,
    live: usize,
    /// The columns of each tile in turn.
    own: &'a mut [Column<u32>],
    temporaries: Vec<Column<u32>>,
    scalars: Vec<Column<u32>>,
    inputs: Vec<Chunk<u32>>,
    fills: Vec<Fill<u32>>,
    /// Makes the luck of a game with turns.
    words: Option<Machine>,
}

impl<'a> WholeMachine<'a> {
    /// `runs` at their start, one to a lane. Their states go into `own`, which a caller keeps from
    /// batch to batch, since the allocator would hand so much back to the system each time.
    pub fn new(
        kernel: &'a WholeKernel,
        seed: u64,
        runs: Vec<u64>,
        own: &'a mut Vec<Column<u32>>,
    ) -> Self {
        let tile = Vec::from_iter(kernel.initial.iter().map(|&value| Column::filled(value as u32)));
        own.clear();
        (0..runs.len().div_ceil(LANES)).for_each(|_| own.extend_from_slice(&tile));
        if let (last, used @ 1..) = locate(runs.len()) {
            own[last * tile.len() + kernel.live_column][used..].fill(0);
        }
        let scalars = kernel.constants.chunks(LANES / GROUP).map(|constants| {
            Column(std::array::from_fn(|lane| *constants.get(lane / GROUP).unwrap_or(&0) as u32))
        });
        Self {
            kernel,
            live: runs.len(),
            runs,
            own,
            temporaries: vec![Column::default(); kernel.code.temporaries()],
            scalars: scalars.collect(),
            inputs: vec![Chunk::default(); kernel.sources.len()],
            fills: kernel.sources.iter().map(|source| (source.start)(seed, kernel.path)).collect(),
            words: kernel.turns.as_ref().map(|turns| turns.words.machine(seed)),
        }
    }

    /// Plays all runs to their ends, and tells `between_chunks` the days played so far. Gives false
    /// if a run cannot go on in whole numbers, which leaves nothing of any use.
    pub fn play(
        &mut self,
        mut cache: Option<&mut InputCache>,
        mut between_chunks: impl FnMut(u32) -> Result<()>,
    ) -> Result<bool> {
        for chunk in 0.. {
            let played = match &self.kernel.turns {
                Some(turns) if self.live > 0 => self.own[turns.days_column][0],
                _ => chunk * CHUNK_DAYS as u32,
            };
            if self.live == 0 || played >= self.kernel.day_limit {
                break;
            }
            between_chunks(played)?;
            let days = CHUNK_DAYS.min((self.kernel.day_limit - played) as usize);
            // From the last tile to the first, so that all the runs behind a tile have played.
            for tile in (0..self.live.div_ceil(LANES)).rev() {
                self.play_tile(tile, chunk, days, cache.as_deref_mut());
                self.kernel.path.without_gathers().run(
                    #[inline(always)]
                    |cpu| self.retire(cpu, tile),
                );
            }
            if (chunk + 1) % CHUNKS_UNCHECKED == 0 && self.has_stopped() {
                return Ok(false);
            }
        }
        Ok(!self.has_stopped())
    }

    /// Whether any run has met a day that it cannot play. The mark stays in the lane where it did.
    fn has_stopped(&self) -> bool {
        let width = self.kernel.initial.len();
        let marks = self.own.iter().skip(width - 1).step_by(width);
        self.kernel.path.run(
            #[inline(always)]
            |_| marks.fold(0, |any, marks| marks.iter().fold(any, |any, mark| any | mark)) != 0,
        )
    }

    /// Plays the first `days` of a `chunk`, or in a game with turns some of those.
    fn play_tile(
        &mut self,
        tile: usize,
        chunk: u32,
        days: usize,
        mut cache: Option<&mut InputCache>,
    ) {
        let Self { kernel, temporaries, scalars, inputs, .. } = self;
        let runs = &self.runs[tile * LANES..self.live.min((tile + 1) * LANES)];
        let width = kernel.initial.len();
        let own = &mut self.own[tile * width..][..width];
        if let Some((turns, words)) = kernel.turns.as_ref().zip(self.words.as_mut()) {
            words.reset(runs);
            words.begin_day(1, 0, runs, None);
            for _ in 0..TURNS_IN_A_ROW {
                turns.words.draw(words, runs, own, inputs);
                kernel.code.run(
                    &mut WholeColumns { temporaries, own, inputs, scalars },
                    1,
                    runs.len(),
                );
                if own[kernel.live_column].iter().all(|&live| live == 0) {
                    break;
                }
            }
            return;
        }
        let request = Request { path: kernel.path, runs, chunk };
        for ((source, fill), out) in kernel.sources.iter().zip(&mut self.fills).zip(&mut *inputs) {
            request.serve(source, fill, cache.as_deref_mut(), out);
        }
        let mut columns = WholeColumns { temporaries, own, inputs, scalars };
        if chunk == 0 && kernel.has_day_zero {
            kernel.code.run(&mut columns, 1, runs.len());
        }
        kernel.code.run(&mut columns, days, runs.len());
    }

    /// Moves the runs of `tile` that have ended behind the live ones, so that tiles stay full.
    #[inline(always)]
    fn retire(&mut self, cpu: Cpu, tile: usize) {
        let width = self.kernel.initial.len();
        let (here, behind) = self.own[tile * width..].split_at_mut(width);
        let here = &mut here[..width - 1];
        let (runs, mut live) = (&mut self.runs[tile * LANES..], self.live - tile * LANES);
        let mut room = [0; LANES];
        let mut ended = cpu.clear_lanes(&here[self.kernel.live_column], live, &mut room);
        // The runs in later tiles are all live.
        while !ended.is_empty() && live > LANES {
            let (last_tile, last_lane) = locate(live - 1);
            let there = &mut behind[(last_tile - 1) * width..][..here.len()];
            let moved;
            (ended, moved) = ended.split_at(ended.len().saturating_sub(last_lane + 1));
            live -= moved.len();
            let (own_runs, last_runs) = runs.split_at_mut(live);
            swap_lanes((here, moved), (there, last_lane + 1 - moved.len()));
            for (&lane, run) in moved.iter().zip(last_runs) {
                std::mem::swap(&mut own_runs[usize::from(lane)], run);
            }
        }
        // From the last lane to the first, so that each changes places with a live run.
        for lane in ended.iter().rev().map(|&lane| usize::from(lane)) {
            live -= 1;
            runs.swap(lane, live);
            here.iter_mut().for_each(|column| column.swap(lane, live));
        }
        self.live = tile * LANES + live;
    }

    /// Writes a state of the runs in `tile` as floating point would hold it.
    #[inline(always)]
    pub fn widen(&self, tile: usize, state: &Placed, out: &mut Column) {
        state.widen(&self.own[tile * self.kernel.initial.len()..], out);
    }
}

/// Has the `lanes` of one tile change places with those from the `first` on of another.
#[inline(never)]
fn swap_lanes(
    (here, lanes): (&mut [Column<u32>], &[u8]),
    (there, first): (&mut [Column<u32>], usize),
) {
    for (&lane, other) in lanes.iter().zip(first..LANES) {
        let lane = usize::from(lane).min(LANES - 1);
        for (here, there) in here.iter_mut().zip(&mut *there) {
            std::mem::swap(&mut here[lane], &mut there[other]);
        }
    }
}
