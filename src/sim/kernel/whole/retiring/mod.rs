//! Moving the runs that have ended behind the live ones, so that tiles stay full.

#[cfg(target_arch = "x86_64")]
mod avx512;

use crate::base::lanes::{Column, Cpu, LANES, VectorPath, locate};

/// Tiles of `width` columns each, of which the last does not move with its run. Only the first tile
/// can have ended runs among the lanes that are `live`.
pub struct Tiles<'a> {
    pub own: &'a mut [Column<u32>],
    pub width: usize,
    pub live_column: usize,
    pub live: usize,
}

impl Tiles<'_> {
    /// Has each ended run change places with one of the last live ones, and gives how many are live.
    pub fn retire_from_first(self, path: VectorPath) -> usize {
        #[cfg(target_arch = "x86_64")]
        if let Some(cpu) = path.avx512().filter(|_| self.live > LANES) {
            let Self { own, width, live_column, live } = self;
            let live = cpu.vectorize(
                #[inline(always)]
                || avx512::fill_from_later_tiles(cpu, own, width, live_column, live),
            );
            let rest = Tiles { own, width, live_column, live };
            return if live > LANES { live } else { rest.retire_from_first(path) };
        }
        path.without_gathers().run(
            #[inline(always)]
            |cpu| self.retire_one_by_one(cpu),
        )
    }

    #[inline(always)]
    fn retire_one_by_one(self, cpu: Cpu) -> usize {
        let Self { own, width, live_column, mut live } = self;
        let (here, behind) = own.split_at_mut(width);
        let here = &mut here[..width - 1];
        let mut room = [0; LANES];
        let mut ended = cpu.clear_lanes(&here[live_column], live, &mut room);
        while !ended.is_empty() && live > LANES {
            let (last_tile, last_lane) = locate(live - 1);
            let there = &mut behind[(last_tile - 1) * width..][..width];
            let moved;
            (ended, moved) = ended.split_at(ended.len().saturating_sub(last_lane + 1));
            live -= moved.len();
            swap_lanes((here, moved), (there, last_lane + 1 - moved.len()));
        }
        // From the last lane to the first, so that each changes places with a live run.
        for lane in ended.iter().rev().map(|&lane| usize::from(lane)) {
            live -= 1;
            here.iter_mut().for_each(|column| column.swap(lane, live));
        }
        live
    }
}

/// Has the `lanes` of one tile change places with those from the `first` on of another.
#[inline(never)]
fn swap_lanes(
    (here, lanes): (&mut [Column<u32>], &[u8]),
    (there, first): (&mut [Column<u32>], usize),
) {
    for (&lane, other) in lanes.iter().zip(first..LANES) {
        let lane = usize::from(lane).min(LANES - 1);
        for (here, there) in here.iter_mut().zip(&mut *there) {
            std::mem::swap(&mut here[lane], &mut there[other]);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(500))]

        #[test]
        fn the_live_runs_come_first_and_every_run_keeps_its_values(
            live in 1..=3 * LANES,
            share in 0..=256u16,
            draws in prop::collection::vec(0..256u16, LANES),
        ) {
            let is_live = |run: usize| run < live && draws.get(run).is_none_or(|&draw| draw >= share);
            let values = |run: usize| [run as u32, u32::from(is_live(run)).wrapping_neg(), 7 * run as u32, 0];
            let column = |at: usize| Column(std::array::from_fn(|lane| values(at / 4 * LANES + lane)[at % 4]));
            for path in VectorPath::available() {
                let own = &mut Vec::from_iter((0..12).map(column))[..];
                let left = Tiles { own, width: 4, live_column: 1, live }.retire_from_first(path);
                let in_lane = |lane: usize| [0, 1, 2, 3].map(|at| own[lane / LANES * 4 + at][lane % LANES]);
                let mut runs = Vec::from_iter((0..3 * LANES).map(|lane| in_lane(lane)[0] as usize));
                for (lane, &run) in runs.iter().enumerate() {
                    prop_assert_eq!(in_lane(lane), values(run));
                    prop_assert_eq!(is_live(run), lane < left);
                    prop_assert_eq!(run < live, lane < live);
                }
                runs.sort();
                prop_assert!(runs.into_iter().eq(0..3 * LANES));
            }
        }
    }
}
