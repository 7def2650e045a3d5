//! [`WholeMachine`]: a batch of runs in whole numbers, played from their start to their end.

use super::bounds::Meaning;
use super::kernel::{Final, WholeKernel};
use crate::base::error::Result;
use crate::base::lanes::{Column, Cpu, LANES, locate};
use crate::base::luck::CHUNK_DAYS;
use crate::sim::kernel::columns::GROUP;
use crate::sim::kernel::machine::{InputCache, Request};
use crate::sim::kernel::source::{Chunk, Fill};
use crate::sim::kernel::whole_code::WholeColumns;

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
        }
    }

    /// Plays all runs to their ends, and tells `between_chunks` the days played so far. Gives false
    /// if a run cannot go on in whole numbers, which leaves nothing of any use.
    pub fn play(
        &mut self,
        mut cache: Option<&mut InputCache>,
        mut between_chunks: impl FnMut(u32) -> Result<()>,
    ) -> Result<bool> {
        let day_limit = self.kernel.day_limit;
        for (chunk, played) in (0..).zip((0..day_limit).step_by(CHUNK_DAYS)) {
            between_chunks(played)?;
            let days = CHUNK_DAYS.min((day_limit - played) as usize);
            for tile in 0..self.live.div_ceil(LANES) {
                if !self.play_tile(tile, chunk, days, cache.as_deref_mut()) {
                    return Ok(false);
                }
            }
            self.kernel.path.without_gathers().run(
                #[inline(always)]
                |cpu| self.retire(cpu),
            );
            if self.live == 0 {
                break;
            }
        }
        Ok(true)
    }

    /// Plays the first `days` of a `chunk`, and gives whether all of the tile's runs can go on.
    fn play_tile(
        &mut self,
        tile: usize,
        chunk: u32,
        days: usize,
        mut cache: Option<&mut InputCache>,
    ) -> bool {
        let Self { kernel, temporaries, scalars, inputs, .. } = self;
        let runs = &self.runs[tile * LANES..self.live.min((tile + 1) * LANES)];
        let request = Request { path: kernel.path, runs, chunk };
        for ((source, fill), out) in kernel.sources.iter().zip(&mut self.fills).zip(&mut *inputs) {
            request.serve(source, fill, cache.as_deref_mut(), out);
        }
        let width = kernel.initial.len();
        let own = &mut self.own[tile * width..][..width];
        let mut columns = WholeColumns { temporaries, own, inputs, scalars };
        if chunk == 0 && kernel.has_day_zero {
            kernel.code.run(&mut columns, 1, runs.len());
        }
        kernel.code.run(&mut columns, days, runs.len());
        columns.own[width - 1].iter().fold(0, |any, has_stopped| any | has_stopped) == 0
    }

    /// Moves the runs that have ended behind the live ones, so that tiles stay full.
    #[inline(always)]
    fn retire(&mut self, cpu: Cpu) {
        let (width, live_column) = (self.kernel.initial.len(), self.kernel.live_column);
        let (runs, mut last) = (self.runs.as_mut_slice(), self.live);
        for tile in (0..last.div_ceil(LANES)).rev() {
            let (here, behind) = self.own[tile * width..].split_at_mut(width);
            let (live, count) = (&here[live_column], (last - tile * LANES) as u32);
            let over = cpu.lanes_where(|lane| (live[lane] == 0) & ((lane as u32) < count));
            // The last column is 0 in every lane.
            let here = &mut here[..width - 1];
            // From the last lane to the first, so that each changes places with a live run.
            for lane in over {
                last -= 1;
                runs.swap(tile * LANES + lane, last);
                let ((last_tile, last_lane), lane) = (locate(last), lane.min(LANES - 1));
                if last_tile == tile {
                    here.iter_mut().for_each(|column| column.swap(lane, last_lane));
                    continue;
                }
                let there = &mut behind[(last_tile - tile - 1) * width..][..here.len()];
                for (here, there) in here.iter_mut().zip(there) {
                    std::mem::swap(&mut here[lane], &mut there[last_lane]);
                }
            }
        }
        self.live = last;
    }

    /// Writes a state of the runs in `tile` as floating point would hold it.
    #[inline(always)]
    pub fn widen(&self, tile: usize, state: &Final, out: &mut Column) {
        let column = &self.own[tile * self.kernel.initial.len() + state.column];
        let lanes = out.iter_mut().zip(column.iter().map(|&bits| bits as i32));
        match state.meaning {
            Meaning::Number => lanes.for_each(|(out, number)| *out = number.into()),
            Meaning::Mask | Meaning::Count => {
                lanes.for_each(|(out, bits)| *out = f64::from_bits(i64::from(bits) as u64));
            }
        }
    }
}
