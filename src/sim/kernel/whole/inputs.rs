//! [`Inputs`]: the luck of the tile in play, laid out as a kernel in whole numbers reads it.

use super::kernel::WholeKernel;
use crate::base::lanes::Column;
use crate::base::luck::CHUNK_DAYS;
use crate::sim::kernel::machine::{InputCache, Request};
use crate::sim::kernel::source::{Chunk, Fill, Source};

/// The chunks whose bits fit a lane.
const MOST_CHUNKS: usize = u32::BITS as usize / CHUNK_DAYS;

pub struct Inputs {
    /// One for each of the kernel's sources, and then those that hold each day's bit.
    pub chunks: Vec<Chunk<u32>>,
    fills: Vec<Fill<u32>>,
    bit_fills: Vec<Fill<u32>>,
    /// Where a source that is read as bits is drawn.
    outcomes: Vec<Chunk<u32>>,
}

impl Inputs {
    pub fn new(kernel: &WholeKernel, seed: u64) -> Self {
        let start = |source: &Source<u32>| (source.start)(seed, kernel.path);
        let (mut chunks, mut outcomes) = (vec![Chunk::default(); kernel.sources.len()], Vec::new());
        if !kernel.bit_sources.is_empty() {
            let day_bits = |chunk: usize| {
                std::array::from_fn(|day| Column::filled(1u32 << (chunk * CHUNK_DAYS + day)))
            };
            chunks.extend((0..MOST_CHUNKS).map(day_bits));
            outcomes.push(Chunk::default());
        }
        Self {
            chunks,
            fills: kernel.sources.iter().map(start).collect(),
            bit_fills: kernel.bit_sources.iter().map(start).collect(),
            outcomes,
        }
    }

    /// How many can be made ready at once, from that `chunk` on.
    pub fn most_chunks(kernel: &WholeKernel, chunk: u32) -> usize {
        let has_only_bits = kernel.sources.is_empty() && kernel.turns.is_none();
        if has_only_bits && chunk % 2 == 1 { MOST_CHUNKS } else { 1 }
    }

    /// Makes ready so many `chunks`, from that of the `request` on.
    pub fn fetch(
        &mut self,
        kernel: &WholeKernel,
        (request, chunks): (Request, usize),
        mut cache: Option<&mut InputCache>,
        temporaries: &mut [Column<u32>],
    ) {
        let by_day = kernel.sources.iter().zip(&mut self.fills).zip(&mut self.chunks);
        for ((source, fill), out) in by_day {
            request.serve(source, fill, cache.as_deref_mut(), out);
        }
        let in_bits = kernel.bit_sources.iter().zip(&mut self.bit_fills).zip(temporaries);
        for ((source, fill), bits) in in_bits {
            let room = &mut self.outcomes[0];
            request.serve_bits((source, fill), cache.as_deref_mut(), chunks, room, bits);
        }
    }
}
