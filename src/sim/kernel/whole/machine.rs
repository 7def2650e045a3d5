//! [`WholeMachine`]: a batch of runs in whole numbers, played from their start to their end.

use std::ops::Range;

use super::inputs::Inputs;
use super::kernel::WholeKernel;
use super::placed::Placed;
use super::retiring::Tiles;
use crate::base::error::Result;
use crate::base::lanes::{Column, LANES, locate};
use crate::base::luck::CHUNK_DAYS;
use crate::sim::kernel::columns::GROUP;
use crate::sim::kernel::machine::{InputCache, Machine, Request};
use crate::sim::kernel::whole_code::WholeColumns;

/// The turns that a tile plays before its runs that are over leave it.
const TURNS_IN_A_ROW: usize = 128;
/// A run that has ended plays on until its tile stops. Stopping after each chunk pays only if one run
/// ends in a chunk for so many that go on.
const LIVE_PER_ENDED: usize = 5;
/// A batch that cannot go on is found out within so many chunks.
const CHUNKS_UNCHECKED: u32 = 32;

/// The live runs are in the first lanes. One that ends changes places with the last of them.
pub struct WholeMachine<'a> {
    kernel: &'a WholeKernel,
    runs: Range<u64>,
    /// Those of the tile in play.
    tile_runs: Box<Column<u64>>,
    live: usize,
    /// The columns of each tile in turn.
    own: &'a mut [Column<u32>],
    temporaries: Vec<Column<u32>>,
    scalars: Vec<Column<u32>>,
    inputs: Inputs,
    /// Makes the luck of a game with turns.
    words: Option<Machine>,
}

