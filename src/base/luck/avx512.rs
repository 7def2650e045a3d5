//! ChaCha8 for 32 runs at a time in AVX-512. A vector of blocks has four chains of steps, and on a
//! Zen 5 each step takes two cycles, so only two vectors abreast keep the processor busy.

use std::arch::x86_64::__m512i;

use pulp::x86::V4;

use super::quarter_round::quarter_round;
use super::{CHUNK_DAYS, Reading};
use crate::base::lanes::Column;

const VECTOR: usize = 16;
const ABREAST: usize = 2;
const COLUMNS: [[usize; 4]; 4] = [[0, 4, 8, 12], [1, 5, 9, 13], [2, 6, 10, 14], [3, 7, 11, 15]];
const DIAGONALS: [[usize; 4]; 4] = [[0, 5, 10, 15], [1, 6, 11, 12], [2, 7, 8, 13], [3, 4, 9, 14]];

type Blocks = [[__m512i; CHUNK_DAYS]; ABREAST];

#[inline(always)]
pub fn draw(
    cpu: V4,
    start: [u32; CHUNK_DAYS],
    streams: &Column<u32>,
    lanes: usize,
    reading: Reading,
    out: &mut [Column<u32>; CHUNK_DAYS],
) {
    let offset = if let Reading::Plus(offset) = reading { offset } else { 0 };
    // Only one column has the run's number, so the first round of the others is the same in all lanes.
    let mut shared = start;
    for column in [0, 1, 3] {
        quarter_round(&mut shared, COLUMNS[column]);
    }
    let groups = streams.as_chunks::<VECTOR>().0.as_chunks::<ABREAST>().0;
    for (group, streams) in groups.iter().enumerate().take(lanes.div_ceil(VECTOR * ABREAST)) {
        let mut x: Blocks = [[splat(0); CHUNK_DAYS]; ABREAST];
        for vector in 0..ABREAST {
            for word in 0..CHUNK_DAYS {
                x[vector][word] = splat(shared[word]);
            }
            x[vector][14] = pulp::cast(streams[vector]);
        }
        round(cpu, &mut x, [COLUMNS[2]]);
        round(cpu, &mut x, DIAGONALS);
        // Unrolled, the rounds would be put into an order that needs fewer registers, and is slower.
        for _ in 0..std::hint::black_box(3) {
            round(cpu, &mut x, COLUMNS);
            round(cpu, &mut x, DIAGONALS);
        }
        for vector in 0..ABREAST {
            x[vector][14] =
                cpu.avx512f._mm512_add_epi32(x[vector][14], pulp::cast(streams[vector]));
        }
        macro_rules! store_each {
            (|$words:ident| $read:expr) => {
                for word in 0..CHUNK_DAYS {
                    let added = splat(start[word].wrapping_add(offset));
                    for vector in 0..ABREAST {
                        let $words = cpu.avx512f._mm512_add_epi32(x[vector][word], added);
                        out[word].as_chunks_mut::<VECTOR>().0[ABREAST * group + vector] =
                            pulp::cast($read);
                    }
                }
            };
        }
        match reading {
            Reading::Plus(_) => store_each!(|words| words),
            Reading::AtLeast(threshold) => store_each!(|words| at_least(cpu, words, threshold)),
            Reading::Share(count) => store_each!(|words| share(cpu, words, count)),
        }
    }
}

#[inline(always)]
fn splat(word: u32) -> __m512i {
    pulp::cast([word; VECTOR])
}

#[inline(always)]
fn at_least(cpu: V4, words: __m512i, threshold: u32) -> __m512i {
    let holds = cpu.avx512f._mm512_cmpge_epu32_mask(words, splat(threshold));
    cpu.avx512f._mm512_maskz_set1_epi32(holds, 1)
}

/// The high halves of the products. An instruction multiplies only the even lanes.
#[inline(always)]
fn share(cpu: V4, words: __m512i, count: u32) -> __m512i {
    const ODD_LANES: u16 = 0xaaaa;
    let (avx, count) = (cpu.avx512f, splat(count));
    let even = avx._mm512_mul_epu32(words, count);
    let odd = avx._mm512_mul_epu32(avx._mm512_srli_epi64::<32>(words), count);
    avx._mm512_mask_blend_epi32(ODD_LANES, avx._mm512_srli_epi64::<32>(even), odd)
}

/// All the quarter rounds side by side, an instruction of each at a time.
#[inline(always)]
fn round<const N: usize>(cpu: V4, x: &mut Blocks, places: [[usize; 4]; N]) {
    let avx = cpu.avx512f;
    macro_rules! each {
        (|$block:ident, $at:ident| $instruction:expr) => {
            for $block in x.iter_mut() {
                for $at in places {
                    $instruction;
                }
            }
        };
    }
    macro_rules! step {
        ($sum:literal, $added:literal, $mixed:literal, $left:literal) => {
            each!(|x, at| x[at[$sum]] = avx._mm512_add_epi32(x[at[$sum]], x[at[$added]]));
            each!(|x, at| x[at[$mixed]] = avx._mm512_xor_si512(x[at[$mixed]], x[at[$sum]]));
            each!(|x, at| x[at[$mixed]] = avx._mm512_rol_epi32::<$left>(x[at[$mixed]]));
        };
    }
    step!(0, 1, 3, 16);
    step!(2, 3, 1, 12);
    step!(0, 1, 3, 8);
    step!(2, 3, 1, 7);
}
