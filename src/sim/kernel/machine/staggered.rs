//! [`StaggeredInputs`]: the inputs of a machine whose lanes are each on a day of their own.

use super::Machine;
use crate::base::lanes::{Column, LANES, locate};
use crate::base::luck::CHUNK_DAYS;
use crate::sim::kernel::source::{Chunk, Fill};

/// What is left of a lane's chunk, and the next.
const AHEAD: usize = 2 * CHUNK_DAYS;

/// The machine stays on day 1, and is fed the inputs of each step as that day's.
pub struct StaggeredInputs {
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

impl StaggeredInputs {
    pub fn new(machine: &Machine, lanes: usize, day_limit: u32) -> Self {
        Self {
            narrow: Rings::new(machine.inputs.narrow.len(), lanes),
            wide: Rings::new(machine.inputs.wide.len(), lanes),
            lanes: vec![Lane::default(); lanes],
            step: 0,
            chunks: day_limit.div_ceil(CHUNK_DAYS as u32),
        }
    }

    /// Goes to the next step, which is day 1 of the runs that `starts` puts into lanes.
    pub fn advance(&mut self, machine: &mut Machine, starts: &[(usize, u64)]) {
        self.step += 1;
        for &(lane, run) in starts {
            self.lanes[lane] = Lane { run, first_step: self.step, fetched: 0 };
        }
        self.fetch(machine, starts.iter().map(|it| it.0).collect());
        // All lanes at once, so that many of them want the same chunk.
        if self.step.is_multiple_of(CHUNK_DAYS as u64) {
            let is_short = |&lane: &usize| {
                let lane = self.lanes[lane];
                lane.next_step() < self.step + CHUNK_DAYS as u64 && lane.fetched < self.chunks
            };
            self.fetch(machine, (0..self.lanes.len()).filter(is_short).collect());
        }
    }

    /// Makes the next chunk of each of `lanes`.
    fn fetch(&mut self, machine: &mut Machine, lanes: Vec<usize>) {
        let mut wanted = Vec::from_iter(lanes.into_iter().map(|it| (self.lanes[it].fetched, it)));
        wanted.sort_by_key(|it| it.0);
        for alike in wanted.chunk_by(|a, b| a.0 == b.0).flat_map(|it| it.chunks(LANES)) {
            let runs = Vec::from_iter(alike.iter().map(|it| self.lanes[it.1].run));
            let places =
                Vec::from_iter(alike.iter().map(|it| (it.1, self.lanes[it.1].next_step())));
            self.narrow.fill(&mut machine.inputs.narrow, &runs, alike[0].0, &places);
            self.wide.fill(&mut machine.inputs.wide, &runs, alike[0].0, &places);
            alike.iter().for_each(|it| self.lanes[it.1].fetched += 1);
        }
    }

    /// Gives the machine this step's inputs of `tile`.
    pub fn feed(&self, machine: &mut Machine, tile: usize) {
        let (step, columns) = (self.step as usize % AHEAD, &mut machine.columns);
        for (own, steps) in columns.narrow.iter_mut().zip(&self.narrow.steps) {
            own[0] = steps[tile][step];
        }
        for (input, steps) in self.wide.steps.iter().enumerate() {
            columns.wide_mut(input)[0] = steps[tile][step];
        }
    }
}
