//! [`Packed`]: a chunk of draws that have few outcomes, in as few bits as tell them apart.

use std::hint::black_box;
use std::ops::Range;

use super::rows::{Request, Rows};
use crate::base::lanes::{Column, LANES};
use crate::base::luck::CHUNK_DAYS;
use crate::sim::kernel::source::Chunk;

/// Lanes are unpacked in multiples of this, so that none is left over for a scalar loop.
const GROUP: usize = 16;

/// The words of each run in turn, with `BITS` for each day.
pub struct Packed<const BITS: usize>(Vec<u32>);

/// For two outcomes, as a bet on red has. A word holds an odd chunk, and above it the next one.
pub type Bits = Packed<1>;

impl<const BITS: usize> Packed<BITS> {
    const WORDS: usize = (BITS * CHUNK_DAYS).div_ceil(u32::BITS as usize);
    const DAYS_A_WORD: usize = CHUNK_DAYS / Self::WORDS;

    pub fn new(runs: usize) -> Self {
        // Not zeros, whose pages the system would map once to be read and again to be written.
        Self(vec![u32::MAX; runs * Self::WORDS])
    }

    /// The lowest of a word's bits that is of this `chunk`.
    fn first_bit(chunk: u32) -> usize {
        if BITS == 1 && chunk.is_multiple_of(2) { CHUNK_DAYS } else { 0 }
    }

    /// That `word` of each lane of these `columns`.
    #[inline(always)]
    fn pack(columns: &Chunk<u32>, word: usize) -> Column<u32> {
        let (days, mut packed) = (&columns[word * Self::DAYS_A_WORD..], Column::filled(0));
        for lane in 0..LANES {
            for day in 0..Self::DAYS_A_WORD {
                packed[lane] |= days[day][lane] << (day * BITS);
            }
        }
        packed
    }

    /// `old` with the days of `packed` in it from the `first_bit` on.
    #[inline(always)]
    fn joined(old: u32, packed: u32, first_bit: usize) -> u32 {
        old & !(u32::MAX >> (32 - BITS * Self::DAYS_A_WORD) << first_bit) | packed << first_bit
    }

    /// Writes that `word` of each run, where row 0 is of run `first`.
    #[inline(always)]
    fn gather(&self, word: usize, runs: &[u64], first: u64, out: &mut Column<u32>) {
        let words = &self.0[..];
        if let Some(rows) = Self::in_a_row(runs, first) {
            return out[..runs.len()].copy_from_slice(&words[rows]);
        }
        let fetch = |(out, &run): (&mut u32, &u64)| {
            *out = words[(run - first) as usize * Self::WORDS + word];
        };
        // In groups, for which the compiler writes no loop.
        let (groups, rest) = runs.as_chunks::<GROUP>();
        for (out, runs) in out.as_chunks_mut::<GROUP>().0.iter_mut().zip(groups) {
            out.iter_mut().zip(runs).for_each(fetch);
        }
        out[runs.len() - rest.len()..].iter_mut().zip(rest).for_each(fetch);
    }

    /// The places of the words of `runs`, if each follows the last, as they do until a run ends.
    #[inline(always)]
    fn in_a_row(runs: &[u64], first: u64) -> Option<Range<usize>> {
        let (&start, &last) = runs.first().zip(runs.last()).filter(|_| Self::WORDS == 1)?;
        let gaps = || runs.iter().zip(start..).fold(0, |gaps, (run, next)| gaps | run ^ next);
        let is_row = last.wrapping_sub(start) == runs.len() as u64 - 1 && gaps() == 0;
        is_row.then(|| (start - first) as usize..(last - first) as usize + 1)
    }
}

impl Bits {
    /// Writes the days of the `request` to `bits`, and those of the next chunk if they are kept here.
    pub fn load_bits(&self, request: Request, first: u64, bits: &mut Column<u32>) {
        request.path.run(
            #[inline(always)]
            |_| {
                self.gather(0, request.runs, first, bits);
                if Self::first_bit(request.chunk) > 0 {
                    bits.iter_mut().for_each(|bits| *bits >>= CHUNK_DAYS);
                }
            },
        );
    }

    /// Puts the days of `columns` into `bits`, after those of so many `earlier` chunks.
    #[inline(always)]
    pub fn append(columns: &Chunk<u32>, earlier: usize, bits: &mut Column<u32>) {
        let packed = Self::pack(columns, 0);
        for lane in 0..LANES {
            bits[lane] = Self::joined(bits[lane], packed[lane], earlier * CHUNK_DAYS);
        }
    }
}

impl<const BITS: usize> Rows<u32> for Packed<BITS> {
    fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }

    fn have_room_for(&self, chunk: u32) -> bool {
        Self::first_bit(chunk) > 0
    }

    fn store(&mut self, Request { path, runs, chunk }: Request, first: u64, columns: &Chunk<u32>) {
        path.run(
            #[inline(always)]
            |_| {
                let (words, first_bit) = (&mut self.0[..], Self::first_bit(chunk));
                let keep = |kept: &mut u32, packed| *kept = Self::joined(*kept, packed, first_bit);
                for word in 0..Self::WORDS {
                    let packed = Self::pack(columns, word);
                    if let Some(rows) = Self::in_a_row(runs, first) {
                        let pairs = words[rows].iter_mut().zip(packed.iter());
                        pairs.for_each(|(kept, &packed)| keep(kept, packed));
                        continue;
                    }
                    for (&run, &packed) in runs.iter().zip(packed.iter()) {
                        keep(&mut words[(run - first) as usize * Self::WORDS + word], packed);
                    }
                }
            },
        );
    }

    fn load(&self, Request { path, runs, chunk }: Request, first: u64, columns: &mut Chunk<u32>) {
        path.run(
            #[inline(always)]
            |cpu| {
                let first_bit = Self::first_bit(chunk);
                // If the compiler knew these it would shift, and with AVX2 AMD's shifts wait for stores.
                let bit_of_day: [u32; CHUNK_DAYS] = black_box(std::array::from_fn(|day| 1 << day));
                for word in 0..Self::WORDS {
                    let mut fetched = Column::filled(0);
                    self.gather(word, runs, first, &mut fetched);
                    for lane in 0..runs.len().next_multiple_of(GROUP).min(LANES) {
                        let days = fetched[lane] >> first_bit;
                        for day in 0..Self::DAYS_A_WORD {
                            let outcome = match BITS {
                                1 if !cpu.path().is_avx512() => {
                                    u32::from(days & bit_of_day[day] != 0)
                                }
                                _ => days >> (day * BITS) & ((1 << BITS) - 1),
                            };
                            columns[word * Self::DAYS_A_WORD + day][lane] = outcome;
                        }
                    }
                }
            },
        );
    }
}
