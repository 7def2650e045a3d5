//! Playing a tile's chunk of days in the packed twin of its kernel, two runs to a lane.

use std::arch::x86_64::{__m128i, __m256i};
use std::ops::Range;

use pulp::bytemuck::cast_slice_mut;
use pulp::x86::V3;

use super::Machine;
use crate::base::lanes::{Column, LANES};
use crate::base::luck::CHUNK_DAYS;

/// Packing and unpacking cost about as much as fewer days save.
const FEWEST_DAYS: usize = 6;
/// Runs do not matter to a packed kernel, but their number does.
const ANY_RUNS: [u64; LANES / 2] = [0; LANES / 2];

/// The first half of a column of the twin, as the integers of so many times eight lanes.
#[inline(always)]
fn integers(twin: &mut Machine, output: usize, eights: usize) -> &mut [[i32; 8]] {
    &mut cast_slice_mut(&mut twin.output_mut(0, output)[..])[..eights]
}

/// A number that does not fit becomes the lowest integer. Of a mask or a count, the low bits stay.
#[inline(always)]
fn pack(cpu: V3, from: &Column, is_number: bool, to: &mut [[i32; 8]]) {
    let pairs = to.iter_mut().zip(from.as_chunks::<4>().0.as_chunks::<2>().0);
    if is_number {
        for (to, &[low, high]) in pairs {
            let [low, high] = [pulp::cast(low), pulp::cast(high)];
            *to = pulp::cast([cpu.avx._mm256_cvtpd_epi32(low), cpu.avx._mm256_cvtpd_epi32(high)]);
        }
    } else {
        for (to, &[low, high]) in pairs {
            let evens = cpu.avx._mm256_shuffle_ps::<0x88>(pulp::cast(low), pulp::cast(high));
            *to = pulp::cast(cpu.avx2._mm256_permute4x64_epi64::<0xd8>(pulp::cast(evens)));
        }
    }
}

#[inline(always)]
fn unpack(cpu: V3, from: &[[i32; 8]], is_number: bool, to: &mut Column) {
    let pairs = to.as_chunks_mut::<4>().0.iter_mut().zip(from.as_flattened().as_chunks::<4>().0);
    if is_number {
        for (to, &from) in pairs {
            *to = pulp::cast(cpu.avx._mm256_cvtepi32_pd(pulp::cast::<_, __m128i>(from)));
        }
    } else {
        for (to, &from) in pairs {
            *to = pulp::cast::<__m256i, _>(cpu.avx2._mm256_cvtepi32_epi64(pulp::cast(from)));
        }
    }
}

impl Machine {
    /// Plays `days` of the first `lanes` of `tile`, of which the first has begun. It stops once the
    /// output `live` is 0 in all of them. False if nothing was played, for want of a packed kernel or
    /// because a number is too large for it.
    pub fn play_packed(
        &mut self,
        tile: usize,
        lanes: usize,
        days: Range<u32>,
        live: Option<usize>,
    ) -> bool {
        let Self { kernel, columns, twin, .. } = self;
        let (Some(packed), Some(cpu), FEWEST_DAYS..) =
            (&kernel.packed, kernel.path.avx2(), days.len())
        else {
            return false;
        };
        let twin = twin.get_or_insert_with(|| {
            let mut twin = Box::new(Self::new(packed.kernel.clone(), 0));
            twin.reset(&ANY_RUNS);
            twin
        });
        let (live, eights) = (live.map(|it| kernel.column_of(it)), lanes.div_ceil(8));
        let live = packed.states.iter().position(|state| Some(state.column) == live);
        cpu.vectorize(
            #[inline(always)]
            || {
                for (output, state) in packed.states.iter().enumerate() {
                    let to = integers(twin, output, eights);
                    pack(cpu, &columns.own(tile)[state.column], state.limits.is_some(), to);
                    let Some([low, high]) = state.limits else { continue };
                    let (mut least, mut most) = ([low; 8], [high; 8]);
                    for eight in to {
                        for lane in 0..8 {
                            least[lane] = least[lane].min(eight[lane]);
                            most[lane] = most[lane].max(eight[lane]);
                        }
                    }
                    if least != [low; 8] || most != [high; 8] {
                        return false;
                    }
                }
                for day in days.map(|day| (day - 1) as usize % CHUNK_DAYS) {
                    if let Some(live) = live
                        && integers(twin, live, eights).iter().all(|eight| *eight == [0; 8])
                    {
                        break;
                    }
                    for (output, &input) in (packed.states.len()..).zip(&packed.inputs) {
                        let words = columns.narrow[input][day].as_chunks::<8>().0;
                        let to = integers(twin, output, eights).iter_mut().zip(words);
                        to.for_each(|(to, &words)| *to = pulp::cast(words));
                    }
                    twin.play(0, &ANY_RUNS[..4 * eights]);
                }
                for (output, state) in packed.states.iter().enumerate() {
                    let to = columns.own_mut(tile, state.column);
                    unpack(cpu, integers(twin, output, eights), state.limits.is_some(), to);
                }
                true
            },
        )
    }
}
