//! Up to 16 runs change places at once, by permuting vectors. One by one, each takes two stores a column.

use std::arch::x86_64::__m512i;

use pulp::cast;
use pulp::x86::V4;

use crate::base::lanes::{Column, LANES, locate};

const VECTOR: usize = 16;
/// The lanes that are looked at together. Most often fewer than a vector of them have ended.
const GROUP: usize = 4 * VECTOR;

/// Fills the first tile's ended lanes from the later tiles, for as long as those have live runs. Each
/// tile has `width` of the `own` columns. Gives how many of the `live` lanes are left.
#[inline(always)]
pub fn fill_from_later_tiles(
    cpu: V4,
    own: &mut [Column<u32>],
    width: usize,
    live_column: usize,
    mut live: usize,
) -> usize {
    let (here, behind) = own.split_at_mut(width);
    let here = &mut here[..width - 1];
    for group in 0..LANES / GROUP {
        let mut ended = 0;
        for (vector, &marks) in vectors(&mut here[live_column], group).iter().enumerate() {
            let clear = cpu.avx512f._mm512_testn_epi32_mask(cast(marks), cast(marks));
            ended |= u64::from(clear) << (VECTOR * vector);
        }
        while ended != 0 && live > LANES {
            let (last_tile, last_lane) = locate(live - 1);
            let count = (ended.count_ones() as usize).min(VECTOR).min(last_lane + 1);
            let left_over = count..ended.count_ones() as usize;
            let moved = left_over.fold(ended, |moved, _| moved & (moved - 1));
            let start = (last_lane + 1).saturating_sub(VECTOR);
            let exchange = Exchange::new(cpu, moved, last_lane + 1 - count - start);
            for (here, there) in here.iter_mut().zip(&mut behind[(last_tile - 1) * width..]) {
                let window = there[start..].first_chunk_mut().expect("it ends within the tile");
                exchange.apply(cpu, vectors(here, group), window);
            }
            (ended, live) = (ended ^ moved, live - count);
        }
    }
    live
}

#[inline(always)]
fn vectors(column: &mut Column<u32>, group: usize) -> &mut [[u32; VECTOR]; 4] {
    &mut column.as_chunks_mut().0.as_chunks_mut().0[group]
}

/// How some lanes of a group change places with as many in a row of a window, which is one vector.
struct Exchange {
    /// For each vector of the group: the lanes that change, and the window's lane for each.
    changed: [u16; 4],
    from_window: [__m512i; 4],
    /// The window's lanes that get a run from each half of the group, and the group's lane for each.
    by_half: [u16; 2],
    from_group: __m512i,
}

impl Exchange {
    /// The group's lanes whose bits are in `moved`, and the window's from the `first` on.
    #[inline(always)]
    fn new(cpu: V4, moved: u64, first: usize) -> Self {
        let avx = cpu.avx512f;
        let counting: __m512i = cast(std::array::from_fn::<u32, VECTOR, _>(|lane| lane as u32));
        let mut exchange = Self {
            changed: cast(moved),
            from_window: [counting; 4],
            by_half: [0; 2],
            from_group: counting,
        };
        let mut next = first as u32;
        for (vector, changed) in exchange.changed.into_iter().enumerate() {
            let takers = (((1u32 << changed.count_ones()) - 1) << next) as u16;
            let in_window = avx._mm512_add_epi32(counting, avx._mm512_set1_epi32(next as i32));
            exchange.from_window[vector] = avx._mm512_maskz_expand_epi32(changed, in_window);
            let offset = avx._mm512_set1_epi32((VECTOR * vector) as i32);
            let givers =
                avx._mm512_maskz_compress_epi32(changed, avx._mm512_add_epi32(counting, offset));
            exchange.from_group = avx._mm512_mask_expand_epi32(exchange.from_group, takers, givers);
            exchange.by_half[vector / 2] |= takers;
            next += changed.count_ones();
        }
        exchange
    }

    #[inline(always)]
    fn apply(&self, cpu: V4, group: &mut [[u32; VECTOR]; 4], window: &mut [u32; VECTOR]) {
        let avx = cpu.avx512f;
        let (old, old_window): ([__m512i; 4], __m512i) = (cast(*group), cast(*window));
        let mut new_window = old_window;
        for half in 0..2 {
            let given =
                avx._mm512_permutex2var_epi32(old[2 * half], self.from_group, old[2 * half + 1]);
            new_window = avx._mm512_mask_blend_epi32(self.by_half[half], new_window, given);
        }
        *window = cast(new_window);
        for vector in 0..4 {
            let (changed, lanes) = (self.changed[vector], self.from_window[vector]);
            group[vector] =
                cast(avx._mm512_mask_permutexvar_epi32(old[vector], changed, lanes, old_window));
        }
    }
}
