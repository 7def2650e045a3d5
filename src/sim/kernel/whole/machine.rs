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
            // From the last tile to the first, so that all the runs behind a tile have played.
            for tile in (0..self.live.div_ceil(LANES)).rev() {
                self.play_tile(tile, chunk, days, cache.as_deref_mut());
                let can_go_on = self.kernel.path.without_gathers().run(
                    #[inline(always)]
                    |cpu| self.retire(cpu, tile),
                );
                if !can_go_on {
                    return Ok(false);
                }
            }
            if self.live == 0 {
                break;
            }
        }
        Ok(true)
    }

    /// Plays the first `days` of a `chunk`.
    fn play_tile(
        &mut self,
        tile: usize,
        chunk: u32,
        days: usize,
        mut cache: Option<&mut InputCache>,
    ) {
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
    }

    /// Moves the runs of `tile` that have ended behind the live ones, so that tiles stay full. Gives
    /// false if one of its runs cannot go on.
    #[inline(always)]
    fn retire(&mut self, cpu: Cpu, tile: usize) -> bool {
        let width = self.kernel.initial.len();
        let (here, behind) = self.own[tile * width..].split_at_mut(width);
        let (here, has_stopped) = here.split_at_mut(width - 1);
        if has_stopped[0].iter().fold(0, |any, has_stopped| any | has_stopped) != 0 {
            return false;
        }
        let (runs, mut live) = (&mut self.runs[tile * LANES..], self.live - tile * LANES);
        let mut room = [0; LANES];
        let mut ended = cpu.clear_lanes(&here[self.kernel.live_column], live, &mut room);
        // From the last lane to the first, so that each changes places with a live run.
        while !ended.is_empty() && live > LANES {
            let (last_tile, last_lane) = locate(live - 1);
            let there = &mut behind[(last_tile - 1) * width..][..here.len()];
            let moved;
            (ended, moved) = ended.split_at(ended.len().saturating_sub(last_lane + 1));
            for (&lane, last_lane) in moved.iter().rev().zip((0..=last_lane).rev()) {
                let (lane, last_lane) =
                    (usize::from(lane).min(LANES - 1), last_lane.min(LANES - 1));
                live -= 1;
                runs.swap(lane, live);
                for (here, there) in here.iter_mut().zip(&mut *there) {
                    std::mem::swap(&mut here[lane], &mut there[last_lane]);
                }
            }
        }
        for lane in ended.iter().rev().map(|&lane| usize::from(lane)) {
            live -= 1;
            runs.swap(lane, live);
            here.iter_mut().for_each(|column| column.swap(lane, live));
        }
        self.live = tile * LANES + live;
        true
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
