//! ChaCha8 for eight runs at a time in AVX2, which unlike the vectoriser's loop can stop at any lane.

use std::arch::x86_64::__m256i;

use pulp::x86::V3;

use super::{CHUNK_DAYS, Reading};
use crate::base::lanes::Column;

type Blocks = [__m256i; CHUNK_DAYS];

#[inline(always)]
pub fn draw(
    cpu: V3,
    start: [u32; CHUNK_DAYS],
    streams: &Column<u32>,
    lanes: usize,
    reading: Reading,
    out: &mut [Column<u32>; CHUNK_DAYS],
) {
    let (mut first, mut added): (Blocks, Blocks) =
        pulp::cast::<_, [Blocks; 2]>([[0u32; 8 * CHUNK_DAYS]; 2]).into();
    let offset = if let Reading::Plus(offset) = reading { offset } else { 0 };
    for word in 0..CHUNK_DAYS {
        first[word] = pulp::cast([start[word]; 8]);
        added[word] = pulp::cast([start[word].wrapping_add(offset); 8]);
    }
    // Three columns of the first round do not depend on the run.
    quarter_rounds(cpu, &mut first, [[0, 4, 8, 12], [1, 5, 9, 13], [3, 7, 11, 15]]);
    let streams = streams.as_chunks::<8>().0;
    for group in 0..lanes.div_ceil(8).min(streams.len()) {
        let (mut x, stream) = (first, pulp::cast(streams[group]));
        x[14] = stream;
        quarter_rounds(cpu, &mut x, [[2, 6, 10, 14]]);
        diagonals(cpu, &mut x);
        double_round(cpu, &mut x);
        double_round(cpu, &mut x);
        double_round(cpu, &mut x);
        x[14] = cpu.avx2._mm256_add_epi32(x[14], stream);
        macro_rules! store_each {
            (|$words:ident| $read:expr) => {
                for word in 0..CHUNK_DAYS {
                    let $words = cpu.avx2._mm256_add_epi32(x[word], added[word]);
                    out[word].as_chunks_mut::<8>().0[group] = pulp::cast($read);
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
fn at_least(V3 { avx2, .. }: V3, words: __m256i, threshold: u32) -> __m256i {
    let greater = avx2._mm256_max_epu32(words, pulp::cast([threshold; 8]));
    avx2._mm256_abs_epi32(avx2._mm256_cmpeq_epi32(greater, words))
}

/// The high halves of the products. An instruction multiplies only the even lanes.
#[inline(always)]
fn share(V3 { avx2, .. }: V3, words: __m256i, count: u32) -> __m256i {
    const ODD_INTO_EVEN: i32 = 0b11_11_01_01;
    let count = pulp::cast([count; 8]);
    let even = avx2._mm256_mul_epu32(words, count);
    let odd = avx2._mm256_mul_epu32(avx2._mm256_shuffle_epi32::<ODD_INTO_EVEN>(words), count);
    avx2._mm256_blend_epi32::<0b1010_1010>(avx2._mm256_shuffle_epi32::<ODD_INTO_EVEN>(even), odd)
}

/// Two quarter rounds at a time leave the fewest words to be spilled, since only 16 registers hold
/// the 16 words. Each pair then begins with some words that the last one has left in them.
#[inline(always)]
fn double_round(cpu: V3, x: &mut Blocks) {
    quarter_rounds(cpu, x, [[2, 6, 10, 14], [3, 7, 11, 15]]);
    quarter_rounds(cpu, x, [[0, 4, 8, 12], [1, 5, 9, 13]]);
    diagonals(cpu, x);
}

#[inline(always)]
fn diagonals(cpu: V3, x: &mut Blocks) {
    quarter_rounds(cpu, x, [[0, 5, 10, 15], [1, 6, 11, 12]]);
    quarter_rounds(cpu, x, [[2, 7, 8, 13], [3, 4, 9, 14]]);
}

/// Side by side, a step of each at a time, so that the processor has independent work at hand.
#[inline(always)]
fn quarter_rounds<const N: usize>(cpu: V3, x: &mut Blocks, places: [[usize; 4]; N]) {
    let avx2 = cpu.avx2;
    macro_rules! step {
        ($sum:literal, $added:literal, $mixed:literal, $left:literal, $right:literal) => {
            for at in places {
                x[at[$sum]] = avx2._mm256_add_epi32(x[at[$sum]], x[at[$added]]);
                let mixed = avx2._mm256_xor_si256(x[at[$mixed]], x[at[$sum]]);
                x[at[$mixed]] = avx2._mm256_or_si256(
                    avx2._mm256_slli_epi32::<$left>(mixed),
                    avx2._mm256_srli_epi32::<$right>(mixed),
                );
            }
        };
    }
    step!(0, 1, 3, 16, 16);
    step!(2, 3, 1, 12, 20);
    step!(0, 1, 3, 8, 24);
    step!(2, 3, 1, 7, 25);
}
