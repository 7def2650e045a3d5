//! Between a chunk as columns, one for each day, and the same values as rows, one for each run.

use crate::base::lanes::VectorPath;
use crate::base::luck::CHUNK_DAYS;
use crate::sim::kernel::source::Chunk;

/// One run's values for a chunk of days.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct RunDays<T>([T; CHUNK_DAYS]);

pub trait Transpose: Copy + Default + Send {
    /// Turns the rows of a square into its columns.
    #[inline(always)]
    fn square(_path: VectorPath, rows: [[Self; SIDE]; SIDE]) -> [[Self; SIDE]; SIDE] {
        plainly(rows)
    }

    /// Puts lane `i` of `columns` into the row of `runs[i]`, where row 0 is of run `first`.
    fn to_runs(
        path: VectorPath,
        columns: &Chunk<Self>,
        runs: &[u64],
        first: u64,
        rows: &mut [RunDays<Self>],
    ) {
        path.run(
            #[inline(always)]
            |cpu| {
                for (group, runs) in runs.chunks(SIDE).enumerate() {
                    for half in 0..CHUNK_DAYS / SIDE {
                        let mut square = [[Self::default(); SIDE]; SIDE];
                        for day in 0..SIDE {
                            square[day] = columns[half * SIDE + day].as_chunks().0[group];
                        }
                        for (&run, days) in runs.iter().zip(Self::square(cpu.path(), square)) {
                            rows[(run - first) as usize].0.as_chunks_mut().0[half] = days;
                        }
                    }
                }
            },
        );
    }

    /// The reverse of [`Self::to_runs`].
    fn to_columns(
        path: VectorPath,
        rows: &[RunDays<Self>],
        first: u64,
        runs: &[u64],
        columns: &mut Chunk<Self>,
    ) {
        path.run(
            #[inline(always)]
            |cpu| {
                for (group, runs) in runs.chunks(SIDE).enumerate() {
                    let mut chosen = [&rows[0]; SIDE];
                    for lane in 0..SIDE {
                        chosen[lane] = &rows[(runs[lane.min(runs.len() - 1)] - first) as usize];
                    }
                    for half in 0..CHUNK_DAYS / SIDE {
                        let mut square = [[Self::default(); SIDE]; SIDE];
                        for lane in 0..SIDE {
                            square[lane] = chosen[lane].0.as_chunks().0[half];
                        }
                        let square = Self::square(cpu.path(), square);
                        for day in 0..SIDE {
                            columns[half * SIDE + day].as_chunks_mut().0[group] = square[day];
                        }
                    }
                }
            },
        );
    }
}

const SIDE: usize = 8;

#[inline(always)]
fn plainly<T: Copy>(rows: [[T; SIDE]; SIDE]) -> [[T; SIDE]; SIDE] {
    let mut columns = rows;
    for row in 0..SIDE {
        for column in 0..SIDE {
            columns[column][row] = rows[row][column];
        }
    }
    columns
}

impl Transpose for f64 {}

impl Transpose for u32 {
    /// The compiler does not find these shuffles by itself.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn square(path: VectorPath, rows: [[u32; SIDE]; SIDE]) -> [[u32; SIDE]; SIDE] {
        let Some(avx2) = path.avx2().map(|features| features.avx2) else { return plainly(rows) };
        let rows: [std::arch::x86_64::__m256i; SIDE] = pulp::cast(rows);
        let (mut pairs, mut fours, mut columns) = (rows, rows, rows);
        for at in [0, 2, 4, 6] {
            pairs[at] = avx2._mm256_unpacklo_epi32(rows[at], rows[at + 1]);
            pairs[at + 1] = avx2._mm256_unpackhi_epi32(rows[at], rows[at + 1]);
        }
        for (at, from) in [(0, 0), (2, 1), (4, 4), (6, 5)] {
            fours[at] = avx2._mm256_unpacklo_epi64(pairs[from], pairs[from + 2]);
            fours[at + 1] = avx2._mm256_unpackhi_epi64(pairs[from], pairs[from + 2]);
        }
        for at in 0..4 {
            columns[at] = avx2._mm256_permute2x128_si256::<0x20>(fours[at], fours[at + 4]);
            columns[at + 4] = avx2._mm256_permute2x128_si256::<0x31>(fours[at], fours[at + 4]);
        }
        pulp::cast(columns)
    }
}