impl<'a> WholeMachine<'a> {
    /// `runs` at their start, one to a lane. Their states go into `own`, which a caller keeps from
    /// batch to batch, since the allocator would hand so much back to the system each time.
    pub fn new(
        kernel: &'a WholeKernel,
        seed: u64,
        runs: Range<u64>,
        own: &'a mut Vec<Column<u32>>,
    ) -> Self {
        let states =
            Vec::from_iter(kernel.initial.iter().map(|&value| Column::filled(value as u32)));
        let count = runs.clone().count();
        own.clear();
        own.reserve(count.div_ceil(LANES) * kernel.width());
        for first in (0..count as u32).step_by(LANES) {
            own.extend_from_slice(&states);
            let places = own.len() - kernel.width() + kernel.place_column();
            own[places] = Column(std::array::from_fn(|lane| first + lane as u32));
        }
        if let (last, used @ 1..) = locate(count) {
            own[last * kernel.width() + kernel.live_column][used..].fill(0);
        }
        let scalars = kernel.constants.chunks(LANES / GROUP).map(|constants| {
            Column(std::array::from_fn(|lane| *constants.get(lane / GROUP).unwrap_or(&0) as u32))
        });
        Self {
            kernel,
            live: count,
            tile_runs: Box::default(),
            runs,
            own,
            temporaries: vec![Column::default(); kernel.temporaries()],
            scalars: scalars.collect(),
            inputs: Inputs::new(kernel, seed),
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
        let (kernel, width) = (self.kernel, self.kernel.width());
        let (mut chunk, mut chunks, mut checked) = (0, 1, 0);
        while self.live > 0 {
            let played = match &kernel.turns {
                Some(turns) => self.own[turns.days_column][0],
                None => chunk * CHUNK_DAYS as u32,
            };
            if played >= kernel.day_limit {
                break;
            }
            between_chunks(played)?;
            let days = (chunks * CHUNK_DAYS).min((kernel.day_limit - played) as usize);
            let live_before = self.live;
            // From the last tile to the first, so that all the runs behind a tile have played.
            for tile in (0..self.live.div_ceil(LANES)).rev() {
                self.play_tile(tile, chunk, days, cache.as_deref_mut());
                let (own, live) = (&mut self.own[tile * width..], self.live - tile * LANES);
                let tiles = Tiles { own, width, live_column: kernel.live_column, live };
                self.live = tile * LANES + tiles.retire_from_first(kernel.path);
            }
            chunk += chunks as u32;
            let are_ends_rare = (live_before - self.live) * LIVE_PER_ENDED <= self.live * chunks;
            chunks = if are_ends_rare { Inputs::most_chunks(kernel, chunk) } else { 1 };
            if chunk - checked >= CHUNKS_UNCHECKED {
                checked = chunk;
                if self.has_stopped() {
                    return Ok(false);
                }
            }
        }
        Ok(!self.has_stopped())
    }

    /// Whether any run has met a day that it cannot play. The mark stays in the lane where it did.
    fn has_stopped(&self) -> bool {
        let width = self.kernel.width();
        let marks = self.own.iter().skip(width - 1).step_by(width);
        self.kernel.path.run(
            #[inline(always)]
            |_| marks.fold(0, |any, marks| marks.iter().fold(any, |any, mark| any | mark)) != 0,
        )
    }

    /// Plays so many `days` from the start of a `chunk`, or in a game with turns some of those.
    fn play_tile(&mut self, tile: usize, chunk: u32, days: usize, cache: Option<&mut InputCache>) {
        let Self { kernel, temporaries, scalars, inputs, tile_runs, .. } = self;
        let own = &mut self.own[tile * kernel.width()..][..kernel.width()];
        number_runs(kernel, own, self.runs.start, tile_runs);
        let runs = &tile_runs[..LANES.min(self.live - tile * LANES)];
        if let Some((turns, words)) = kernel.turns.as_ref().zip(self.words.as_mut()) {
            let inputs = &mut inputs.chunks;
            words.reset(runs);
            words.begin_day(1, 0, runs, None);
            for _ in 0..TURNS_IN_A_ROW {
                turns.words.draw(words, runs, own, inputs);
                kernel.code.run(
                    &mut WholeColumns { temporaries, own, inputs, scalars },
                    0..1,
                    runs.len(),
                );
                if own[kernel.live_column].iter().all(|&live| live == 0) {
                    break;
                }
            }
            return;
        }
        let request = Request { path: kernel.path, runs, chunk };
        inputs.fetch(kernel, (request, days.div_ceil(CHUNK_DAYS)), cache, temporaries);
        let mut columns = WholeColumns { temporaries, own, inputs: &inputs.chunks, scalars };
        if chunk == 0 && kernel.has_day_zero {
            kernel.code.run(&mut columns, 0..1, runs.len());
        }
        let Some(later_code) = &kernel.later_code else {
            return kernel.code.run(&mut columns, 0..days, runs.len());
        };
        if chunk == 0 {
            kernel.code.run(&mut columns, 0..1, runs.len());
        }
        later_code.run(&mut columns, usize::from(chunk == 0)..days, runs.len());
    }

    /// The number of the run in each lane of `tile` that has one.
    pub fn runs<'r>(&self, tile: usize, room: &'r mut Column<u64>) -> &'r [u64] {
        number_runs(self.kernel, &self.own[tile * self.kernel.width()..], self.runs.start, room);
        &room[..LANES.min(self.runs.clone().count() - tile * LANES)]
    }

    /// Writes a state of the runs in `tile` as floating point would hold it.
    #[inline(always)]
    pub fn widen(&self, tile: usize, state: &Placed, out: &mut Column) {
        state.widen(&self.own[tile * self.kernel.width()..], out);
    }
}

/// Writes the number of each run in the `own` columns of a tile, in a batch that starts at `first`.
fn number_runs(kernel: &WholeKernel, own: &[Column<u32>], first: u64, runs: &mut Column<u64>) {
    let places = &own[kernel.place_column()];
    kernel.path.run(
        #[inline(always)]
        |_| *runs = Column(std::array::from_fn(|lane| first.wrapping_add(places[lane].into()))),
    );
}
