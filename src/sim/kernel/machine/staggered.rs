//! [`Staggered`]: the days and the inputs of a machine whose lanes are each on a day of their own.

use super::inputs::Inputs;
use crate::base::lanes::{Column, LANES, locate};
use crate::base::luck::CHUNK_DAYS;
use crate::sim::kernel::columns::Columns;
use crate::sim::kernel::layout::Layout;
use crate::sim::kernel::source::{Chunk, Fill};

/// What is left of a lane's chunk, and the next.
const AHEAD: usize = 2 * CHUNK_DAYS;

/// The machine stays on day 1, and is fed the inputs of each step as that day's.
pub struct Staggered {
    narrow: Rings<u32>,
    wide: Rings<f64>,
    lanes: Vec<Lane>,
    step: u64,
    /// The chunks that a run has.
    chunks: u32,
}

#[derive(Clone, Copy, Default)]
struct Lane {
    run: u64,
    first_step: u64,
    fetched: u32,
}

impl Lane {
    /// The first step for which it has no inputs.
    fn next_step(self) -> u64 {
        self.first_step + u64::from(self.fetched) * CHUNK_DAYS as u64
    }
}

struct Rings<T> {
    /// For each input and tile, a column for each step, round and round.
    steps: Vec<Vec<[Column<T>; AHEAD]>>,
    made: Box<Chunk<T>>,
}

impl<T: Copy + Default> Rings<T> {
    fn new(inputs: usize, lanes: usize) -> Self {
        let tiles = vec![[Column::default(); AHEAD]; lanes.div_ceil(LANES)];
        Self { steps: vec![tiles; inputs], made: Box::default() }
    }

    /// Makes one `chunk` of `runs`, for the lanes and from the steps that `places` name.
    fn fill(&mut self, fills: &mut [Fill<T>], runs: &[u64], chunk: u32, places: &[(usize, u64)]) {
        for (fill, steps) in fills.iter_mut().zip(&mut self.steps) {
            fill(runs, chunk, &mut self.made);
            for (from, &(lane, first)) in places.iter().enumerate() {
                let (tile, lane) = locate(lane);
                for (step, made) in (first..).zip(&*self.made) {
                    steps[tile][step as usize % AHEAD][lane] = made[from];
                }
            }
        }
    }
}

impl Staggered {
    pub fn new(layout: &Layout, lanes: usize) -> Self {
        Self {
            narrow: Rings::new(layout.narrow.len(), lanes),
            wide: Rings::new(layout.wide.len(), lanes),
            lanes: vec![Lane::default(); lanes],
            step: 0,
            chunks: layout.graph.day_limit.div_ceil(CHUNK_DAYS as u32),
        }
    }

    /// Goes to the next step, which in the `fresh` lanes is day 1 of their run of `runs`.
    pub fn advance(&mut self, inputs: &mut Inputs, runs: &[u64], fresh: &[usize]) {
        self.step += 1;
        for &lane in fresh {
            self.lanes[lane] = Lane { run: runs[lane], first_step: self.step, fetched: 0 };
        }
        self.fetch(inputs, fresh.to_vec());
        // All lanes at once, so that many of them want the same chunk.
        if self.step.is_multiple_of(CHUNK_DAYS as u64) {
            let is_short = |&lane: &usize| {
                let lane = self.lanes[lane];
                lane.next_step() < self.step + CHUNK_DAYS as u64 && lane.fetched < self.chunks
            };
            self.fetch(inputs, (0..self.lanes.len()).filter(is_short).collect());
        }
    }

    /// Makes the next chunk of each of the `wanting` lanes.
    fn fetch(&mut self, inputs: &mut Inputs, mut wanting: Vec<usize>) {
        let Self { narrow, wide, lanes, .. } = self;
        wanting.sort_by_key(|&lane| lanes[lane].fetched);
        let by_chunk = wanting.chunk_by(|&one, &next| lanes[one].fetched == lanes[next].fetched);
        for tile in by_chunk.flat_map(|alike| alike.chunks(LANES)) {
            let chunk = lanes[tile[0]].fetched;
            let runs = Vec::from_iter(tile.iter().map(|&lane| lanes[lane].run));
            let places = Vec::from_iter(tile.iter().map(|&lane| (lane, lanes[lane].next_step())));
            narrow.fill(&mut inputs.narrow, &runs, chunk, &places);
            wide.fill(&mut inputs.wide, &runs, chunk, &places);
        }
        wanting.into_iter().for_each(|lane| lanes[lane].fetched += 1);
    }

    /// Puts this step's days and inputs of `tile` into `columns`.
    pub fn feed(&self, layout: &Layout, tile: usize, columns: &mut Columns) {
        if let Some(day_column) = layout.day_column {
            let days = columns.own_mut(tile, day_column).iter_mut();
            for (day, lane) in days.zip(&self.lanes[tile * LANES..]) {
                *day = f64::from((self.step - lane.first_step + 1) as u32);
            }
        }
        let step = self.step as usize % AHEAD;
        for (own, steps) in columns.narrow.iter_mut().zip(&self.narrow.steps) {
            own[0] = steps[tile][step];
        }
        for (input, steps) in self.wide.steps.iter().enumerate() {
            columns.wide_mut(input)[0] = steps[tile][step];
        }
    }
}
