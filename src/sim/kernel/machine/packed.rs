//! [`Packed`]: a chunk of draws that have few outcomes, in as few bits as tell them apart.

use std::hint::black_box;
use std::ops::Range;

use num_traits::AsPrimitive;

use super::rows::Rows;
use crate::base::lanes::{Column, LANES, VectorPath};
use crate::base::luck::CHUNK_DAYS;
use crate::sim::kernel::source::Chunk;

/// Lanes are unpacked in multiples of this, so that none is left over for a scalar loop.
const GROUP: usize = 16;

/// The words `W` of each run in turn, with `BITS` for each day. A bet on red takes a `u16` a chunk.
pub struct Packed<W, const BITS: usize>(Vec<W>);

impl<W: Default + Clone, const BITS: usize> Packed<W, BITS> {
    const WORDS: usize = BITS * CHUNK_DAYS / (8 * size_of::<W>());
    const DAYS_A_WORD: usize = CHUNK_DAYS / Self::WORDS;

    pub fn new(runs: usize) -> Self {
        Self(vec![W::default(); runs * Self::WORDS])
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

impl<W, const BITS: usize> Rows<u32> for Packed<W, BITS>
where
    W: Default + Copy + Send + Into<u32> + 'static,
    u32: AsPrimitive<W>,
{
    fn bytes(&self) -> usize {
        size_of_val(&self.0[..])
    }

    fn store(&mut self, path: VectorPath, columns: &Chunk<u32>, runs: &[u64], first: u64) {
        path.run(
            #[inline(always)]
            |_| {
                let words = &mut self.0[..];
                for word in 0..Self::WORDS {
                    let mut packed = Column::filled(0);
                    for lane in 0..LANES {
                        for day in 0..Self::DAYS_A_WORD {
                            let outcome = columns[word * Self::DAYS_A_WORD + day][lane];
                            packed[lane] |= outcome << (day * BITS);
                        }
                    }
                    if let Some(row) = Self::in_a_row(runs, first) {
                        let pairs = words[row].iter_mut().zip(packed.iter());
                        pairs.for_each(|(kept, packed)| *kept = packed.as_());
                        continue;
                    }
                    for (&run, &packed) in runs.iter().zip(packed.iter()) {
                        words[(run - first) as usize * Self::WORDS + word] = packed.as_();
                    }
                }
            },
        );
    }

    fn load(&self, path: VectorPath, columns: &mut Chunk<u32>, runs: &[u64], first: u64) {
        path.run(
            #[inline(always)]
            |cpu| {
                let words = &self.0[..];
                // If the compiler knew these it would shift, and with AVX2 AMD's shifts wait for stores.
                let bit_of_day: [u32; CHUNK_DAYS] = black_box(std::array::from_fn(|day| 1 << day));
                for word in 0..Self::WORDS {
                    let mut fetched = Column::filled(0);
                    let fetch = |(packed, &run): (&mut u32, &u64)| {
                        *packed = words[(run - first) as usize * Self::WORDS + word].into();
                    };
                    if let Some(row) = Self::in_a_row(runs, first) {
                        let pairs = fetched.iter_mut().zip(&words[row]);
                        pairs.for_each(|(packed, &kept)| *packed = kept.into());
                    } else {
                        // In groups, for which the compiler writes no loop.
                        let (groups, rest) = runs.as_chunks::<GROUP>();
                        for (packed, runs) in
                            fetched.as_chunks_mut::<GROUP>().0.iter_mut().zip(groups)
                        {
                            packed.iter_mut().zip(runs).for_each(fetch);
                        }
                        fetched[runs.len() - rest.len()..].iter_mut().zip(rest).for_each(fetch);
                    }
                    for lane in 0..runs.len().next_multiple_of(GROUP).min(LANES) {
                        for day in 0..Self::DAYS_A_WORD {
                            let outcome = match BITS {
                                1 if !cpu.path().is_avx512() => {
                                    u32::from(fetched[lane] & bit_of_day[day] != 0)
                                }
                                _ => fetched[lane] >> (day * BITS) & ((1 << BITS) - 1),
                            };
                            columns[word * Self::DAYS_A_WORD + day][lane] = outcome;
                        }
                    }
                }
            },
        );
    }
}
